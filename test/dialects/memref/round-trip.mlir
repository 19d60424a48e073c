// RUN: pyqopt %s --mlir-print-op-generic | pyqopt --mlir-print-local-scope | FileCheck %s

// CHECK: memref.global "private" constant @table : memref<2xi32> = dense<[1, 2]> {alignment = 8 : i64}
memref.global "private" constant @table : memref<2xi32> = dense<[1, 2]> {alignment = 8}
// CHECK: memref.global @scratch : memref<3xf32> = uninitialized
memref.global @scratch : memref<3xf32> = uninitialized

// CHECK-LABEL: @buffers
func.func @buffers(%n: index, %x: f32) {
  // CHECK: %alloc = memref.alloc(%arg0) {alignment = 64 : i64} : memref<?xf32, "any space">
  %a = memref.alloc(%n) {alignment = 64} : memref<?xf32, "any space">
  // CHECK: %alloca = memref.alloca()[%arg0] : memref<4xf32, strided<[1], offset: ?>>
  %b = memref.alloca()[%n] : memref<4xf32, strided<[1], offset: ?>>
  // CHECK: memref.realloc %alloc : memref<?xf32, "any space"> to memref<8xf32, "any space">
  %c = memref.realloc %a : memref<?xf32, "any space"> to memref<8xf32, "any space">
  // CHECK: memref.get_global @scratch : memref<3xf32>
  %g = memref.get_global @scratch : memref<3xf32>
  // CHECK: memref.store %arg1, %1[%arg0] {nontemporal = true} : memref<3xf32>
  memref.store %x, %g[%n] {nontemporal = true} : memref<3xf32>
  // CHECK: memref.prefetch %1[%arg0], write, locality<2>, data : memref<3xf32>
  memref.prefetch %g[%n], write, locality<2>, data : memref<3xf32>
  // CHECK: memref.atomic_rmw maxnumf %arg1, %1[%arg0] : (f32, memref<3xf32>) -> f32
  %old = memref.atomic_rmw maxnumf %x, %g[%n] : (f32, memref<3xf32>) -> f32
  // CHECK: memref.generic_atomic_rmw %1[%arg0] : memref<3xf32> {
  // CHECK-NEXT: ^bb0(%arg2: f32):
  %older = memref.generic_atomic_rmw %g[%n] : memref<3xf32> {
  ^bb0(%now: f32):
    memref.atomic_yield %now : f32
  }
  // CHECK: memref.dma_start %1[%arg0], %1[%arg0], %arg0, %1[%arg0], %arg0, %arg0 : memref<3xf32>,
  memref.dma_start %g[%n], %g[%n], %n, %g[%n], %n, %n : memref<3xf32>, memref<3xf32>, memref<3xf32>
  // CHECK: memref.alloca_scope -> (f32) {
  %r = memref.alloca_scope -> f32 {
    memref.alloca_scope.return %x : f32
  }
  return
}

// CHECK-LABEL: @views
func.func @views(%m: memref<6x8xf32>, %i: index) {
  // CHECK: %subview = memref.subview %arg0[%arg1, 2] [1, 3] [1, 2] : memref<6x8xf32> to memref<3xf32, strided<[2], offset: ?>>
  %s = memref.subview %m[%i, 2] [1, 3] [1, 2] : memref<6x8xf32> to memref<3xf32, strided<[2], offset: ?>>
  // An affine map may stand for the same strides.
  // CHECK: to memref<2x3xf32, affine_map<(d0, d1) -> (d0 * 8 + d1 + 9)>>
  %t = memref.subview %m[1, 1] [2, 3] [1, 1] : memref<6x8xf32> to memref<2x3xf32, affine_map<(i, j) -> (i * 8 + j + 9)>>
  // CHECK: %transpose = memref.transpose %arg0 (d0, d1) -> (d1, d0) : memref<6x8xf32> to memref<8x6xf32, strided<[1, 8]>>
  %p = memref.transpose %m (i, j) -> (j, i) : memref<6x8xf32> to memref<8x6xf32, strided<[1, 8]>>
  // CHECK: %expand_shape = memref.expand_shape %transpose {{.*}} output_shape [2, 4, 6]
  %e = memref.expand_shape %p [[0, 1], [2]] output_shape [2, 4, 6] : memref<8x6xf32, strided<[1, 8]>> into memref<2x4x6xf32, strided<[4, 1, 8]>>
  // CHECK: %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %arg0
  %all:6 = memref.extract_strided_metadata %m : memref<6x8xf32> -> memref<f32>, index, index, index, index, index
  // CHECK: memref.reinterpret_cast %base_buffer to offset: [0], sizes: [%sizes#1], strides: [1]
  %r = memref.reinterpret_cast %all#0 to offset: [0], sizes: [%all#3], strides: [1] : memref<f32> to memref<?xf32>
  return
}

// CHECK-LABEL: @alignment_with_and_without_result
// CHECK-NEXT: {{^ *}}memref.assume_alignment %arg0, 16 : memref<4xf32>
// CHECK-NEXT: %assume_align = memref.assume_alignment %arg0, 32 : memref<4xf32>
func.func @alignment_with_and_without_result(%m: memref<4xf32>) {
  memref.assume_alignment %m, 16 : memref<4xf32>
  %a = memref.assume_alignment %m, 32 : memref<4xf32>
  return
}
