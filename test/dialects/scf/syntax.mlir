// RUN: pyqopt %s | FileCheck %s
// RUN: pyqopt %s --mlir-print-op-generic | pyqopt | FileCheck %s

func.func @f(%i: index, %c: i1, %x: i32, %t: tensor<4xf32>) {
  // CHECK: scf.for unsigned %arg4 = %arg2 to %arg2 step %arg2 : i32 {
  // CHECK-NEXT: } {note}
  scf.for unsigned %a = %x to %x step %x : i32 {} {note}
  // CHECK: scf.for %arg4 = %arg0 to %arg0 step %arg0 iter_args(%arg5 = %arg2) -> (i32) {
  %0 = scf.for %a = %i to %i step %i iter_args(%b = %x) -> i32 { scf.yield %b : i32 }
  // CHECK: scf.if %arg1 {
  // CHECK-NEXT: } else {
  scf.if %c {} else {}
  // CHECK: scf.execute_region -> i32 no_inline {
  %1 = scf.execute_region -> i32 no_inline { scf.yield %x : i32 }
  // CHECK: scf.index_switch %arg0 {note}
  // CHECK-NEXT: case -1 {
  // CHECK-NEXT: scf.yield
  // CHECK-NEXT: }
  // CHECK-NEXT: default {
  // CHECK-NEXT: }
  scf.index_switch %i {note} case -1 { scf.yield } default {}
  // CHECK: scf.parallel (%arg4) = (%arg0) to (%arg0) step (%arg0) init (%arg2) -> i32 {
  // CHECK-NEXT: scf.reduce(%arg2 : i32) {
  %2 = scf.parallel (%a) = (%i) to (%i) step (%i) init(%x) -> i32 {
    scf.reduce(%x : i32) { ^bb0(%u: i32, %v: i32): scf.reduce.return %u : i32 }
  }
  // CHECK: scf.forall (%arg4, %arg5) in (%arg0, 3) {
  // CHECK-NEXT: } {mapping = ["any", 1]}
  scf.forall (%a, %b) = (0, 0) to (%i, 3) step (1, 1) {} {mapping = ["any", 1]}
  // CHECK: scf.forall (%arg4) = (1) to (%arg0) step (2) shared_outs(%arg5 = %arg3) -> (tensor<4xf32>) {
  // CHECK-NEXT: scf.forall.in_parallel {
  %3 = scf.forall (%a) = (1) to (%i) step (2) shared_outs(%o = %t) -> tensor<4xf32> {}
  // CHECK: scf.while (%arg4 = %arg2) : (i32) -> i32 {
  // CHECK-NEXT: scf.condition(%arg1) %arg4 : i32
  // CHECK: } attributes {note}
  %4 = scf.while (%a = %x) : (i32) -> i32 { scf.condition(%c) %a : i32 }
       do { ^bb0(%b: i32): scf.yield %b : i32 } attributes {note}
  return
}
