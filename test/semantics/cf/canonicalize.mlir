// RUN: pyqopt %s --canonicalize=test-convergence | FileCheck %s

// CHECK-LABEL: @known_condition(
// CHECK-NEXT: return %arg0 : i8
func.func @known_condition(%x: i8, %y: i8) -> i8 {
  %true = arith.constant true
  cf.assert %true, "holds"
  cf.cond_br %true, ^a, ^b
^a:
  return %x : i8
^b:
  return %y : i8
}

// CHECK-LABEL: @common_successor(
// CHECK-NEXT: %0 = arith.select %arg0, %arg1, %arg2 : i8
// CHECK-NEXT: return %0 : i8
func.func @common_successor(%c: i1, %x: i8, %y: i8) -> i8 {
  cf.cond_br %c, ^forward, ^join(%y : i8)
^forward:
  cf.br ^join(%x : i8)
^join(%z: i8):
  return %z : i8
}

// CHECK-LABEL: @condition_known_on_each_side(
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: %false = arith.constant false
// CHECK-NEXT: cf.cond_br %arg0, ^bb1, ^bb2
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: "test.use"(%true) : (i1) -> ()
// CHECK-NEXT: return
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: "test.use"(%false) : (i1) -> ()
// CHECK-NEXT: return
func.func @condition_known_on_each_side(%c: i1) {
  cf.cond_br %c, ^a, ^b
^a:
  "test.use"(%c) : (i1) -> ()
  return
^b:
  "test.use"(%c) : (i1) -> ()
  return
}

// CHECK-LABEL: @unreachable_side(
// CHECK-NEXT: return
func.func @unreachable_side(%c: i1) {
  cf.cond_br %c, ^a, ^b
^a:
  ub.unreachable
^b:
  return
}

// CHECK-LABEL: @case_like_the_default(
// CHECK-NEXT: cf.switch %arg0 : i8, [
// CHECK-NEXT: default: ^bb1,
// CHECK-NEXT: 2: ^bb2
// CHECK-NEXT: ]
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: return %arg1 : i8
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: return %arg0 : i8
func.func @case_like_the_default(%flag: i8, %x: i8) -> i8 {
  cf.switch %flag : i8, [default: ^a, 1: ^a, 2: ^b]
^a:
  return %x : i8
^b:
  return %flag : i8
}

// CHECK-LABEL: @known_flag(
// CHECK-NEXT: return %arg1 : i8
func.func @known_flag(%x: i8, %y: i8) -> i8 {
  %flag = arith.constant 2 : i8
  cf.switch %flag : i8, [default: ^a, 2: ^b]
^a:
  return %x : i8
^b:
  return %y : i8
}

// CHECK-LABEL: @endless_forwarding(
// CHECK-NEXT: cf.br ^bb1
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: cf.br ^bb1
func.func @endless_forwarding() {
  cf.br ^a
^a:
  cf.br ^b
^b:
  cf.br ^a
}
