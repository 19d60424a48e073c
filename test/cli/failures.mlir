// DEFINE: %{opt} = pyqopt --load-pass-plugin=%S/Inputs/faulty.py

// RUN: not %{opt} %s --crash 2>&1 | FileCheck %s --check-prefix=CRASH
// CRASH-NOT: Traceback
// CRASH: error: internal error in pass 'crash': KeyError: 'oops'
// CRASH: note: {{.*}}--print-traceback{{.*}}--mlir-pass-pipeline-crash-reproducer=FILE

// RUN: not %{opt} %s --crash --print-traceback 2>&1 | FileCheck %s --check-prefix=TRACE
// TRACE: faulty.py", line 10, in run

// RUN: not %{opt} %s --canonicalize --crash --mlir-pass-pipeline-crash-reproducer=%t.whole
// RUN: FileCheck %s --check-prefix=WHOLE < %t.whole
// WHOLE: arith.addi
// WHOLE: pipeline: "builtin.module(canonicalize,crash)"
// RUN: not %{opt} %t.whole --run-reproducer 2>&1 | FileCheck %s --check-prefix=CRASH

// RUN: not %{opt} %s --canonicalize --behead --mlir-pass-pipeline-crash-reproducer=%t.local \
// RUN:   --mlir-pass-pipeline-local-reproducer
// RUN: FileCheck %s --check-prefix=LOCAL < %t.local
// LOCAL-NOT: arith.addi
// LOCAL: pipeline: "builtin.module(func.func(behead))"

// RUN: not %{opt} %s --behead --mlir-print-ir-after-failure 2>&1 | FileCheck %s --check-prefix=INVALID
// INVALID: IR Dump After Behead Failed (behead)
// INVALID-NEXT: "func.func"()
// INVALID: error: block with no terminator
// INVALID: note: pass 'behead' left the IR invalid

// RUN: not pyqopt %s --run-reproducer 2>&1 | FileCheck %s --check-prefix=PLAIN
// PLAIN: error: --run-reproducer needs a file with an mlir_reproducer pipeline

func.func @f(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %y = arith.addi %x, %zero : i32
  return %y : i32
}
