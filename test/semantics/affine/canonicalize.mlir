// RUN: pyqopt %s --canonicalize=test-convergence --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func @merge_and_sort
// CHECK-NEXT: affine.min affine_map<()[s0, s1] -> (8, s1 + 2, s0)>()[%arg1, %arg0]
// CHECK-NEXT: return
func.func @merge_and_sort(%a: index, %b: index) -> index {
  %0 = affine.min affine_map<(d0) -> (d0, 8)>(%b)
  %1 = affine.apply affine_map<(d0) -> (d0 + 2)>(%a)
  %2 = affine.min affine_map<(d0, d1) -> (d0, d1, 8)>(%1, %0)
  return %2 : index
}

// CHECK-LABEL: func @counters
// CHECK: affine.for %[[I:.*]] = 0 to 32 step 4
// CHECK-NEXT: affine.for %[[J:.*]] = 0 to 4 {
// CHECK-NEXT: affine.store %arg1, %arg0[%[[I]] floordiv 4, %[[J]]]
func.func @counters(%m: memref<8x4xf32>, %x: f32) {
  affine.for %i = 0 to 32 step 4 {
    affine.for %j = 0 to min affine_map<(d0) -> (4, 32 - d0)>(%i) {
      affine.store %x, %m[(%i + %j) floordiv 4, (%i + %j) mod 4] : memref<8x4xf32>
    }
  }
  return
}

// A remainder starts again from 0, so the second bound is not always the greater.
// CHECK-LABEL: func @remainder_wraps
// CHECK: max affine_map<(d0) -> (2, d0 mod 4)>
func.func @remainder_wraps() {
  affine.for %i = 3 to 6 {
    affine.for %j = max affine_map<(d0) -> (2, d0 mod 4)>(%i) to 8 {
      "test.use"(%j) : (index) -> ()
    }
  }
  return
}

// No map may multiply two dimensions.
// CHECK-LABEL: func @product_stays_affine
// CHECK: %[[N:.*]] = affine.apply affine_map<(d0) -> (d0 + 1)>
// CHECK-NEXT: affine.apply affine_map<(d0)[s0] -> (d0 * s0)>(%{{.*}})[%[[N]]]
func.func @product_stays_affine(%n: index) {
  scf.forall (%i, %j) in (%n, %n) {
    %0 = affine.apply affine_map<(d0) -> (d0 + 1)>(%j)
    %1 = affine.apply affine_map<(d0)[s0] -> (d0 * s0)>(%i)[%0]
    "test.use"(%1) : (index) -> ()
  }
  return
}

// CHECK-LABEL: func @division_by_zero
// CHECK-NEXT: ub.poison
func.func @division_by_zero() -> index {
  %c0 = arith.constant 0 : index
  %0 = affine.apply affine_map<()[s0] -> (7 floordiv s0)>()[%c0]
  return %0 : index
}

// CHECK-LABEL: func @swaps
// CHECK-NEXT: %[[R:.*]]:2 = affine.for %{{.*}} = 0 to 2
// CHECK: return %arg1, %[[R]]#0
func.func @swaps(%a: f32, %b: f32) -> (f32, f32) {
  %once:2 = affine.for %i = 0 to 1 iter_args(%x = %a, %y = %b) -> (f32, f32) {
    affine.yield %y, %x : f32, f32
  }
  %twice:2 = affine.for %i = 0 to 2 iter_args(%x = %a, %y = %b) -> (f32, f32) {
    affine.yield %y, %x : f32, f32
  }
  return %once#0, %twice#0 : f32, f32
}

// CHECK-LABEL: func @known_condition
// CHECK-NEXT: return %arg1
func.func @known_condition(%a: f32, %b: f32) -> f32 {
  %c1 = arith.constant 1 : index
  %0 = affine.if affine_set<(d0) : (d0 == 0)>(%c1) -> f32 {
    affine.yield %a : f32
  } else {
    affine.yield %b : f32
  }
  return %0 : f32
}

memref.global "private" constant @table : memref<2x2xi32> = dense<[[1, 2], [3, 4]]>

// CHECK-LABEL: func @constant_table
// CHECK-NEXT: arith.constant 3 : i32
// CHECK: affine.load %{{.*}}[0, 2]
func.func @constant_table() -> (i32, i32) {
  %0 = memref.get_global @table : memref<2x2xi32>
  %1 = affine.load %0[1, 0] : memref<2x2xi32>
  %outside = affine.load %0[0, 2] : memref<2x2xi32>
  return %1, %outside : i32, i32
}

// CHECK-LABEL: func @round_trips
// CHECK-NEXT: return %arg0, %arg0
func.func @round_trips(%x: index) -> (index, index) {
  %0:3 = affine.delinearize_index %x into (3, 4) : index, index, index
  %1 = affine.linearize_index [%0#0, %0#1, %0#2] by (3, 4) : index
  %2 = affine.apply affine_map<(d0, d1, d2) -> (d2 + d0 * 12 + d1 * 4)>(%0#0, %0#1, %0#2)
  return %1, %2 : index, index
}

// Without `disjoint`, the second index may spill into the first.
// CHECK-LABEL: func @only_disjoint_cancels
// CHECK-NEXT: affine.linearize_index [%arg0, %arg1] by (4)
// CHECK-NEXT: %[[R:.*]]:2 = affine.delinearize_index
// CHECK-NEXT: return %arg1, %[[R]]#1
func.func @only_disjoint_cancels(%a: index, %b: index) -> (index, index) {
  %0 = affine.linearize_index disjoint [%a, %b] by (4) : index
  %1:2 = affine.delinearize_index %0 into (4) : index, index
  %2 = affine.linearize_index [%a, %b] by (4) : index
  %3:2 = affine.delinearize_index %2 into (4) : index, index
  return %1#1, %3#1 : index, index
}

// CHECK-LABEL: @size_of_zero_stays_in_the_linearize
// CHECK: affine.delinearize_index %arg0 into (3, 5)
// CHECK: affine.linearize_index disjoint {{.*}} by (9, 0, 3, 7)
func.func @size_of_zero_stays_in_the_linearize(%a: index, %b: index) -> index {
  %x:3 = affine.delinearize_index %a into (3, 5) : index, index, index
  %r = affine.linearize_index disjoint [%b, %x#0, %x#1, %b] by (9, 0, 3, 7) : index
  return %r : index
}

// CHECK-LABEL: @outer_bound_from_after_the_delinearize
// CHECK: %[[PARTS:.*]]:2 = affine.delinearize_index %arg0 into (%arg1)
// CHECK: affine.linearize_index [%[[PARTS]]#0, %[[PARTS]]#1] by ({{.*}}, %arg0)
func.func @outer_bound_from_after_the_delinearize(%a: index, %n: index) -> index {
  %x:3 = affine.delinearize_index %a into (4, %n) : index, index, index
  %r = affine.linearize_index [%x#0, %x#1, %x#2] by (%x#2, 4, %a) : index
  return %r : index
}
