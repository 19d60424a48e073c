// RUN: pyqopt %s --pad-cleanup | FileCheck %s

// CHECK-LABEL: @dynamic_fill(
// CHECK: %[[SIZE:.*]] = affine.apply
// CHECK-NEXT: tensor.empty(%[[SIZE]])
// CHECK-NEXT: linalg.fill ins(%arg0
// CHECK-NEXT: return
func.func @dynamic_fill(%v: f32, %n: index) -> tensor<?xf32> {
  %e = tensor.empty(%n) : tensor<?xf32>
  %f = linalg.fill ins(%v : f32) outs(%e : tensor<?xf32>) -> tensor<?xf32>
  %p = tensor.pad %f low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %v : f32
  } : tensor<?xf32> to tensor<?xf32>
  return %p : tensor<?xf32>
}

// CHECK-LABEL: @fill_keeps_space(
// CHECK-NEXT: alloc_tensor() {memory_space = 3 : i64} : tensor<8xf32, "e">
// CHECK-NEXT: linalg.fill
// CHECK-NEXT: return
func.func @fill_keeps_space(%v: f32) -> tensor<8xf32, "e"> {
  %undef = ub.poison : f32
  %e = bufferization.alloc_tensor() {memory_space = 3} : tensor<4xf32, "e">
  %f = linalg.fill ins(%v : f32) outs(%e : tensor<4xf32, "e">) -> tensor<4xf32, "e">
  %s = tensor.extract_slice %f[1] [2] [1] : tensor<4xf32, "e"> to tensor<2xf32, "e">
  %p = tensor.pad %s low[0] high[6] {
  ^bb0(%i: index):
    tensor.yield %undef : f32
  } : tensor<2xf32, "e"> to tensor<8xf32, "e">
  return %p : tensor<8xf32, "e">
}

// CHECK-LABEL: @fill_of_other_value(
// CHECK: tensor.pad
func.func @fill_of_other_value(%v: f32, %w: f32) -> tensor<8xf32> {
  %e = tensor.empty() : tensor<4xf32>
  %f = linalg.fill ins(%v : f32) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %p = tensor.pad %f low[0] high[4] {
  ^bb0(%i: index):
    tensor.yield %w : f32
  } : tensor<4xf32> to tensor<8xf32>
  return %p : tensor<8xf32>
}

// CHECK-LABEL: @nofold(
// CHECK: tensor.pad %{{.*}} nofold
func.func @nofold(%v: f32) -> tensor<8xf32> {
  %e = tensor.empty() : tensor<4xf32>
  %f = linalg.fill ins(%v : f32) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %p = tensor.pad %f nofold low[0] high[4] {
  ^bb0(%i: index):
    tensor.yield %v : f32
  } : tensor<4xf32> to tensor<8xf32>
  return %p : tensor<8xf32>
}

// CHECK-LABEL: @undef_of_empty(
// CHECK-NEXT: tensor.empty() : tensor<8xf32>
// CHECK-NEXT: return
func.func @undef_of_empty() -> tensor<8xf32> {
  %undef = ub.poison : f32
  %e = tensor.empty() : tensor<4xf32>
  %p = tensor.pad %e low[0] high[4] {
  ^bb0(%i: index):
    tensor.yield %undef : f32
  } : tensor<4xf32> to tensor<8xf32>
  return %p : tensor<8xf32>
}

// CHECK-LABEL: @value_of_empty(
// CHECK-NEXT: tensor.empty() : tensor<8xf32>
// CHECK-NEXT: linalg.fill ins(%arg0
// CHECK-NEXT: return
func.func @value_of_empty(%v: f32) -> tensor<8xf32> {
  %e = tensor.empty() : tensor<4xf32>
  %p = tensor.pad %e low[0] high[4] {
  ^bb0(%i: index):
    tensor.yield %v : f32
  } : tensor<4xf32> to tensor<8xf32>
  return %p : tensor<8xf32>
}

// CHECK-LABEL: @slice_grows(
// CHECK-NEXT: tensor.extract_slice %arg0[1] [8] [1]
// CHECK-NEXT: return
func.func @slice_grows(%x: tensor<9xf32>) -> tensor<8xf32> {
  %undef = ub.poison : f32
  %s = tensor.extract_slice %x[2] [4] [1] : tensor<9xf32> to tensor<4xf32>
  %p = tensor.pad %s low[1] high[3] {
  ^bb0(%i: index):
    tensor.yield %undef : f32
  } : tensor<4xf32> to tensor<8xf32>
  return %p : tensor<8xf32>
}

// CHECK-LABEL: @slice_with_real_padding(
// CHECK: tensor.pad
func.func @slice_with_real_padding(%x: tensor<9xf32>, %v: f32) -> tensor<8xf32> {
  %s = tensor.extract_slice %x[0] [4] [1] : tensor<9xf32> to tensor<4xf32>
  %p = tensor.pad %s low[0] high[4] {
  ^bb0(%i: index):
    tensor.yield %v : f32
  } : tensor<4xf32> to tensor<8xf32>
  return %p : tensor<8xf32>
}

// CHECK-LABEL: @strided_slice(
// CHECK: tensor.pad
func.func @strided_slice(%x: tensor<9xf32>) -> tensor<8xf32> {
  %undef = ub.poison : f32
  %s = tensor.extract_slice %x[0] [4] [2] : tensor<9xf32> to tensor<4xf32>
  %p = tensor.pad %s low[0] high[4] {
  ^bb0(%i: index):
    tensor.yield %undef : f32
  } : tensor<4xf32> to tensor<8xf32>
  return %p : tensor<8xf32>
}

// CHECK-LABEL: @slice_of_unknown_size(
// CHECK: tensor.pad
func.func @slice_of_unknown_size(%x: tensor<9xf32>, %n: index) -> tensor<?xf32> {
  %undef = ub.poison : f32
  %s = tensor.extract_slice %x[0] [%n] [1] : tensor<9xf32> to tensor<?xf32>
  %p = tensor.pad %s low[0] high[4] {
  ^bb0(%i: index):
    tensor.yield %undef : f32
  } : tensor<?xf32> to tensor<?xf32>
  return %p : tensor<?xf32>
}

// CHECK-LABEL: @undef_of_pad(
// CHECK-NEXT: tensor.pad %arg0 low[1] high[3]
// CHECK: tensor.yield %arg1
// CHECK-NOT: tensor.pad
func.func @undef_of_pad(%x: tensor<4xf32>, %v: f32) -> tensor<8xf32> {
  %undef = ub.poison : f32
  %a = tensor.pad %x low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %v : f32
  } : tensor<4xf32> to tensor<5xf32>
  %p = tensor.pad %a low[0] high[3] {
  ^bb0(%i: index):
    tensor.yield %undef : f32
  } : tensor<5xf32> to tensor<8xf32>
  return %p : tensor<8xf32>
}

// CHECK-LABEL: @slice_of_source(
// CHECK-NOT: tensor.pad
// CHECK: tensor.extract_slice %arg0[0]
func.func @slice_of_source(%x: tensor<?xf32>, %v: f32) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %a = tensor.pad %x low[2] high[3] {
  ^bb0(%i: index):
    tensor.yield %v : f32
  } : tensor<?xf32> to tensor<?xf32>
  %p = tensor.extract_slice %a[2] [%n] [1] : tensor<?xf32> to tensor<?xf32>
  return %p : tensor<?xf32>
}

// CHECK-LABEL: @slice_of_edge(
// CHECK-NEXT: tensor.extract_slice %arg0[1, 2] [1, 2] [1, 1]
// CHECK-NEXT: low[0, 0] high[0, 1]
// CHECK: tensor.collapse_shape
func.func @slice_of_edge(%x: tensor<4x4xf32>, %v: f32) -> tensor<3xf32> {
  %a = tensor.pad %x low[2, 0] high[0, 9] {
  ^bb0(%i: index, %j: index):
    tensor.yield %v : f32
  } : tensor<4x4xf32> to tensor<6x13xf32>
  %p = tensor.extract_slice %a[3, 2] [1, 3] [1, 1] : tensor<6x13xf32> to tensor<3xf32>
  return %p : tensor<3xf32>
}

// CHECK-LABEL: @by_nothing(
// CHECK-NEXT: return %arg0
func.func @by_nothing(%x: tensor<?xi8>, %v: i8) -> tensor<?xi8> {
  %c0 = arith.constant 0 : index
  %p = tensor.pad %x low[%c0] high[0] {
  ^bb0(%i: index):
    tensor.yield %v : i8
  } : tensor<?xi8> to tensor<?xi8>
  return %p : tensor<?xi8>
}

// The old fill does not stay just to give the size of the new one.
// CHECK-LABEL: @dynamic_fill_of_rank_two(
// CHECK-NOT: tensor<?x4xf32>
// CHECK: return
func.func @dynamic_fill_of_rank_two(%v: f32, %n: index, %h: index) -> tensor<?x?xf32> {
  %e = tensor.empty(%n) : tensor<?x4xf32>
  %f = linalg.fill ins(%v : f32) outs(%e : tensor<?x4xf32>) -> tensor<?x4xf32>
  %p = tensor.pad %f low[1, %h] high[%h, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %v : f32
  } : tensor<?x4xf32> to tensor<?x?xf32>
  return %p : tensor<?x?xf32>
}
