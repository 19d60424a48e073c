// RUN: pyqopt %s --mlir-print-op-generic | pyqopt --mlir-print-local-scope | FileCheck %s

func.func @ops(%m: memref<6x8xf32>, %i: index, %p: f32, %mask: vector<4x2xi1>) {
  // The mask follows the buffer's dimensions, not the vector's.
  // CHECK: %0 = vector.transfer_read %arg0[%arg1, %arg1], %arg2, %arg3 {permutation_map = affine_map<(d0, d1) -> (d1, d0)>} : memref<6x8xf32>, vector<2x4xf32>
  %v = vector.transfer_read %m[%i, %i], %p, %mask {permutation_map = affine_map<(i, j) -> (j, i)>, in_bounds = [false, false]} : memref<6x8xf32>, vector<2x4xf32>
  // CHECK: vector.transfer_write %0, %arg0[%arg1, %arg1] {in_bounds = [true, false]} : vector<2x4xf32>, memref<6x8xf32>
  vector.transfer_write %v, %m[%i, %i] {in_bounds = [true, false]} : vector<2x4xf32>, memref<6x8xf32>
  // CHECK: %1 = vector.extract %0[%arg1] : vector<4xf32> from vector<2x4xf32>
  %row = vector.extract %v[%i] : vector<4xf32> from vector<2x4xf32>
  // CHECK: vector.insert %arg2, %0 [1, %arg1] : f32 into vector<2x4xf32>
  %w = vector.insert %p, %v[1, %i] : f32 into vector<2x4xf32>
  // CHECK: vector.store %1, %arg0[%arg1, %arg1] : memref<6x8xf32>, vector<4xf32>
  vector.store %row, %m[%i, %i] : memref<6x8xf32>, vector<4xf32>
  // CHECK: vector.print str "sum"
  vector.print str "sum"
  // CHECK: vector.reduction <add>, %1, %arg2 : vector<4xf32> into f32
  %sum = vector.reduction <add>, %row, %p : vector<4xf32> into f32
  // CHECK: vector.print %3 : f32 punctuation <comma>
  vector.print %sum : f32 punctuation <comma>
  return
}
