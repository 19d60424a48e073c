// @main: rows of four are flattened, exponentiated, regrouped in pairs and summed over the rows.
// Targets: n = 1, 4, 8.
// EXPECT @main: dispatches=1 clones=3 masks=2 guards=0
// SIZES @main: n = 1, 2, 4, 5, 8
// FALLBACK @main: n = 0, 9
//
// @inner: the symbolic axis is not the outermost of its group, so the collapse is a barrier.
// EXPECT @inner: dispatches=2 clones=6 masks=0 guards=0
// SIZES @inner: n = 1, 2, 4, 5, 8
// FALLBACK @inner: n = 9
//
// @pairs: 2 divides every target, so the expansion is free. Targets: n = 2, 4, 8.
// EXPECT @pairs: dispatches=1 clones=3 masks=2 guards=0
// SIZES @pairs: n = 2, 4, 6, 8
// FALLBACK @pairs: n = 0, 10
func.func @main(%x: tensor<1x?x4xf32> {sym.shape = ["_", "n", "_"]}) -> (tensor<?x2xf32>, tensor<2xf32>)
    attributes {sym.dims = {n = {min = 1, max = 8, opt = [4]}}} {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %flat = tensor.collapse_shape %x [[0, 1, 2]] : tensor<1x?x4xf32> into tensor<?xf32>
  %size = tensor.dim %flat, %c0 : tensor<?xf32>
  %e = tensor.empty(%size) : tensor<?xf32>
  %exp = linalg.exp ins(%flat : tensor<?xf32>) outs(%e : tensor<?xf32>) -> tensor<?xf32>
  %half = arith.divui %size, %c2 : index
  %pairs = tensor.expand_shape %exp [[0, 1]] output_shape [%half, 2] : tensor<?xf32> into tensor<?x2xf32>
  %z = arith.constant dense<0.0> : tensor<2xf32>
  %sum = linalg.reduce { arith.addf } ins(%pairs : tensor<?x2xf32>) outs(%z : tensor<2xf32>) dimensions = [0]
  return %pairs, %sum : tensor<?x2xf32>, tensor<2xf32>
}

func.func @inner(%x: tensor<3x?xf32> {sym.shape = ["_", "n"]}) -> tensor<?xf32>
    attributes {sym.dims = {n = {min = 1, max = 8, opt = [4]}}} {
  %exp = linalg.exp ins(%x : tensor<3x?xf32>) outs(%x : tensor<3x?xf32>) -> tensor<3x?xf32>
  %flat = tensor.collapse_shape %exp [[0, 1]] : tensor<3x?xf32> into tensor<?xf32>
  %r = linalg.tanh ins(%flat : tensor<?xf32>) outs(%flat : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}

func.func @pairs(%x: tensor<?xf32> {sym.shape = ["n"]}, %half: index) -> tensor<2xf32>
    attributes {sym.dims = {n = {min = 2, max = 8, opt = [4]}}} {
  %pairs = tensor.expand_shape %x [[0, 1]] output_shape [%half, 2] : tensor<?xf32> into tensor<?x2xf32>
  %ones = arith.constant dense<1.0> : tensor<2xf32>
  %r = linalg.reduce { arith.mulf } ins(%pairs : tensor<?x2xf32>) outs(%ones : tensor<2xf32>) dimensions = [0]
  return %r : tensor<2xf32>
}
