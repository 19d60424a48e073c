// RUN: pyqopt %s --split-sym-dim="remarks max-clones=4" --split-input-file --verify-diagnostics | FileCheck %s

// Joined symbols keep the common range and the optimal sizes inside it.
// CHECK: func.func private @joined_b0_m2(
// CHECK: func.func private @joined_b0_m3(
// CHECK: func.func private @joined_b0_m6(
// CHECK: func.func private @joined_b0_m8(
// expected-remark @+2 {{joined symbols: 'n' becomes 'm', with range 2..8}}
// expected-remark @+1 {{@joined: dispatches=1 clones=4 masks=0 guards=0}}
func.func @joined(%x: tensor<?xf32> {sym.shape = ["n"]}, %y: tensor<?xf32> {sym.shape = ["m"]}) -> tensor<?xf32>
    attributes {sym.dims = {m = {min = 2, max = 16, opt = [6, 12]}, n = {min = 1, max = 8, opt = [3]}}} {
  %r = linalg.exp ins(%x : tensor<?xf32>) outs(%y : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// -----

// expected-remark @+1 {{@barrier: dispatches=2 clones=4 masks=0 guards=0}}
func.func @barrier(%x: tensor<?xf32> {sym.shape = ["n"]}) -> tensor<?xf32>
    attributes {sym.dims = {n = {min = 1, max = 8}}} {
  %a = linalg.exp ins(%x : tensor<?xf32>) outs(%x : tensor<?xf32>) -> tensor<?xf32>
  // expected-remark @+1 {{'arith.negf' is a barrier: there is no rule for padding this op}}
  %b = arith.negf %a : tensor<?xf32>
  // expected-remark @+1 {{refused to merge the block of 'linalg.tanh' with that of 'linalg.exp': a path between them crosses the barrier 'arith.negf'}}
  %c = linalg.tanh ins(%b : tensor<?xf32>) outs(%a : tensor<?xf32>) -> tensor<?xf32>
  return %c : tensor<?xf32>
}

// -----

// expected-remark @+1 {{@limit: dispatches=1 clones=3 masks=0 guards=0}}
func.func @limit(%x: tensor<?xf32> {sym.shape = ["n"]}, %y: tensor<?x?xf32> {sym.shape = ["m", "n"]}, %z: tensor<?xf32> {sym.shape = ["m"]})
    -> (tensor<?xf32>, tensor<?x?xf32>, tensor<1xf32>)
    attributes {sym.dims = {m = {min = 1, max = 8}, n = {min = 1, max = 8, opt = [4]}}} {
  %a = linalg.exp ins(%x : tensor<?xf32>) outs(%x : tensor<?xf32>) -> tensor<?xf32>
  // expected-remark @+1 {{'linalg.exp' is a barrier: m and n would take 6 clones, over max-clones=4}}
  %b = linalg.exp ins(%y : tensor<?x?xf32>) outs(%y : tensor<?x?xf32>) -> tensor<?x?xf32>
  // expected-remark @+2 {{refused to merge the block of 'tensor.extract_slice' with that of 'linalg.exp': m and n would take 6 clones}}
  // expected-remark @+1 {{the block of 'tensor.extract_slice' is dissolved: it has no linalg op}}
  %c = tensor.extract_slice %z[0] [1] [1] : tensor<?xf32> to tensor<1xf32>
  return %a, %b, %c : tensor<?xf32>, tensor<?x?xf32>, tensor<1xf32>
}
