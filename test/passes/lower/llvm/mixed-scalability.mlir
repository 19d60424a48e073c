// LLVM cannot index fixed lanes by scalable ones, so such ops stay.
// RUN: pyqopt %s --convert-vector-to-llvm | FileCheck %s

// CHECK: vector.gather
// CHECK: vector.scatter
func.func @f(%m: memref<8xf32>, %i: index, %at: vector<[4]xi32>, %mask: vector<4xi1>, %v: vector<4xf32>) {
  %r = vector.gather %m[%i] [%at], %mask, %v
    : memref<8xf32>, vector<[4]xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.scatter %m[%i] [%at], %mask, %r : memref<8xf32>, vector<[4]xi32>, vector<4xi1>, vector<4xf32>
  return
}
