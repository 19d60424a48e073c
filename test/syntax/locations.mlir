// RUN: pyqopt %s --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s
// RUN: pyqopt %s --mlir-print-debuginfo | pyqopt --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s
// RUN: pyqopt %s --mlir-print-debuginfo --mlir-print-op-generic --mlir-print-local-scope | FileCheck %s --check-prefix=GENERIC
// RUN: pyqopt %s | FileCheck %s --check-prefix=PLAIN

// PLAIN-NOT: loc(
// CHECK: func.func @f(%arg0: index loc("n"))
func.func @f(%n: index loc("n")) {
  // GENERIC: "scf.yield"() : () -> () loc("{{.*}}locations.mlir":11:3)
  // CHECK: } loc("{{.*}}locations.mlir":11:3)
  scf.for %i = %n to %n step %n {
  }
  // CHECK-NEXT: loc(unknown)
  "test.op"() : () -> () loc(unknown)
  // CHECK-NEXT: loc("a"("b":1:0))
  "test.op"() : () -> () loc("a"("b":1))
  // CHECK-NEXT: loc(callsite("f":1:2 to :5 at "g":1:2 to 3:4))
  "test.op"() : () -> () loc(callsite("f":1:2 to 1:5 at "g":1:2 to 3:4))
  // CHECK-NEXT: loc(fused["a", "b", "c"])
  "test.op"() : () -> () loc(fused[fused["a", "b"], unknown, "a", "c"])
  // CHECK-NEXT: loc("a")
  "test.op"() : () -> () loc(fused["a"])
  // CHECK-NEXT: loc(fused<"why">["a"])
  "test.op"() : () -> () loc(fused<"why">["a"])
  // CHECK-NEXT: return loc("later":7:8)
  return loc(#later)
}
#later = loc("later":7:8)
