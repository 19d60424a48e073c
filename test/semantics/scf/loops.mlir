// RUN: pyqopt %s --canonicalize=test-convergence | FileCheck %s

// CHECK-LABEL: @never_and_once
// CHECK: %0 = "test.once"(%c2, %arg1)
// CHECK-NEXT: return %0
func.func @never_and_once(%n: index, %x: i32) -> i32 {
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %a = scf.for %i = %n to %n step %c2 iter_args(%v = %x) -> i32 {
    %w = "test.never"(%v) : (i32) -> i32
    scf.yield %w : i32
  }
  %b = scf.for %i = %c2 to %c4 step %c2 iter_args(%v = %a) -> i32 {
    %w = "test.once"(%i, %v) : (index, i32) -> i32
    scf.yield %w : i32
  }
  return %b : i32
}

// -1 is below 0 when signed, and 255 when not.
// CHECK-LABEL: @signedness
// CHECK-NOT: "test.signed"
// CHECK: scf.for unsigned
func.func @signedness() {
  %c0 = arith.constant 0 : i8
  %c1 = arith.constant 1 : i8
  %all = arith.constant -1 : i8
  scf.for %i = %c0 to %all step %c1 : i8 { "test.signed"() : () -> () }
  scf.for unsigned %i = %c0 to %all step %c1 : i8 { "test.unsigned"() : () -> () }
  return
}

// CHECK-LABEL: @bound_that_may_wrap
// CHECK-NOT: scf.for
// CHECK: "test.exact"(%arg0)
// CHECK: scf.for
func.func @bound_that_may_wrap(%x: i32) {
  %c1 = arith.constant 1 : i32
  %exact = arith.addi %x, %c1 overflow<nsw> : i32
  scf.for %i = %x to %exact step %c1 : i32 { "test.exact"(%i) : (i32) -> () }
  %wraps = arith.addi %x, %c1 : i32
  scf.for %i = %x to %wraps step %c1 : i32 { "test.wraps"(%i) : (i32) -> () }
  return
}

// CHECK-LABEL: @carried_values
// CHECK: %0 = scf.for {{.*}} iter_args(%[[V:.+]] = %arg1) -> (i32) {
// CHECK-NEXT: "test.step"(%arg1, %[[V]], %[[V]])
// CHECK: } {kept}
// CHECK-NEXT: return %arg1, %0, %0
func.func @carried_values(%n: index, %x: i32) -> (i32, i32, i32) {
  %c1 = arith.constant 1 : index
  %r:4 = scf.for %i = %c1 to %n step %c1 iter_args(%same = %x, %a = %x, %twin = %x, %idle = %n)
      -> (i32, i32, i32, index) {
    %w = "test.step"(%same, %a, %twin) : (i32, i32, i32) -> i32
    scf.yield %same, %w, %w, %i : i32, i32, i32, index
  } {kept}
  return %r#0, %r#1, %r#2 : i32, i32, i32
}

// CHECK-LABEL: @swapped_values
// CHECK: %0:2 = scf.for
// CHECK: return %0#0
func.func @swapped_values(%n: index, %x: i32, %y: i32) -> i32 {
  %c1 = arith.constant 1 : index
  %r:2 = scf.for %i = %c1 to %n step %c1 iter_args(%a = %x, %b = %y) -> (i32, i32) {
    scf.yield %b, %a : i32, i32
  }
  return %r#0 : i32
}

// CHECK-LABEL: @cast_init
// CHECK: scf.for {{.*}} = %arg1) -> (tensor<4xf32>)
func.func @cast_init(%n: index, %t: tensor<4xf32>, %f: f32) -> tensor<?xf32> {
  %c1 = arith.constant 1 : index
  %init = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %r = scf.for %i = %c1 to %n step %c1 iter_args(%a = %init) -> tensor<?xf32> {
    %b = tensor.insert %f into %a[%i] : tensor<?xf32>
    scf.yield %b : tensor<?xf32>
  }
  return %r : tensor<?xf32>
}

// The tensor has four elements only at first.
// CHECK-LABEL: @cast_init_that_grows
// CHECK: scf.for {{.*}} -> (tensor<?xf32>)
func.func @cast_init_that_grows(%n: index, %t: tensor<4xf32>) -> tensor<?xf32> {
  %c1 = arith.constant 1 : index
  %init = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %r = scf.for %i = %c1 to %n step %c1 iter_args(%a = %init) -> tensor<?xf32> {
    %b = tensor.concat dim(0) %a, %a : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
    scf.yield %b : tensor<?xf32>
  }
  return %r : tensor<?xf32>
}

// CHECK-LABEL: @while_knows_its_condition
// CHECK: "test.use"(%true, %true, %false)
func.func @while_knows_its_condition(%n: i32) {
  scf.while : () -> (i1, i32) {
    %v = "test.next"() : () -> i32
    %c = arith.cmpi slt, %v, %n : i32
    scf.condition(%c) %c, %v : i1, i32
  } do {
  ^bb0(%c: i1, %v: i32):
    %again = arith.cmpi slt, %v, %n : i32
    %opposite = arith.cmpi sge, %v, %n : i32
    "test.use"(%c, %again, %opposite) : (i1, i1, i1) -> ()
    scf.yield
  }
  return
}

// CHECK-LABEL: @while_reorders
// CHECK: scf.condition(%{{.*}}) %arg2, %arg3 : i32, i64
// CHECK: ^bb0(%arg2: i32, %arg3: i64):
// CHECK-NEXT: "test.step"(%arg3, %arg2)
// CHECK: return %0#1, %0#0
func.func @while_reorders(%x: i32, %y: i64) -> (i64, i32) {
  %r:2 = scf.while (%a = %x, %b = %y) : (i32, i64) -> (i64, i32) {
    %c = "test.go"() : () -> i1
    scf.condition(%c) %b, %a : i64, i32
  } do {
  ^bb0(%b: i64, %a: i32):
    %n:2 = "test.step"(%b, %a) : (i64, i32) -> (i32, i64)
    scf.yield %n#0, %n#1 : i32, i64
  }
  return %r#0, %r#1 : i64, i32
}

// Both arguments of the body are the value of the first arm, and both results that of the second.
// CHECK-LABEL: @while_forwards_if_result_twice
// CHECK: %[[R:.+]] = scf.while (%[[A:.+]] = %arg0)
// CHECK-NOT: scf.if
// CHECK: scf.condition(%{{.*}}) %[[A]] : i32
// CHECK: ^bb0(%[[B:.+]]: i32):
// CHECK-NEXT: %[[THEN:.+]] = "test.then"(%[[B]])
// CHECK-NEXT: "test.step"(%[[THEN]], %[[THEN]])
// CHECK: return %[[R]], %[[R]]
func.func @while_forwards_if_result_twice(%x: i32) -> (i32, i32) {
  %r:2 = scf.while (%a = %x) : (i32) -> (i32, i32) {
    %c = "test.go"(%a) : (i32) -> i1
    %v = scf.if %c -> i32 {
      %t = "test.then"(%a) : (i32) -> i32
      scf.yield %t : i32
    } else {
      scf.yield %a : i32
    }
    scf.condition(%c) %v, %v : i32, i32
  } do {
  ^bb0(%p: i32, %q: i32):
    %n = "test.step"(%p, %q) : (i32, i32) -> i32
    scf.yield %n : i32
  }
  return %r#0, %r#1 : i32, i32
}

// CHECK-LABEL: @while_invariant
// CHECK: scf.while : () -> () {
// CHECK: "test.use"(%arg0)
// CHECK: return %arg0
func.func @while_invariant(%x: i32) -> i32 {
  %r = scf.while (%a = %x) : (i32) -> i32 {
    %c = "test.go"() : () -> i1
    scf.condition(%c) %a : i32
  } do {
  ^bb0(%b: i32):
    "test.use"(%b) : (i32) -> ()
    scf.yield %b : i32
  }
  return %r : i32
}
