// RUN: pyqopt %s --mlir-print-local-scope | FileCheck %s
// RUN: pyqopt %s --mlir-print-op-generic | pyqopt --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func @indexing
// CHECK-NEXT: affine.apply affine_map<(d0)[s0] -> (d0 + s0)>(%arg0)[%arg1] {tag}
// CHECK-NEXT: affine.min affine_map<(d0) -> (d0, 4)>(%0)
// CHECK-NEXT: affine.max affine_map<()[s0] -> (s0, 0)>()[%1]
// CHECK-NEXT: %3:3 = affine.delinearize_index %2 into (%arg1, 4) : index, index, index
// CHECK-NEXT: affine.linearize_index disjoint [%3#1, %3#2] by (%arg1, 4) : index
// CHECK-NEXT: affine.linearize_index [%3#0, %4] by (8) : index
func.func @indexing(%a: index, %b: index) {
  %0 = affine.apply affine_map<(i)[n] -> (n + i)>(%a)[%b] {tag}
  %1 = affine.min affine_map<(i) -> (i, 4)>(%0)
  %2 = affine.max affine_map<()[n] -> (n, 0)>()[%1]
  %x, %y, %z = affine.delinearize_index %2 into (%b, 4) : index, index, index
  %4 = affine.linearize_index disjoint [%y, %z] by (%b, 4) : index
  %5 = affine.linearize_index [%x, %4] by (8) : index
  return
}

// CHECK-LABEL: func @control
// CHECK-NEXT: affine.for %arg2 = max affine_map<()[s0] -> (s0, 0)>()[%arg0] to %arg0 step 2 iter_args(%arg3 = %arg1) -> (f32) {
// CHECK-NEXT: affine.if affine_set<(d0) : (d0 - 3 >= 0)>(%arg2) -> f32 {
// CHECK: } else {
// CHECK: affine.parallel (%arg2, %arg3) = (0, max(%arg0, 1)) to (symbol(%arg0) + 1, 8) step (1, 4) reduce ("addf") -> (f32) {
func.func @control(%n: index, %f: f32) {
  %0 = affine.for %i = max affine_map<()[s] -> (s, 0)>()[%n] to %n step 2 iter_args(%x = %f) -> f32 {
    %1 = affine.if affine_set<(i) : (i >= 3)>(%i) -> f32 {
      affine.yield %x : f32
    } else {
      affine.yield %f : f32
    }
    affine.yield %1 : f32
  }
  %2 = affine.parallel (%i, %j) = (0, max(%n, 1)) to (symbol(%n) + 1, 8) step (1, 4) reduce ("addf") -> f32 {
    affine.yield %f : f32
  }
  return
}

// CHECK-LABEL: func @memory
// CHECK-NEXT: affine.load %arg0[%arg2 * 2 + symbol(%arg3)] : memref<?xf32>
// CHECK-NEXT: affine.store %0, %arg0[3] : memref<?xf32>
// CHECK-NEXT: affine.vector_load %arg0[%arg2] : memref<?xf32>, vector<4xf32>
// CHECK-NEXT: affine.vector_store %1, %arg0[%arg2 + 4] : memref<?xf32>, vector<4xf32>
// CHECK-NEXT: affine.prefetch %arg0[%arg2], write, locality<2>, instr : memref<?xf32>
// CHECK-NEXT: affine.dma_start %arg0[%arg2], %arg0[0], %arg1[], %arg3, %arg2, %arg2 : memref<?xf32>, memref<?xf32>, memref<i32>
// CHECK-NEXT: affine.dma_wait %arg1[], %arg3 : memref<i32>
func.func @memory(%m: memref<?xf32>, %tag: memref<i32>, %i: index, %n: index) {
  %0 = affine.load %m[2 * %i + symbol(%n)] : memref<?xf32>
  affine.store %0, %m[1 + 2] : memref<?xf32>
  %1 = affine.vector_load %m[%i] : memref<?xf32>, vector<4xf32>
  affine.vector_store %1, %m[%i + 4] : memref<?xf32>, vector<4xf32>
  affine.prefetch %m[%i], write, locality<2>, instr : memref<?xf32>
  affine.dma_start %m[%i], %m[0], %tag[], %n, %i, %i : memref<?xf32>, memref<?xf32>, memref<i32>
  affine.dma_wait %tag[], %n : memref<i32>
  return
}
