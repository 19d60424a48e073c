// RUN: pyqopt %s | FileCheck %s
// RUN: pyqopt %s --mlir-print-op-generic | FileCheck %s --check-prefix=GENERIC
// RUN: pyqopt %s --mlir-print-local-scope | FileCheck %s --check-prefix=LOCAL
// RUN: pyqopt %s --mlir-print-skip-regions | FileCheck %s --check-prefix=SKIP
// RUN: pyqopt %s --mlir-print-unique-ssa-ids | FileCheck %s --check-prefix=UNIQUE
// RUN: pyqopt %s --mlir-use-nameloc-as-prefix | FileCheck %s --check-prefix=NAMELOC
// RUN: pyqopt %s --keep-names | FileCheck %s --check-prefix=KEEP
// RUN: pyqopt %s --keep-names --canonicalize | FileCheck %s --check-prefix=SURVIVE
// RUN: pyqopt %s --mlir-elide-elementsattrs-if-larger=2 | FileCheck %s --check-prefix=ELIDE
// RUN: pyqopt %s --mlir-print-elementsattrs-with-hex-if-larger=2 | FileCheck %s --check-prefix=HEX

// CHECK: func.func @first(%arg0: i8, %arg1: i8) -> i8 {
// CHECK-NEXT: %c1_i8 = arith.constant 1 : i8
// CHECK-NEXT: %0 = arith.muli %arg0, %c1_i8 : i8
// CHECK-NEXT: %1:2 = "test.pair"(%0, %arg1) {map = #map}
// CHECK-NEXT: return %1#1 : i8
// CHECK: func.func @second(%arg0: i8)

// GENERIC: "func.func"() <{function_type = (i8, i8) -> i8, sym_name = "first"}> ({
// GENERIC-NEXT: ^bb0(%arg1: i8, %arg2: i8):
// GENERIC-NEXT: %0 = "arith.constant"() <{value = 1 : i8}> : () -> i8

// LOCAL: {map = affine_map<(d0) -> (d0)>}

// SKIP: module {...}
// SKIP-NOT: func

// UNIQUE: @first(%arg1: i8, %arg2: i8)
// UNIQUE: @second(%arg0: i8)

// NAMELOC: @first(%input: i8, %arg1: i8)
// NAMELOC-NEXT: %input_0 = arith.constant
// NAMELOC-NEXT: %_2nd_step = arith.muli %input, %input_0

// KEEP: @first(%x: i8, %y: i8)
// KEEP-NEXT: %one = arith.constant
// KEEP-NEXT: %7 = arith.muli %x, %one
// KEEP-NEXT: %pair:2 = "test.pair"(%7, %y)
// KEEP-NEXT: return %pair#1

// SURVIVE: @first(%x: i8, %y: i8)
// SURVIVE-NEXT: %pair:2 = "test.pair"(%x, %y)
func.func @first(%x: i8 loc("input"), %y: i8) -> i8 {
  %one = arith.constant 1 : i8 loc("input")
  %7 = arith.muli %x, %one : i8 loc(fused["f":1:1, "2nd step"])
  %pair:2 = "test.pair"(%7, %y) {map = affine_map<(i) -> (i)>} : (i8, i8) -> (i8, i8)
  return %pair#1 : i8
}

// CHECK: a = dense<[1, 2, 3]>
// ELIDE: a = dense_resource<__elided__> : tensor<3xi8>, b = dense<[1, 2]> : tensor<2xi8>, c = dense<1> : tensor<9xi8>
// HEX: a = dense<"0x010203"> : tensor<3xi8>, b = dense<[1, 2]> : tensor<2xi8>, c = dense<1> : tensor<9xi8>
func.func @second(%x: i8) {
  "test.data"() {
    a = dense<[1, 2, 3]> : tensor<3xi8>, b = dense<[1, 2]> : tensor<2xi8>, c = dense<1> : tensor<9xi8>
  } : () -> ()
  return
}
