// RUN: pyqopt %s --quidditch-lower-forall-op --quidditch-lower-forall-op --canonicalize --mlir-print-local-scope | FileCheck %s
// RUN: pyqopt %s --quidditch-lower-forall-op | pyqopt -o /dev/null

module attributes {hal.executable.target = #hal.executable.target<"", "", {compute_cores = 2 : i32}>} {
  // CHECK-LABEL: @only_the_outer_loop_is_dealt
  // CHECK:      %[[CORE:.*]] = quidditch_snitch.compute_core_index
  // CHECK-NEXT: %[[FIRST:.*]] = affine.apply affine_map<()[s0] -> (s0 * 5 + 1)>()[%[[CORE]]]
  // CHECK-NEXT: scf.for %{{.*}} = %[[FIRST]] to %c36 step %c10
  // CHECK-NEXT: scf.forall
  func.func @only_the_outer_loop_is_dealt() {
    scf.forall (%i) = (1) to (36) step (5) {
      scf.forall (%j) in (4) {
        "test.use"(%i, %j) : (index, index) -> ()
      }
    }
    return
  }

  // CHECK-LABEL: @each_core_gets_its_own_l1_buffer
  // CHECK:      %[[CORE:.*]] = quidditch_snitch.compute_core_index
  // CHECK-NEXT: memref.alloca
  // CHECK-NEXT: memref.alloca
  // CHECK:      scf.index_switch %[[CORE]]
  func.func @each_core_gets_its_own_l1_buffer() {
    scf.forall (%i) in (8) {
      %m = memref.alloca() : memref<4xf32, #quidditch_snitch.l1_encoding>
      "test.use"(%m) : (memref<4xf32, #quidditch_snitch.l1_encoding>) -> ()
    }
    return
  }

  // The map of the first iteration is not affine before `canonicalize`, and must still read back.
  // CHECK-LABEL: @step_that_is_an_argument
  // CHECK:      %[[CORE:.*]] = quidditch_snitch.compute_core_index
  // CHECK-NEXT: affine.apply affine_map<()[s0, s1, s2] -> (s0 + s1 * s2)>()[%arg0, %[[CORE]], %arg2]
  func.func @step_that_is_an_argument(%lower: index, %upper: index, %step: index) {
    scf.forall (%i) = (%lower) to (%upper) step (%step) {
      "test.use"(%i) : (index) -> ()
    }
    return
  }

  // CHECK-LABEL: @step_that_is_no_symbol
  // CHECK:      scf.for %[[STEP:[a-z0-9]*]] =
  // CHECK-NEXT: %[[CORE:.*]] = quidditch_snitch.compute_core_index
  // CHECK-NEXT: %[[SKIP:.*]] = arith.muli %[[CORE]], %[[STEP]]
  // CHECK-NEXT: %[[FIRST:.*]] = arith.addi %arg0, %[[SKIP]]
  // CHECK:      scf.for %{{.*}} = %[[FIRST]] to %arg1
  func.func @step_that_is_no_symbol(%lower: index, %upper: index) {
    %one = arith.constant 1 : index
    scf.for %step = %one to %upper step %one {
      scf.forall (%i) = (%lower) to (%upper) step (%step) {
        "test.use"(%i) : (index) -> ()
      }
    }
    return
  }

  // CHECK-LABEL: @results_stay
  // CHECK: scf.forall
  func.func @results_stay(%t: tensor<4xf32>, %one: tensor<1xf32>) -> tensor<4xf32> {
    %0 = scf.forall (%i) in (4) shared_outs(%out = %t) -> tensor<4xf32> {
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %one into %out[%i] [1] [1] : tensor<1xf32> into tensor<4xf32>
      }
    }
    return %0 : tensor<4xf32>
  }
}

// CHECK-LABEL: @no_target
// CHECK: scf.forall
func.func @no_target() {
  scf.forall (%i) in (4) {
    "test.use"(%i) : (index) -> ()
  }
  return
}
