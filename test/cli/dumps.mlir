// RUN: pyqopt %s -p 'builtin.module(func.func(cse,canonicalize))' --mlir-print-ir-before=cse \
// RUN:   --mlir-print-ir-after-all --mlir-print-ir-after-change -o /dev/null 2> %t.log
// RUN: FileCheck %s < %t.log
// CHECK: // -----// IR Dump Before CSE (cse) //----- //
// CHECK-NEXT: func.func @leaf
// CHECK-NOT: IR Dump After CSE
// CHECK: // -----// IR Dump After Canonicalizer (canonicalize) //----- //
// CHECK-NEXT: func.func @leaf
// CHECK-NEXT: return
// CHECK: // -----// IR Dump Before CSE (cse) //----- //
// CHECK-NEXT: func.func @caller
// CHECK: func.func private @leaf(i32) -> i32
// CHECK-NOT: IR Dump

// Each dump can be read back.
// RUN: pyqopt %t.log --split-input-file | FileCheck %s --check-prefix=BACK
// BACK: call @leaf

// RUN: pyqopt %s -p 'builtin.module(func.func(cse))' --mlir-print-ir-after=cse \
// RUN:   --mlir-print-ir-module-scope -o /dev/null 2>&1 | FileCheck %s --check-prefix=SCOPE
// SCOPE: IR Dump After CSE (cse) ('func.func' operation: @leaf)
// SCOPE-NEXT: module {

// RUN: rm -rf %t.tree
// RUN: pyqopt %s -p 'builtin.module(func.func(cse),canonicalize)' --mlir-print-ir-after-all \
// RUN:   --mlir-print-ir-tree-dir=%t.tree -o /dev/null
// RUN: pyqopt %t.tree/builtin_module_no-symbol-name/func_func_caller/0_0_cse.mlir | FileCheck %s --check-prefix=BACK
// RUN: pyqopt %t.tree/builtin_module_no-symbol-name/*_canonicalize.mlir | FileCheck %s --check-prefix=BACK

// RUN: pyqopt %s --canonicalize --cse --print-ir-diff -o /dev/null 2>&1 | FileCheck %s --check-prefix=DIFF
// DIFF: IR Diff After canonicalize
// DIFF: - %y = arith.addi %x, %zero : i32
// DIFF: + return %x : i32
// DIFF: IR Diff After cse: no change

// RUN: pyqopt %s --canonicalize=top-down=false --dump-pass-pipeline --mlir-timing \
// RUN:   --mlir-pass-statistics -o /dev/null 2>&1 | FileCheck %s --check-prefix=MEASURE
// MEASURE: builtin.module(canonicalize{top-down=false})
// MEASURE: Execution time report
// MEASURE: Parser
// MEASURE-NEXT: Canonicalizer
// MEASURE-NEXT: Output
// MEASURE: Pass statistics report
// MEASURE: (S) 0 ops-created
// MEASURE-NEXT: (S) 2 ops-erased

func.func @leaf(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %y = arith.addi %x, %zero : i32
  return %y : i32
}

func.func @caller(%x: i32) -> i32 {
  %y = call @leaf(%x) : (i32) -> i32
  return %y : i32
}
