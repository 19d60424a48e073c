// RUN: pyqopt %s --split-sym-dim="dims=n:2:6 bind=n:0:0" | FileCheck %s --check-prefix=PUBLIC
// RUN: pyqopt %s --split-sym-dim="dims=k:2:6:3 bind=k:0:0 func=hidden" | FileCheck %s --check-prefix=NAMED
// RUN: not pyqopt %s --split-sym-dim="dims=n:2" 2>&1 | FileCheck %s --check-prefix=DIMS
// RUN: not pyqopt %s --split-sym-dim="dims=n:2:6:7" 2>&1 | FileCheck %s --check-prefix=RANGE
// RUN: not pyqopt %s --split-sym-dim="bind=n:0:x" 2>&1 | FileCheck %s --check-prefix=BIND
// RUN: not pyqopt %s --split-sym-dim="bind=n:0:2" 2>&1 | FileCheck %s --check-prefix=AXIS
// RUN: not pyqopt %s --split-sym-dim="bind=n:0:1" 2>&1 | FileCheck %s --check-prefix=STATIC
// RUN: not pyqopt %s --split-sym-dim="func=hiden" 2>&1 | FileCheck %s --check-prefix=FUNC
// RUN: not pyqopt %s --split-sym-dim="max-clones=-1" 2>&1 | FileCheck %s --check-prefix=LIMIT

// PUBLIC:     func.func private @main_b0_n2(
// PUBLIC:     func.func private @main_b0_n6(
// PUBLIC-NOT: @hidden_b0

// NAMED: func.func private @main_b0_n1(
// NAMED: func.func private @main_b0_n4(
// NAMED: func.func private @hidden_b0_k2(
// NAMED: func.func private @hidden_b0_k3(
// NAMED: func.func private @hidden_b0_k6(

// DIMS: option dims expects NAME:MIN:MAX[:OPTIMAL...], not 'n:2'
// RANGE: symbol 'n' has the optimal size 7, which is out of its range 2..6
// BIND: option bind expects NAME:ARGUMENT:AXIS, not 'n:0:x'
// AXIS: error: option bind: 'n:0:2' names nothing
// STATIC: error: symbol 'n' names static axis 1 of argument 0
// FUNC: error: option func: no function @hiden has a body; did you mean '@hidden'?
// LIMIT: option max-clones must not be negative

func.func @main(%x: tensor<?x2xf32> {sym.shape = ["n", "_"]}) -> tensor<?x2xf32>
    attributes {sym.dims = {n = {min = 1, max = 4}}} {
  %r = linalg.exp ins(%x : tensor<?x2xf32>) outs(%x : tensor<?x2xf32>) -> tensor<?x2xf32>
  return %r : tensor<?x2xf32>
}

func.func private @hidden(%x: tensor<?xf32>) -> tensor<?xf32> {
  %r = linalg.exp ins(%x : tensor<?xf32>) outs(%x : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}
