// @main: a cache of m rows, a static row and n new rows are joined, then summed over the rows.
// Targets: m = 1, 4, 8; n = 1, 4.
// EXPECT @main: dispatches=1 clones=6 masks=5 guards=0
// SIZES @main: (m, n) = (1, 1), (1, 3), (2, 1), (3, 2), (4, 4), (5, 2), (8, 4)
// FALLBACK @main: (m, n) = (0, 2), (3, 5), (9, 1)
//
// @beside: along a static axis, then with only the last operand symbolic. Targets: n = 1, 4, 8.
// EXPECT @beside: dispatches=1 clones=3 masks=0 guards=0
// SIZES @beside: n = 1, 2, 4, 5, 8
// FALLBACK @beside: n = 0, 9
func.func @main(%old: tensor<?x2xf32> {sym.shape = ["m", "_"]}, %mark: tensor<1x2xf32>,
                %new: tensor<?x2xf32> {sym.shape = ["n", "_"]}) -> (tensor<?x2xf32>, tensor<2xf32>)
    attributes {sym.dims = {m = {min = 1, max = 8, opt = [4]}, n = {min = 1, max = 4}}} {
  %all = tensor.concat dim(0) %old, %mark, %new : (tensor<?x2xf32>, tensor<1x2xf32>, tensor<?x2xf32>) -> tensor<?x2xf32>
  %z = arith.constant dense<0.0> : tensor<2xf32>
  %sum = linalg.reduce { arith.addf } ins(%all : tensor<?x2xf32>) outs(%z : tensor<2xf32>) dimensions = [0]
  return %all, %sum : tensor<?x2xf32>, tensor<2xf32>
}

func.func @beside(%x: tensor<?x2xf32> {sym.shape = ["n", "_"]}, %y: tensor<?x3xf32>, %head: tensor<2x5xf32>) -> tensor<?x5xf32>
    attributes {sym.dims = {n = {min = 1, max = 8, opt = [4]}}} {
  %wide = tensor.concat dim(1) %x, %y : (tensor<?x2xf32>, tensor<?x3xf32>) -> tensor<?x5xf32>
  %long = tensor.concat dim(0) %head, %wide : (tensor<2x5xf32>, tensor<?x5xf32>) -> tensor<?x5xf32>
  %r = linalg.exp ins(%long : tensor<?x5xf32>) outs(%long : tensor<?x5xf32>) -> tensor<?x5xf32>
  return %r : tensor<?x5xf32>
}
