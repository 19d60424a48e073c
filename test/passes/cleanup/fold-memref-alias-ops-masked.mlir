// RUN: pyqopt %s --fold-memref-alias-ops --verify-semantics=strict | FileCheck %s

// The lanes of the second view are not neighbours in the source.
// CHECK-LABEL: @masked
// CHECK: vector.maskedload %arg0[%c1, %c2]
// CHECK: vector.maskedstore %subview[%c0]
func.func @masked(%b: memref<4x8xi32>, %m: vector<4xi1>, %v: vector<4xi32>) {
  %c0 = arith.constant 0 : index
  %row = memref.subview %b[1, 2] [1, 4] [1, 1] : memref<4x8xi32> to memref<4xi32, strided<[1], offset: 10>>
  %0 = vector.maskedload %row[%c0], %m, %v : memref<4xi32, strided<[1], offset: 10>>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  %column = memref.subview %b[0, 0] [4, 1] [1, 1] : memref<4x8xi32> to memref<4xi32, strided<[8]>>
  vector.maskedstore %column[%c0], %m, %0 : memref<4xi32, strided<[8]>>, vector<4xi1>, vector<4xi32>
  return
}
