// RUN: pyqopt %s --verify-roundtrip | FileCheck %s
// RUN: pyqopt %s --mlir-print-op-generic | pyqopt | FileCheck %s

// CHECK: module @outer attributes {test.note} {
module @outer attributes {test.note} {
  // CHECK-NEXT: func.func private @"not bare"(i8 {test.a}, f32) -> (i8 {test.b = 1 : i64})
  func.func private @"not bare"(%named: i8 {test.a}, %too: f32) -> (i8 {test.b = 1})

  // CHECK-NEXT: func.func nested @gives_function() -> (() -> ()) attributes {no_inline}
  func.func nested @gives_function() -> (() -> ()) attributes {no_inline}

  // CHECK-NEXT: func.func @calls() {
  func.func @calls() -> () {
    // CHECK-NEXT: %0 = call @gives_function() : () -> (() -> ())
    %0 = func.call @gives_function() : () -> (() -> ())
    // CHECK-NEXT: call_indirect %0() : () -> ()
    func.call_indirect %0() : () -> ()
    // CHECK-NEXT: %f = constant @calls : () -> ()
    %1 = func.constant @calls : () -> ()
    // CHECK-NEXT: %1:2 = builtin.unrealized_conversion_cast %f : () -> () to i1, i2
    %2:2 = builtin.unrealized_conversion_cast %1 : () -> () to i1, i2
    // CHECK-NEXT: return
    func.return
  }
}
