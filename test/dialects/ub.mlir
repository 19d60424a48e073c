// RUN: pyqopt %s --verify-roundtrip | FileCheck %s
// RUN: pyqopt %s --mlir-print-op-generic | pyqopt | FileCheck %s

// CHECK-LABEL: @poison(
// CHECK-NEXT: %0 = ub.poison : i1
// CHECK-NEXT: %1 = ub.poison : tensor<?xf32>
// CHECK-NEXT: ub.unreachable
func.func @poison() {
  %0 = ub.poison : i1
  %1 = ub.poison <#ub.poison> : tensor<?xf32>
  ub.unreachable
}
