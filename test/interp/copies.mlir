// RUN: pyqopt-run %s --input=2x2xf32=1,2,3,4 | FileCheck %s

// A copy into a view of its own source goes element by element, in order.
// CHECK: result[0]: 2x2xf32=[1 2][3 4]
// CHECK: result[1]: 4xf32=1 1 1 1
func.func @copies(%a: tensor<2x2xf32>) -> (tensor<2x2xf32>, memref<4xf32>) {
  %empty = tensor.empty() : tensor<2x2xf32>
  %b = linalg.copy ins(%a : tensor<2x2xf32>) outs(%empty : tensor<2x2xf32>) -> tensor<2x2xf32>
  %in = bufferization.to_buffer %b read_only : tensor<2x2xf32> to memref<2x2xf32>
  %out = memref.alloc() : memref<2x2xf32>
  linalg.copy ins(%in : memref<2x2xf32>) outs(%out : memref<2x2xf32>)
  %row = memref.collapse_shape %out [[0, 1]] : memref<2x2xf32> into memref<4xf32>
  %head = memref.subview %row[0] [3] [1] : memref<4xf32> to memref<3xf32, strided<[1]>>
  %tail = memref.subview %row[1] [3] [1] : memref<4xf32> to memref<3xf32, strided<[1], offset: 1>>
  linalg.copy ins(%head : memref<3xf32, strided<[1]>>) outs(%tail : memref<3xf32, strided<[1], offset: 1>>)
  return %b, %row : tensor<2x2xf32>, memref<4xf32>
}
