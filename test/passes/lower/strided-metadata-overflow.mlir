// Strides wrap, as `index` arithmetic does.
// RUN: pyqopt %s --expand-strided-metadata | pyqopt | FileCheck %s

// CHECK-LABEL: @wraps
// CHECK: strides: [4, 1]
func.func @wraps(%m: memref<8x4xf32>) -> memref<1x4xf32, strided<[?, 1]>> {
  %v = memref.subview %m[0, 0] [1, 4] [4611686018427387905, 1]
    : memref<8x4xf32> to memref<1x4xf32, strided<[?, 1]>>
  return %v : memref<1x4xf32, strided<[?, 1]>>
}

// The least integer would mean "dynamic" among the static strides.
// CHECK-LABEL: @wraps_to_the_least
// CHECK: %[[LEAST:.*]] = arith.constant -9223372036854775808
// CHECK: strides: [%[[LEAST]], 1]
func.func @wraps_to_the_least(%m: memref<8x4xf32>) -> memref<1x4xf32, strided<[?, 1]>> {
  %v = memref.subview %m[0, 0] [1, 4] [2305843009213693952, 1]
    : memref<8x4xf32> to memref<1x4xf32, strided<[?, 1]>>
  return %v : memref<1x4xf32, strided<[?, 1]>>
}
