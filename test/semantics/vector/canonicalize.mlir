// RUN: pyqopt %s --canonicalize=test-convergence | FileCheck %s

// CHECK-LABEL: @read_past_disjoint_write
// CHECK-NEXT: return %arg1
func.func @read_past_disjoint_write(%t: tensor<8xf32>, %v: vector<4xf32>, %w: vector<4xf32>, %p: f32) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %0 = vector.transfer_write %v, %t[%c0] : vector<4xf32>, tensor<8xf32>
  %1 = vector.transfer_write %w, %0[%c4] : vector<4xf32>, tensor<8xf32>
  %2 = vector.transfer_read %1[%c0], %p : tensor<8xf32>, vector<4xf32>
  return %2 : vector<4xf32>
}

// The second write runs down a column, and so crosses the row that is read.
// CHECK-LABEL: @crossing_write
// CHECK: %[[READ:.*]] = vector.transfer_read
// CHECK: return %[[READ]]
func.func @crossing_write(%t: tensor<4x4xf32>, %v: vector<4xf32>, %w: vector<4xf32>, %p: f32) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %0 = vector.transfer_write %v, %t[%c1, %c0] : vector<4xf32>, tensor<4x4xf32>
  %1 = vector.transfer_write %w, %0[%c0, %c0] {permutation_map = affine_map<(i, j) -> (i)>} : vector<4xf32>, tensor<4x4xf32>
  %2 = vector.transfer_read %1[%c1, %c0], %p : tensor<4x4xf32>, vector<4xf32>
  return %2 : vector<4xf32>
}

// CHECK-LABEL: @bounds
// CHECK: vector.transfer_read %arg0{{.*}} {in_bounds = [true, false]} : memref<4x8xf32>
func.func @bounds(%m: memref<4x8xf32>, %p: f32) -> vector<4x9xf32> {
  %c0 = arith.constant 0 : index
  %c = memref.cast %m : memref<4x8xf32> to memref<?x?xf32>
  %0 = vector.transfer_read %c[%c0, %c0], %p : memref<?x?xf32>, vector<4x9xf32>
  return %0 : vector<4x9xf32>
}

// CHECK-LABEL: @extracts
// CHECK-NEXT: vector.extract %arg0[1, 2]
// CHECK-NEXT: vector.extract %arg1[3]
// CHECK-NEXT: vector.extract %arg1[1]
// CHECK-NEXT: return
func.func @extracts(%v: vector<2x4xf32>, %row: vector<4xf32>) -> (f32, f32, f32) {
  %flat = vector.shape_cast %v : vector<2x4xf32> to vector<8xf32>
  %0 = vector.extract %flat[6] : f32 from vector<8xf32>
  %rows = vector.broadcast %row : vector<4xf32> to vector<5x4xf32>
  %1 = vector.extract %rows[2, 3] : f32 from vector<5x4xf32>
  %new = vector.insert %row, %v[0] : vector<4xf32> into vector<2x4xf32>
  %2 = vector.extract %new[0, 1] : f32 from vector<2x4xf32>
  return %0, %1, %2 : f32, f32, f32
}

// CHECK-LABEL: @constants
// CHECK-NEXT: arith.constant dense<[9, 4]> : vector<2xi32>
func.func @constants() -> vector<2xi32> {
  %k = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xi32>
  %nine = arith.constant 9 : i32
  %0 = vector.insert %nine, %k[1, 0] : i32 into vector<2x2xi32>
  %1 = vector.extract %0[1] : vector<2xi32> from vector<2x2xi32>
  return %1 : vector<2xi32>
}
