// RUN: pyqopt %s --verify-roundtrip | FileCheck %s

// CHECK: "test.use"(%0#2, %0#0, %0#1)
// CHECK-NEXT: %0:3 = "test.three"()
"test.use"(%last, %pair, %pair#1) : (i3, i1, i2) -> ()
%pair:2, %last = "test.three"() : () -> (i1, i2, i3)

// CHECK-NEXT: "test.properties"() <{a = #set}> {b}
"test.properties"() <{a = affine_set<(i) : (i >= 0)>}> {b} : () -> ()
// CHECK-NEXT: "test.properties"() <[1]> :
"test.properties"() <[1]> {} : () -> ()

// CHECK-NEXT: "test.regions"() ({
// CHECK-NEXT: }, {
// CHECK-NEXT: ^bb0:
// CHECK-NEXT: }, {
// CHECK-NEXT: ^bb0(%arg0: i1):
// CHECK-NEXT: "test.branch"()[^bb2, ^bb2]
// CHECK-NEXT: ^bb1: // no predecessors
// CHECK-NEXT: "test.end"()
// CHECK-NEXT: ^bb2: // 2 preds: ^bb0, ^bb0
"test.regions"() ({}, {^empty:}, {
^entry(%a: i1):
  "test.branch"()[^exit, ^exit] : () -> ()
^dead:
  "test.end"() : () -> ()
^exit:
  "test.end"() : () -> ()
}) : () -> ()
