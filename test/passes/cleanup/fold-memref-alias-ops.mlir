// RUN: pyqopt %s --fold-memref-alias-ops --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @subview
// CHECK-NEXT: %0 = affine.apply affine_map<()[s0] -> (s0 * 2 + 1)>()[%arg2]
// CHECK-NEXT: memref.load %arg0[%arg1, %0]
func.func @subview(%m: memref<6x8xf32>, %i: index, %j: index) -> f32 {
  %s = memref.subview %m[%i, 1] [1, 3] [1, 2] : memref<6x8xf32> to memref<3xf32, strided<[2], offset: ?>>
  %x = memref.load %s[%j] : memref<3xf32, strided<[2], offset: ?>>
  return %x : f32
}

// CHECK-LABEL: @reshapes
// CHECK-NEXT: %0 = affine.linearize_index disjoint [%arg1, %arg2] by (4, 12)
// CHECK-NEXT: %1:2 = affine.delinearize_index %0 into (6, 8)
// CHECK-NEXT: memref.store %arg3, %arg0[%1#0, %1#1]
func.func @reshapes(%m: memref<6x8xf32>, %i: index, %j: index, %x: f32) {
  %c = memref.collapse_shape %m [[0, 1]] : memref<6x8xf32> into memref<48xf32>
  %e = memref.expand_shape %c [[0, 1]] output_shape [4, 12] : memref<48xf32> into memref<4x12xf32>
  memref.store %x, %e[%i, %j] : memref<4x12xf32>
  return
}

// CHECK-LABEL: @affine_access
// CHECK-NEXT: s0 floordiv 8
// CHECK-NEXT: s0 mod 8
// CHECK-NEXT: affine.load %arg0[%0, %1]
func.func @affine_access(%m: memref<?x8xf32>, %i: index) -> f32 {
  %c = memref.collapse_shape %m [[0, 1]] : memref<?x8xf32> into memref<?xf32>
  %x = affine.load %c[%i] : memref<?xf32>
  return %x : f32
}

// A transfer that may reach past the view gets padding there, not the source's elements.
// CHECK-LABEL: @transfers
// CHECK: vector.transfer_read %arg0[%arg1, %arg2], %arg3 {in_bounds = [true], permutation_map = affine_map<(d0, d1) -> (d0)>}
// CHECK: vector.transfer_read %subview[%arg1]
func.func @transfers(%m: memref<6x8xf32>, %i: index, %j: index, %p: f32) -> (vector<2xf32>, vector<2xf32>) {
  %s = memref.subview %m[0, %j] [4, 1] [1, 1] : memref<6x8xf32> to memref<4xf32, strided<[8], offset: ?>>
  %0 = vector.transfer_read %s[%i], %p {in_bounds = [true]} : memref<4xf32, strided<[8], offset: ?>>, vector<2xf32>
  %1 = vector.transfer_read %s[%i], %p : memref<4xf32, strided<[8], offset: ?>>, vector<2xf32>
  return %0, %1 : vector<2xf32>, vector<2xf32>
}

// CHECK-LABEL: @every_other_row
// CHECK: vector.load %subview
func.func @every_other_row(%m: memref<6x8xf32>, %i: index) -> vector<2x8xf32> {
  %s = memref.subview %m[0, 0] [3, 8] [2, 1] : memref<6x8xf32> to memref<3x8xf32, strided<[16, 1]>>
  %0 = vector.load %s[%i, %i] : memref<3x8xf32, strided<[16, 1]>>, vector<2x8xf32>
  return %0 : vector<2x8xf32>
}

// CHECK-LABEL: @subview_of_subview
// CHECK-NEXT: memref.subview %arg0[2, 4] [1, 2] [1, 1] : memref<6x8xf32> to memref<2xf32, strided<[1], offset: 20>>
// CHECK-NEXT: return
func.func @subview_of_subview(%m: memref<6x8xf32>) -> memref<2xf32, strided<[1], offset: 20>> {
  %0 = memref.subview %m[2, 1] [1, 6] [1, 1] : memref<6x8xf32> to memref<6xf32, strided<[1], offset: 17>>
  %1 = memref.subview %0[3] [2] [1] : memref<6xf32, strided<[1], offset: 17>> to memref<2xf32, strided<[1], offset: 20>>
  return %1 : memref<2xf32, strided<[1], offset: 20>>
}
