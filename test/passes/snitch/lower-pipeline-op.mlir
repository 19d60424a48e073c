// RUN: pyqopt %s --quidditch-lower-pipeline-op --canonicalize --split-input-file --verify-diagnostics | FileCheck %s

// The step does not divide the range, so the last iteration is 1144.
// CHECK-LABEL: @uneven
// CHECK:      %[[EVEN:.*]] = memref.alloca()
// CHECK-NEXT: %[[ODD:.*]] = memref.alloca()
// CHECK-NEXT: "test.first"(%c0, %[[EVEN]])
// CHECK-NEXT: %[[LAST:.*]] = scf.for %{{.*}} = %c88 to %c1200 step %c88 iter_args(%{{.*}} = %[[EVEN]])
// CHECK:      scf.index_switch
// CHECK:      "test.second"(%c1144, %[[LAST]])
func.func @uneven() {
  %c0 = arith.constant 0 : index
  %c88 = arith.constant 88 : index
  %c1200 = arith.constant 1200 : index
  quidditch_snitch.pipeline %c0 to %c1200 step %c88 {
  ^bb0(%i: index):
    %m = memref.alloca() : memref<4xf32>
    "test.first"(%i, %m) : (index, memref<4xf32>) -> ()
    quidditch_snitch.pipeline_yield %m : memref<4xf32>
  }, {
  ^bb0(%i: index, %m: memref<4xf32>):
    "test.second"(%i, %m) : (index, memref<4xf32>) -> ()
  }
  return
}

// -----

// CHECK-LABEL: @maybe_empty
// CHECK:      %[[RUNS:.*]] = arith.cmpi slt
// CHECK-NEXT: scf.if %[[RUNS]] {
// CHECK-NEXT: "test.first"
func.func @maybe_empty(%lb: index, %ub: index, %step: index) {
  quidditch_snitch.pipeline %lb to %ub step %step {
  ^bb0(%i: index):
    "test.first"() : () -> ()
  }, {
  ^bb0(%i: index):
    "test.second"(%i) : (index) -> ()
  }
  return
}

// -----

func.func @size_of_its_own(%n: index) {
  quidditch_snitch.pipeline %n to %n step %n {
  ^bb0(%i: index):
    // expected-error @below {{cannot be hoisted out of 'quidditch_snitch.pipeline'}}
    %m = memref.alloca(%i) : memref<?xf32>
  }
  return
}
