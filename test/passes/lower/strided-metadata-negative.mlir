// A reinterpret_cast cannot state a negative offset, so it takes one as a value.
// RUN: pyqopt %s --expand-strided-metadata | FileCheck %s

// CHECK-LABEL: @computed
// CHECK: memref.reinterpret_cast {{.*}} to offset: [%c-4], sizes: [4], strides: [1]
func.func @computed(%m: memref<4x4xf32>) -> memref<4xf32, strided<[1], offset: ?>> {
  %row = arith.constant -1 : index
  %v = memref.subview %m[%row, 0] [1, 4] [1, 1] : memref<4x4xf32> to memref<4xf32, strided<[1], offset: ?>>
  return %v : memref<4xf32, strided<[1], offset: ?>>
}

// CHECK-LABEL: @in_the_type
// CHECK: %[[VIEW:.*]] = memref.reinterpret_cast {{.*}} to offset: [%c-4], sizes: [4], strides: [1]
// CHECK: memref.cast %[[VIEW]] : {{.*}} to memref<4xf32, strided<[1], offset: -4>>
func.func @in_the_type(%m: memref<4x4xf32, strided<[-4, 1]>>) -> memref<4xf32, strided<[1], offset: -4>> {
  %v = memref.subview %m[1, 0] [1, 4] [1, 1] : memref<4x4xf32, strided<[-4, 1]>> to memref<4xf32, strided<[1], offset: -4>>
  return %v : memref<4xf32, strided<[1], offset: -4>>
}
