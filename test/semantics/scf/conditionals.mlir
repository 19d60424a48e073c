// RUN: pyqopt %s --canonicalize=test-convergence | FileCheck %s

// CHECK-LABEL: @negated_condition
// CHECK-NEXT: scf.if %arg0 {
// CHECK-NEXT: "test.b"
// CHECK-NEXT: } else {
// CHECK-NEXT: "test.a"
func.func @negated_condition(%c: i1) {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  scf.if %not { "test.a"() : () -> () } else { "test.b"() : () -> () }
  return
}

// The second op sees the value that the first gave on the same path.
// CHECK-LABEL: @adjacent
// CHECK-NEXT: %0:2 = scf.if %arg0 -> (i32, i32) {
// CHECK-NEXT:   %1 = "test.a"()
// CHECK-NEXT:   %2 = "test.c"(%1)
// CHECK-NEXT:   scf.yield %1, %2
// CHECK-NEXT: } else {
// CHECK-NEXT:   %1 = "test.b"()
// CHECK-NEXT:   scf.yield %1, %1
// CHECK-NEXT: }
// CHECK-NEXT: return %0#0, %0#1
func.func @adjacent(%c: i1) -> (i32, i32) {
  %x = scf.if %c -> i32 {
    %a = "test.a"() : () -> i32
    scf.yield %a : i32
  } else {
    %b = "test.b"() : () -> i32
    scf.yield %b : i32
  }
  %y = scf.if %c -> i32 {
    %a = "test.c"(%x) : (i32) -> i32
    scf.yield %a : i32
  } else {
    scf.yield %x : i32
  }
  return %x, %y : i32, i32
}

// CHECK-LABEL: @adjacent_opposites
// CHECK-NEXT: scf.if %arg0 {
// CHECK-NEXT: "test.b"
// CHECK-NEXT: } else {
// CHECK-NEXT: "test.a"
func.func @adjacent_opposites(%c: i1) {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  scf.if %not { "test.a"() : () -> () }
  scf.if %c { "test.b"() : () -> () }
  return
}

// CHECK-LABEL: @nested
// CHECK-NEXT: %0 = arith.andi %arg0, %arg1
// CHECK-NEXT: %1 = arith.select %arg0, %arg2, %arg3
// CHECK-NEXT: scf.if %0 {
// CHECK-NEXT: "test.a"
// CHECK-NEXT: }
// CHECK-NEXT: return %1
func.func @nested(%a: i1, %b: i1, %x: i32, %y: i32) -> i32 {
  %r = scf.if %a -> i32 {
    scf.if %b { "test.a"() : () -> () }
    scf.yield %x : i32
  } else {
    scf.yield %y : i32
  }
  return %r : i32
}

// CHECK-LABEL: @nested_with_other_fallback
// CHECK-NOT: arith.andi
// CHECK: return
func.func @nested_with_other_fallback(%a: i1, %b: i1, %x: i32, %y: i32) -> i32 {
  %r = scf.if %a -> i32 {
    %s = scf.if %b -> i32 {
      %v = "test.a"() : () -> i32
      scf.yield %v : i32
    } else {
      scf.yield %x : i32
    }
    scf.yield %s : i32
  } else {
    scf.yield %y : i32
  }
  return %r : i32
}

// CHECK-LABEL: @known_inside
// CHECK: "test.a"(%true)
// CHECK: "test.b"(%false)
func.func @known_inside(%c: i1) {
  scf.if %c { "test.a"(%c) : (i1) -> () } else { "test.b"(%c) : (i1) -> () }
  return
}

// CHECK-LABEL: @yields_truth
// CHECK: %[[NOT:.+]] = arith.xori %arg0, %true
// CHECK: return %arg0, %[[NOT]], %arg1
func.func @yields_truth(%c: i1, %x: i32) -> (i1, i1, i32) {
  %true = arith.constant true
  %false = arith.constant false
  %r:3 = scf.if %c -> (i1, i1, i32) {
    "test.a"() : () -> ()
    scf.yield %true, %false, %x : i1, i1, i32
  } else {
    scf.yield %false, %true, %x : i1, i1, i32
  }
  return %r#0, %r#1, %r#2 : i1, i1, i32
}

// CHECK-LABEL: @constant_choices
// CHECK-NEXT: "test.b"
// CHECK-NEXT: "test.default"
// CHECK-NEXT: return
func.func @constant_choices() {
  %false = arith.constant false
  %c7 = arith.constant 7 : index
  scf.if %false { "test.a"() : () -> () } else { "test.b"() : () -> () }
  scf.index_switch %c7
  case 1 {
    "test.one"() : () -> ()
    scf.yield
  }
  default { "test.default"() : () -> () }
  return
}

// CHECK-LABEL: @execute_region
// CHECK-NEXT: cf.cond_br %arg0, ^bb1, ^bb2(%arg1 : i32)
// CHECK: ^bb2(%[[R:[0-9]+]]: i32):
// CHECK-NEXT: scf.execute_region no_inline {
// CHECK: return %[[R]]
func.func @execute_region(%c: i1, %x: i32) -> i32 {
  %r = scf.execute_region -> i32 {
    cf.cond_br %c, ^a, ^b
  ^a:
    %v = "test.a"() : () -> i32
    scf.yield %v : i32
  ^b:
    scf.yield %x : i32
  }
  scf.execute_region no_inline {
    "test.b"() : () -> ()
    scf.yield
  }
  return %r : i32
}

// The shift is poison just where the outer condition is false, and `andi` would pass that on.
// CHECK-LABEL: @outer_condition_guards_poison
// CHECK: %[[BOTH:.*]] = arith.select %{{.*}}, %{{.*}}, %false
// CHECK-NEXT: scf.if %[[BOTH]]
// CHECK-NEXT: "test.use"
func.func @outer_condition_guards_poison(%x: i32, %n: i32) {
  %c32 = arith.constant 32 : i32
  %in_range = arith.cmpi ult, %n, %c32 : i32
  %shifted = arith.shli %x, %n : i32
  %large = arith.cmpi sgt, %shifted, %c32 : i32
  scf.if %in_range {
    scf.if %large {
      "test.use"() : () -> ()
    }
  }
  return
}
