// RUN: pyqopt %s --verify-roundtrip | FileCheck %s
// RUN: pyqopt %s --mlir-print-op-generic | pyqopt | FileCheck %s

// CHECK-LABEL: @branches(
// CHECK-NEXT: cf.assert %arg0, "must \22hold\22"
// CHECK-NEXT: cf.cond_br %arg0 weights([3, 1]), ^bb1, ^bb2(%arg1 : i32)
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: cf.br ^bb2(%arg1 : i32) {test.note}
// CHECK-NEXT: ^bb2(%0: i32):
// CHECK-NEXT: return %0 : i32
func.func @branches(%c: i1, %x: i32) -> i32 {
  cf.assert %c, "must \"hold\""
  cf.cond_br %c weights([3, 1]), ^then, ^join(%x : i32)
^then:
  cf.br ^join(%x : i32) {test.note}
^join(%y: i32):
  return %y : i32
}

// CHECK-LABEL: @switches(
// CHECK-NEXT: cf.switch %arg0 : i8, [
// CHECK-NEXT: default: ^bb1,
// CHECK-NEXT: 1: ^bb2(%arg1 : i32),
// CHECK-NEXT: 255: ^bb1
// CHECK-NEXT: ]
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: cf.switch %arg0 : i8, [
// CHECK-NEXT: default: ^bb2(%arg1 : i32)]
// CHECK-NEXT: ^bb2(%0: i32):
// CHECK-NEXT: return
func.func @switches(%flag: i8, %x: i32) {
  cf.switch %flag : i8, [default: ^next, 1: ^last(%x : i32), -1: ^next]
^next:
  cf.switch %flag : i8, [default: ^last(%x : i32)]
^last(%y: i32):
  return
}
