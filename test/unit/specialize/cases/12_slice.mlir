// @main: differences of neighbouring rows, the last row, and a column put back in.
// Targets: n = 2, 4, 8.
// EXPECT @main: dispatches=1 clones=3 masks=0 guards=0
// SIZES @main: n = 2, 3, 4, 5, 7, 8
// FALLBACK @main: n = 1, 9
//
// @part: the inserted rows do not take the symbolic axis whole, so the insertion is a barrier.
// EXPECT @part: dispatches=2 clones=6 masks=0 guards=0
// SIZES @part: n = 2, 3, 4, 5, 8
// FALLBACK @part: n = 1, 9
func.func @main(%x: tensor<?x4xf32> {sym.shape = ["n", "_"]}) -> (tensor<?x4xf32>, tensor<4xf32>, tensor<?x4xf32>)
    attributes {sym.dims = {n = {min = 2, max = 8, opt = [4]}}} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %exp = linalg.exp ins(%x : tensor<?x4xf32>) outs(%x : tensor<?x4xf32>) -> tensor<?x4xf32>
  %n = tensor.dim %exp, %c0 : tensor<?x4xf32>
  %m = arith.subi %n, %c1 : index
  %front = tensor.extract_slice %exp[0, 0] [%m, 4] [1, 1] : tensor<?x4xf32> to tensor<?x4xf32>
  %back = tensor.extract_slice %exp[1, 0] [%m, 4] [1, 1] : tensor<?x4xf32> to tensor<?x4xf32>
  %e = tensor.empty(%m) : tensor<?x4xf32>
  %steps = linalg.sub ins(%back, %front : tensor<?x4xf32>, tensor<?x4xf32>) outs(%e : tensor<?x4xf32>) -> tensor<?x4xf32>
  %last = tensor.extract_slice %exp[%m, 0] [1, 4] [1, 1] : tensor<?x4xf32> to tensor<4xf32>
  %column = tensor.extract_slice %exp[0, 3] [%n, 1] [1, 1] : tensor<?x4xf32> to tensor<?xf32>
  %mixed = tensor.insert_slice %column into %x[0, 1] [%n, 1] [1, 1] : tensor<?xf32> into tensor<?x4xf32>
  return %steps, %last, %mixed : tensor<?x4xf32>, tensor<4xf32>, tensor<?x4xf32>
}

func.func @part(%x: tensor<?xf32> {sym.shape = ["n"]}) -> tensor<?xf32>
    attributes {sym.dims = {n = {min = 2, max = 8, opt = [4]}}} {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %half = affine.apply affine_map<()[s] -> (s floordiv 2)>()[%n]
  %even = tensor.extract_slice %x[0] [%half] [2] : tensor<?xf32> to tensor<?xf32>
  %exp = linalg.exp ins(%even : tensor<?xf32>) outs(%even : tensor<?xf32>) -> tensor<?xf32>
  %y = tensor.insert_slice %exp into %x[0] [%half] [1] : tensor<?xf32> into tensor<?xf32>
  %r = linalg.tanh ins(%y : tensor<?xf32>) outs(%y : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}
