#id = affine_map<(i, j) -> (i, j)>
func.func @main(%a: tensor<?x4xf32> {sym.shape = ["m", "_"]}, %b: tensor<4x?xf32> {sym.shape = ["_", "n"]}) -> tensor<?x?xf32>
    attributes {sym.dims = {m = {min = 1, max = 16, opt = [4, 8]}, n = {min = 1, max = 16, opt = [2, 4, 8]}}} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %m = tensor.dim %a, %c0 : tensor<?x4xf32>
  %n = tensor.dim %b, %c1 : tensor<4x?xf32>
  %ea = tensor.empty(%m) : tensor<?x4xf32>
  %exp = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%a : tensor<?x4xf32>) outs(%ea : tensor<?x4xf32>) {
  ^bb0(%u: f32, %o: f32):
    %val = math.exp %u : f32
    linalg.yield %val : f32
  } -> tensor<?x4xf32>
  %eb = tensor.empty(%n) : tensor<4x?xf32>
  %tanh = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%b : tensor<4x?xf32>) outs(%eb : tensor<4x?xf32>) {
  ^bb0(%u: f32, %o: f32):
    %val = math.tanh %u : f32
    linalg.yield %val : f32
  } -> tensor<4x?xf32>
  %e = tensor.empty(%m, %n) : tensor<?x?xf32>
  %z = linalg.fill ins(%zero : f32) outs(%e : tensor<?x?xf32>) -> tensor<?x?xf32>
  %r = linalg.matmul ins(%exp, %tanh : tensor<?x4xf32>, tensor<4x?xf32>) outs(%z : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}
