// RUN: pyqopt %s --canonicalize=test-convergence | FileCheck %s

// CHECK-LABEL: @pad_keeps_memory_space
// CHECK:      %[[LARGER:.*]] = bufferization.alloc_tensor() {memory_space = 1 : i64} : tensor<8xf32>
// CHECK-NEXT: %[[FILL:.*]] = linalg.fill ins(%arg0 : f32) outs(%[[LARGER]] : tensor<8xf32>)
// CHECK-NEXT: return %[[FILL]]
func.func @pad_keeps_memory_space(%x: f32) -> tensor<8xf32> {
  %0 = bufferization.alloc_tensor() {memory_space = 1} : tensor<5xf32>
  %1 = linalg.fill ins(%x : f32) outs(%0 : tensor<5xf32>) -> tensor<5xf32>
  %2 = tensor.pad %1 low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<5xf32> to tensor<8xf32>
  return %2 : tensor<8xf32>
}

// CHECK-LABEL: @pad_keeps_encoding
// CHECK-NEXT: %0 = tensor.empty() : tensor<8xf32, "l1">
// CHECK-NEXT: %1 = linalg.fill
// CHECK-NEXT: return %1
func.func @pad_keeps_encoding(%x: f32, %t: tensor<5xf32, "l1">) -> tensor<8xf32, "l1"> {
  %1 = linalg.fill ins(%x : f32) outs(%t : tensor<5xf32, "l1">) -> tensor<5xf32, "l1">
  %2 = tensor.pad %1 low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<5xf32, "l1"> to tensor<8xf32, "l1">
  return %2 : tensor<8xf32, "l1">
}

// The low padding counts in strides: 1 + 2 * 3.
// CHECK-LABEL: @strided_insert_of_pad
// CHECK: tensor.insert_slice %arg1 into %{{.*}}[7] [2] [3]
func.func @strided_insert_of_pad(%x: f32, %a: tensor<2xf32>, %t: tensor<20xf32>) -> tensor<20xf32> {
  %0 = linalg.fill ins(%x : f32) outs(%t : tensor<20xf32>) -> tensor<20xf32>
  %1 = tensor.pad %a low[2] high[1] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<2xf32> to tensor<5xf32>
  %2 = tensor.insert_slice %1 into %0[1] [5] [3] : tensor<5xf32> into tensor<20xf32>
  return %2 : tensor<20xf32>
}

// CHECK-LABEL: @copies
// CHECK-NEXT: %0 = linalg.fill ins(%arg0 : i8) outs(%arg1
// CHECK-NEXT: %1 = linalg.fill ins(%arg0 : i8) outs(%arg1
// CHECK-NEXT: %2 = linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%0 : tensor<4xi8>) outs(%arg3
func.func @copies(%x: i8, %a: tensor<4xi8>, %y: i32, %b: tensor<4xi32>) -> (tensor<4xi8>, tensor<4xi32>) {
  %0 = linalg.fill ins(%x : i8) outs(%a : tensor<4xi8>) -> tensor<4xi8>
  %1 = linalg.copy ins(%0 : tensor<4xi8>) outs(%a : tensor<4xi8>) -> tensor<4xi8>
  %2 = linalg.fill ins(%y : i32) outs(%b : tensor<4xi32>) -> tensor<4xi32>
  %3 = linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%0 : tensor<4xi8>) outs(%2 : tensor<4xi32>) -> tensor<4xi32>
  return %1, %3 : tensor<4xi8>, tensor<4xi32>
}

// CHECK-LABEL: @through_reshapes
// CHECK-NEXT: return %arg0
func.func @through_reshapes(%x: f32, %t: tensor<2x2xf32>, %i: index) -> f32 {
  %0 = linalg.fill ins(%x : f32) outs(%t : tensor<2x2xf32>) -> tensor<2x2xf32>
  %1 = linalg.transpose ins(%0 : tensor<2x2xf32>) outs(%t : tensor<2x2xf32>) permutation = [1, 0]
  %2 = tensor.concat dim(0) %0, %1 : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<4x2xf32>
  %3 = tensor.collapse_shape %2 [[0, 1]] : tensor<4x2xf32> into tensor<8xf32>
  %4 = tensor.extract %3[%i] : tensor<8xf32>
  return %4 : f32
}

// The types show that this pad crops, so its source would not fit.
// CHECK-LABEL: @insert_of_a_crop
// CHECK: %[[CROPPED:.*]] = tensor.pad
// CHECK: tensor.insert_slice %[[CROPPED]]
func.func @insert_of_a_crop(%t: tensor<8xf32>, %init: tensor<8xf32>, %x: f32, %n: index) -> tensor<8xf32> {
  %p = tensor.pad %t low[0] high[%n] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<8xf32> to tensor<4xf32>
  %f = linalg.fill ins(%x : f32) outs(%init : tensor<8xf32>) -> tensor<8xf32>
  %r = tensor.insert_slice %p into %f[2] [4] [1] : tensor<4xf32> into tensor<8xf32>
  return %r : tensor<8xf32>
}
