// RUN: pyqopt %s --canonicalize=test-convergence | FileCheck %s

// The dimension that was dropped stays dropped, though an earlier one now has size 1.
// CHECK-LABEL: @keeps_dropped_dimension(
// CHECK: [1, %arg1, 1] [1, 1, 1] : tensor<4x4x4xf32> to tensor<1x?xf32>
func.func @keeps_dropped_dimension(%x: tensor<4x4x4xf32>, %n: index) -> tensor<?x?xf32> {
  %c1 = arith.constant 1 : index
  %p = tensor.extract_slice %x[0, 0, 0] [%c1, %n, 1] [1, 1, 1] : tensor<4x4x4xf32> to tensor<?x?xf32>
  return %p : tensor<?x?xf32>
}

// CHECK-LABEL: @shift_is_no_identity(
// CHECK: tensor.pad
func.func @shift_is_no_identity(%x: tensor<4xf32>, %v: f32) -> tensor<4xf32> {
  %p = tensor.pad %x low[-1] high[1] {
  ^bb0(%i: index):
    tensor.yield %v : f32
  } : tensor<4xf32> to tensor<4xf32>
  return %p : tensor<4xf32>
}

// CHECK-LABEL: @pads_merge(
// CHECK-NEXT: tensor.pad %arg0 low[2] high[2]
func.func @pads_merge(%x: tensor<4xf32>, %v: f32) -> tensor<8xf32> {
  %a = tensor.pad %x low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %v : f32
  } : tensor<4xf32> to tensor<5xf32>
  %p = tensor.pad %a low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %v : f32
  } : tensor<5xf32> to tensor<8xf32>
  return %p : tensor<8xf32>
}

// CHECK-LABEL: @reshapes_compose(
// CHECK-NEXT: tensor.collapse_shape %arg0 {{..}}0, 1], [2]]
// CHECK-NEXT: return
func.func @reshapes_compose(%x: tensor<2x3x4xf32>) -> tensor<6x4xf32> {
  %a = tensor.collapse_shape %x [[0, 1, 2]] : tensor<2x3x4xf32> into tensor<24xf32>
  %p = tensor.expand_shape %a [[0, 1]] output_shape [6, 4] : tensor<24xf32> into tensor<6x4xf32>
  return %p : tensor<6x4xf32>
}

// CHECK-LABEL: @generate_read_earlier(
// CHECK: tensor.generate
// CHECK: memref.store
// CHECK-NEXT: tensor.extract
func.func @generate_read_earlier(%m: memref<4xf32>, %v: f32, %at: index) -> f32 {
  %g = tensor.generate {
  ^bb0(%i: index):
    %old = memref.load %m[%i] : memref<4xf32>
    tensor.yield %old : f32
  } : tensor<4xf32>
  memref.store %v, %m[%at] : memref<4xf32>
  %p = tensor.extract %g[%at] : tensor<4xf32>
  return %p : f32
}

// CHECK-LABEL: @constant_element(
// CHECK-NEXT: arith.constant 4 : i32
// CHECK-NEXT: return
func.func @constant_element() -> i32 {
  %c1 = arith.constant 1 : index
  %t = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %p = tensor.extract %t[%c1, %c1] : tensor<2x2xi32>
  return %p : i32
}

// The size that the cast asserts need hold only when the branch is taken.
// CHECK-LABEL: @guarded_cast_does_not_refine_pad(
// CHECK: } : tensor<?xf32> to tensor<?xf32>
// CHECK-NEXT: scf.if
// CHECK-NEXT: tensor.cast
func.func @guarded_cast_does_not_refine_pad(%x: tensor<?xf32>, %v: f32, %fits: i1) {
  %padded = tensor.pad %x low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %v : f32
  } : tensor<?xf32> to tensor<?xf32>
  scf.if %fits {
    %static = tensor.cast %padded : tensor<?xf32> to tensor<8xf32>
    "test.use"(%static) : (tensor<8xf32>) -> ()
  }
  return
}
