// RUN: pyqopt %s --loop-invariant-code-motion | FileCheck %s

// CHECK-LABEL: @each_op_as_far_as_it_can
// CHECK-NEXT: arith.addi
// CHECK-NEXT: arith.muli
// CHECK-NEXT: scf.for
// CHECK-NEXT: arith.subi
// CHECK-NEXT: affine.for
// CHECK-NEXT: "test.use"
func.func @each_op_as_far_as_it_can(%n: index, %k: index) {
  scf.for %i = %k to %n step %k {
    affine.for %j = 0 to 4 {
      %a = arith.addi %n, %k : index
      %b = arith.muli %a, %a : index
      %c = arith.subi %b, %i : index
      "test.use"(%c) : (index) -> ()
    }
  }
  return
}

// CHECK-LABEL: @what_must_stay
// CHECK-NEXT: scf.forall
// CHECK-NEXT: arith.divsi
// CHECK-NEXT: memref.load
// CHECK-NEXT: memref.alloc
// CHECK-NEXT: scf.if
// CHECK: scf.while
func.func @what_must_stay(%n: index, %m: memref<f32>, %c: i1) {
  scf.forall (%i) in (%n) {
    %may_trap = arith.divsi %n, %n : index
    %reads = memref.load %m[] : memref<f32>
    %fresh = memref.alloc() : memref<f32>
    %captures = scf.if %c -> index { scf.yield %i : index } else { scf.yield %n : index }
    scf.while : () -> () { scf.condition(%c) } do { scf.yield }
  }
  return
}

// CHECK-LABEL: @every_lane_of_a_divisor_counts
// CHECK: arith.divsi %arg0, %cst :
// CHECK-NEXT: scf.for
// CHECK-NEXT: arith.divsi %arg0, %cst_0 :
func.func @every_lane_of_a_divisor_counts(%x: vector<2xi32>, %n: index) {
  %safe = arith.constant dense<[2, 3]> : vector<2xi32>
  %unsafe = arith.constant dense<[2, -1]> : vector<2xi32>
  scf.for %i = %n to %n step %n {
    %stays = arith.divsi %x, %unsafe : vector<2xi32>
    %moves = arith.divsi %x, %safe : vector<2xi32>
  }
  return
}
