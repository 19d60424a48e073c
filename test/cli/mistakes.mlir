// RUN: not pyqopt %s --canonicalise 2>&1 | FileCheck %s --check-prefix=PASS
// PASS: unknown command line argument '--canonicalise'; did you mean '--canonicalize'?

// RUN: not pyqopt %s -split-input-fil 2>&1 | FileCheck %s --check-prefix=FLAG
// FLAG: did you mean '--split-input-file'?

// RUN: not pyqopt %s -p 'builtin.module(ces)' 2>&1 | FileCheck %s --check-prefix=NAME
// NAME: 'ces' does not refer to a registered pass or pass pipeline; did you mean 'cse'?

// RUN: not pyqopt %s --canonicalize=topdown 2>&1 | FileCheck %s --check-prefix=OPTION
// OPTION: no such option topdown for 'canonicalize'; did you mean 'top-down'?

// RUN: not pyqopt %s --canonicalize=max-iterations=many 2>&1 | FileCheck %s --check-prefix=VALUE
// VALUE: option max-iterations of 'canonicalize' must be an integer, not 'many'

// RUN: not pyqopt %s -p cse 2>&1 | FileCheck %s --check-prefix=ANCHOR
// ANCHOR: expected pass pipeline to be wrapped with the anchor operation type

// RUN: not pyqopt %s -p 'func.func(cse)' 2>&1 | FileCheck %s --check-prefix=ROOT
// ROOT: can't run 'func.func' pass manager on 'builtin.module' op
// RUN: pyqopt %s -p 'func.func(cse)' --no-implicit-module | FileCheck %s --check-prefix=BARE
// BARE-NOT: module
// BARE: func.func @f

// RUN: pyqopt %s -p 'builtin.module(func.fun(cse))' 2>&1 >/dev/null | FileCheck %s --check-prefix=IDLE
// IDLE: warning: 'func.fun(cse)' ran on nothing: no 'func.fun' op was found; did you mean 'func.func'?

// RUN: pyqopt --help canonicalize | FileCheck %s --check-prefix=HELP
// HELP: Usage: pyqopt --canonicalize
// HELP: max-iterations=10

// RUN: pyqopt --help | FileCheck %s --check-prefix=USAGE
// USAGE: -p, --pass-pipeline=TEXT
// USAGE: --cse

// RUN: pyqopt -show-dialects | FileCheck %s --check-prefix=DIALECTS
// DIALECTS: Available Dialects: affine,amdgpu,arith,

// RUN: pyqopt --version | FileCheck %s --check-prefix=VERSION
// VERSION: pyqopt {{[0-9]+}}.

func.func @f() {
  return
}
