// An empty part is not copied: MLIR 22 rejects a subview that starts at the end of its source.
// RUN: pyqopt %s --one-shot-bufferize=bufferize-function-boundaries | FileCheck %s

// CHECK-LABEL: @pad
// CHECK: linalg.map
// CHECK-NOT: memref.subview
func.func @pad(%nothing: tensor<0xi32>, %x: i32) -> tensor<2xi32> {
  %padded = tensor.pad %nothing low[2] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : i32
  } : tensor<0xi32> to tensor<2xi32>
  return %padded : tensor<2xi32>
}

// CHECK-LABEL: @concat
// CHECK: memref.subview %{{.*}}[0] [3] [1]
// CHECK-NEXT: memref.copy %arg0
// CHECK-NOT: memref.subview
func.func @concat(%row: tensor<3xi32>, %nothing: tensor<0xi32>) -> tensor<3xi32> {
  %joined = tensor.concat dim(0) %row, %nothing : (tensor<3xi32>, tensor<0xi32>) -> tensor<3xi32>
  return %joined : tensor<3xi32>
}
