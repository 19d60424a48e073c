// RUN: pyqopt %s --quidditch-disable-variant --quidditch-disable-variant | FileCheck %s

hal.executable @kernels {
  // CHECK-LABEL: @failed
  // CHECK-NEXT: hal.executable.condition
  // CHECK-NEXT: %false = arith.constant false
  // CHECK-NEXT: hal.return %false
  // CHECK-NEXT: }
  // CHECK-NEXT: builtin.module
  hal.executable.variant @failed target(#hal.executable.target<"", "">) {
    builtin.module {
      func.func private @f() attributes {quidditch_snitch.xdsl_compilation_failed}
    }
  }
  // CHECK-LABEL: @compiled
  // CHECK-NEXT: builtin.module
  hal.executable.variant @compiled target(#hal.executable.target<"", "">) {
    builtin.module {
      func.func private @f()
    }
  }
}
