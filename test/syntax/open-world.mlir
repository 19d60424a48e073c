// RUN: pyqopt %s --allow-unregistered-dialect --verify-roundtrip | FileCheck %s

// What pyqopt accepts although mlir-opt does not, so that IR of other tools can pass through.

// CHECK: #tile = [4, 8]
#tile = [4, 8]

// CHECK-LABEL: @memory_space(%arg0: memref<4xf32, #acme.sram<bank = 1>>)
func.func @memory_space(%m: memref<4xf32, #acme.sram<bank = 1>>) {
  return
}

// CHECK-LABEL: @mapping
// CHECK: } {mapping = [#acme.core<0>]}
func.func @mapping() {
  scf.forall (%i) in (4) {
  } {mapping = [#acme.core<0>]}
  return
}

// CHECK-LABEL: @unknown_property
// CHECK: "arith.andi"(%arg0, %arg0) <{novelty = 1 : i64}>
func.func @unknown_property(%x: i8) {
  %0 = "arith.andi"(%x, %x) <{novelty = 1}> : (i8, i8) -> i8
  return
}

// CHECK-LABEL: @unknown_callee
// CHECK: call @kernel() : () -> i8
func.func @unknown_callee() {
  %0 = call @kernel() : () -> i8
  return
}
"acme.func"() {sym_name = "kernel"} : () -> ()

// CHECK: "acme.op"() {config = #acme.config<sizes = #tile>, dim = #gpu.dim<x>}
"acme.op"() {config = #acme.config<sizes = #tile>, dim = #gpu.dim<x>} : () -> ()
