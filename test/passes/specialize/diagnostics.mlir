// RUN: pyqopt %s --split-sym-dim --split-input-file --verify-diagnostics

// expected-error @below {{'sym.dims' must be a dictionary of symbols}}
func.func @f() attributes {sym.dims = [1]} { return }

// -----

// expected-error @below {{malformed 'sym.dims' entry for 'n'}}
func.func @f() attributes {sym.dims = {n = {min = 1}}} { return }

// -----

// expected-error @below {{malformed 'sym.dims' entry for 'n'}}
func.func @f() attributes {sym.dims = {n = {min = 1, max = 4.0}}} { return }

// -----

// expected-error @below {{malformed 'sym.dims' entry for 'n'}}
func.func @f() attributes {sym.dims = {n = {min = 1, max = 4, opt = 2}}} { return }

// -----

// expected-error @below {{malformed 'sym.dims' entry for 'n'}}
func.func @f() attributes {sym.dims = {n = {min = 1, max = 4, optimal = [2]}}} { return }

// -----

// expected-error @below {{'_' cannot be the name of a symbol}}
func.func @f() attributes {sym.dims = {_ = {min = 1, max = 4}}} { return }

// -----

// expected-error @below {{symbol 'n' has min 0, which is below 1}}
func.func @f() attributes {sym.dims = {n = {min = 0, max = 4}}} { return }

// -----

// expected-error @below {{symbol 'n' has min 5, which is above its max 4}}
func.func @f() attributes {sym.dims = {n = {min = 5, max = 4}}} { return }

// -----

// expected-error @below {{symbol 'n' has the optimal size 8, which is out of its range 1..4}}
func.func @f() attributes {sym.dims = {n = {min = 1, max = 4, opt = [8]}}} { return }

// -----

// expected-error @below {{'sym.shape' of argument 0 must be an array of strings}}
func.func @f(%x: tensor<?xf32> {sym.shape = "n"}) attributes {sym.dims = {n = {min = 1, max = 4}}} { return }

// -----

// expected-error @below {{'sym.shape' of argument 0 has length 2, but 'tensor<?xf32>' has rank 1}}
func.func @f(%x: tensor<?xf32> {sym.shape = ["n", "_"]}) attributes {sym.dims = {n = {min = 1, max = 4}}} { return }

// -----

// expected-error @below {{'sym.shape' needs a ranked tensor, but argument 0 is 'index'}}
func.func @f(%x: index {sym.shape = ["n"]}) attributes {sym.dims = {n = {min = 1, max = 4}}} { return }

// -----

// expected-error @below {{symbol 'n' names static axis 0 of argument 0}}
func.func @f(%x: tensor<3xf32> {sym.shape = ["n"]}) attributes {sym.dims = {n = {min = 1, max = 4}}} { return }

// -----

// expected-error @below {{undeclared symbol 'm' on axis 0 of argument 0}}
func.func @f(%x: tensor<?xf32> {sym.shape = ["m"]}) attributes {sym.dims = {n = {min = 1, max = 4}}} { return }

// -----

func.func @f(%k: index) {
  // expected-error @below {{undeclared symbol 'k' on axis 0 of the result of 'tensor.empty'}}
  %e = tensor.empty(%k) {sym.shape = ["k"]} : tensor<?xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{has 'sym.shape', which needs an op with exactly one result}}
  return {sym.shape = []}
}

// -----

// expected-error @below {{symbols 'm' (1..4) and 'n' (5..8) are equal, but have disjoint ranges}}
func.func @f(%x: tensor<?xf32> {sym.shape = ["n"]}, %y: tensor<?xf32> {sym.shape = ["m"]}) -> tensor<?xf32>
    attributes {sym.dims = {m = {min = 1, max = 4}, n = {min = 5, max = 8}}} {
  %r = linalg.exp ins(%x : tensor<?xf32>) outs(%y : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// -----

// expected-warning @below {{symbol 'm' of @f is bound to no axis}}
func.func @f(%x: tensor<?xf32> {sym.shape = ["n"]}) -> tensor<?xf32>
    attributes {sym.dims = {m = {min = 1, max = 4}, n = {min = 5, max = 8}}} {
  %r = linalg.exp ins(%x : tensor<?xf32>) outs(%x : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// -----

// expected-warning @below {{@blocks has symbols, but got no dispatch}}
func.func @blocks(%x: tensor<?xf32> {sym.shape = ["n"]}) -> tensor<?xf32>
    attributes {sym.dims = {n = {min = 1, max = 4}}} {
  %r = linalg.exp ins(%x : tensor<?xf32>) outs(%x : tensor<?xf32>) -> tensor<?xf32>
  cf.br ^exit
^exit:
  return %r : tensor<?xf32>
}

// The axis is as long as a static one, so nothing is symbolic.
// expected-warning @below {{@constant has symbols, but got no dispatch}}
func.func @constant(%x: tensor<?xf32> {sym.shape = ["n"]}, %y: tensor<3xf32>) -> tensor<3xf32>
    attributes {sym.dims = {n = {min = 1, max = 4}}} {
  %r = linalg.exp ins(%x : tensor<?xf32>) outs(%y : tensor<3xf32>) -> tensor<3xf32>
  return %r : tensor<3xf32>
}
