// A gate needs a function somewhere in its input, and fails on code that it never gets to see.
// RUN: pyqopt %s --split-input-file --cse --verify-semantics=strict -o %t
// RUN: pyqopt %s --split-input-file --quidditch-lower-l1-allocations=assert-compiled -o %t

// RUN: head -n 1 %s > %t.none; echo "// ---""--" >> %t.none; echo "func.func private @f()" >> %t.none
// RUN: not pyqopt %t.none --split-input-file --cse --verify-semantics=strict 2>&1 | FileCheck %s --check-prefix=STRICT
// RUN: not pyqopt %t.none --cse --verify-semantics=strict 2>&1 | FileCheck %s --check-prefix=STRICT
// RUN: not pyqopt %t.none --split-input-file --quidditch-l1-pipeline=assert-compiled 2>&1 | FileCheck %s --check-prefix=NONE
// RUN: not pyqopt %t.none --quidditch-l1-pipeline='assert-compiled start-at=specialize-dma-code' 2>&1 | FileCheck %s --check-prefix=NONE
// RUN: not pyqopt %t.none --pass-pipeline='builtin.module(func.func(quidditch-lower-l1-allocations{assert-compiled}))' 2>&1 | FileCheck %s --check-prefix=NONE
// RUN: not pyqopt %t.none --pass-pipeline='builtin.module(builtin.module(func.func(quidditch-lower-l1-allocations{assert-compiled})))' 2>&1 | FileCheck %s --check-prefix=NONE
// STRICT: error: no meaning was checked: there is no public function with a body
// NONE: error: assert-compiled: the input has no function to compile

// RUN: not pyqopt %s --pass-pipeline='builtin.module(func.func(plan-memory{limit=8}))' 2>&1 | FileCheck %s --check-prefix=INNER
// RUN: not pyqopt %s --pass-pipeline='builtin.module(func.func(iree-codegen-gpu-check-resource-usage))' 2>&1 | FileCheck %s --check-prefix=INNER
// RUN: not pyqopt %s --pass-pipeline='builtin.module(hal.executable(quidditch-lower-l1-allocations{assert-compiled}))' 2>&1 | FileCheck %s --check-prefix=OUTER
// RUN: pyqopt %s --pass-pipeline='builtin.module(func.func(plan-memory{limit=8}),builtin.module(func.func(plan-memory{limit=8})))' -o %t
// RUN: pyqopt %s --pass-pipeline='builtin.module(builtin.module(func.func(plan-memory{limit=8})))' -o %t
// RUN: pyqopt %s --pass-pipeline='builtin.module(func.func(plan-memory))' -o %t

// RUN: cat %s > %t.cut; echo "func.func @cut() {" >> %t.cut
// RUN: cat %s > %t.unparsed; printf 'func.func @unparsed() {\n  what.ever\n}\n' >> %t.unparsed
// RUN: echo "error: it failed" > %t.invalid; printf 'func.func @invalid() -> i1 {\n  return\n}\nnext\nfunc.func @f() {\n  return\n}\n' >> %t.invalid
// RUN: not pyqopt %t.cut --from-log --plan-memory=limit=8 2>&1 | FileCheck %s --check-prefix=LOG
// RUN: not pyqopt %t.unparsed --from-log --cse --verify-semantics=strict 2>&1 | FileCheck %s --check-prefix=LOG
// RUN: pyqopt %t.unparsed --from-log --quidditch-lower-l1-allocations -o %t
// RUN: pyqopt %t.invalid --from-log --plan-memory=limit=8 -o %t
// LOG: error:
// LOG: note: a gate does not pass a dump that it cannot read

// -----

func.func private @declared()

// -----

// OUTER: gates.mlir:39:1: error: 'func.func' op would not be checked: the pipeline never runs
func.func @outer() {
  return
}
module {
  // INNER: gates.mlir:44:3: error: 'func.func' op would not be checked: the pipeline never runs
  func.func @inner() {
    return
  }
}
