// RUN: pyqopt %s --resolve-shaped-type-result-dims --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @pad(
// CHECK-NEXT: affine.apply affine_map<()[s0] -> (s0 + 5)>()[%arg2]
// CHECK-NEXT: return
func.func @pad(%x: tensor<4xf32>, %v: f32, %n: index) -> index {
  %p = tensor.pad %x low[1] high[%n] {
  ^bb0(%i: index):
    tensor.yield %v : f32
  } : tensor<4xf32> to tensor<?xf32>
  %c0 = arith.constant 0 : index
  %d = tensor.dim %p, %c0 : tensor<?xf32>
  return %d : index
}

// CHECK-LABEL: @collapse(
// CHECK: %[[ROWS:.*]] = tensor.dim %arg0
// CHECK-NEXT: (s0 * 4)>()[%[[ROWS]]]
func.func @collapse(%x: tensor<?x4xf32>) -> index {
  %p = tensor.collapse_shape %x [[0, 1]] : tensor<?x4xf32> into tensor<?xf32>
  %c0 = arith.constant 0 : index
  %d = tensor.dim %p, %c0 : tensor<?xf32>
  return %d : index
}

// CHECK-LABEL: @reduced_slice(
// CHECK-NEXT: return %arg1
func.func @reduced_slice(%x: tensor<4x4xf32>, %n: index) -> index {
  %p = tensor.extract_slice %x[0, 0] [1, %n] [1, 1] : tensor<4x4xf32> to tensor<?xf32>
  %c0 = arith.constant 0 : index
  %d = tensor.dim %p, %c0 : tensor<?xf32>
  return %d : index
}
