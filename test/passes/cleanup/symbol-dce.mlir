// RUN: pyqopt %s --symbol-dce --split-input-file --allow-unregistered-dialect --verify-diagnostics | FileCheck %s

// CHECK-NOT: @dead
// CHECK: func.func private @called
// CHECK-NEXT: func.func private @named_in_opaque_attribute
// CHECK-NEXT: module @inner {
// CHECK-NEXT: func.func nested @reached
// CHECK-NEXT: }
// CHECK-NEXT: func.func @main
func.func private @dead_even() {
  call @dead_odd() : () -> ()
  return
}
func.func private @dead_odd() {
  call @dead_even() : () -> ()
  return
}
func.func private @called()
func.func private @named_in_opaque_attribute()
module @inner {
  func.func nested @reached()
  func.func nested @dead()
}
func.func @main() {
  call @called() : () -> ()
  "test.use"() {a = [@inner::@reached], b = #my.ref<@named_in_opaque_attribute>} : () -> ()
  return
}

// -----

// expected-error @+1 {{potentially unknown symbol table}}
"my.container"() ({}) : () -> ()
