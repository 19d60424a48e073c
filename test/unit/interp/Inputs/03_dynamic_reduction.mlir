#id = affine_map<(i, j) -> (i, j)>
func.func @main(%a: tensor<4x?xf32> {sym.shape = ["_", "k"]}, %b: tensor<?x3xf32>) -> tensor<4x3xf32>
    attributes {sym.dims = {k = {min = 2, max = 32, opt = [8, 16]}}} {
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %k = tensor.dim %a, %c1 : tensor<4x?xf32>
  %e = tensor.empty(%k) : tensor<4x?xf32>
  %log = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%a : tensor<4x?xf32>) outs(%e : tensor<4x?xf32>) {
  ^bb0(%u: f32, %o: f32):
    %val = math.log %u : f32
    linalg.yield %val : f32
  } -> tensor<4x?xf32>
  %e2 = tensor.empty() : tensor<4x3xf32>
  %z = linalg.fill ins(%zero : f32) outs(%e2 : tensor<4x3xf32>) -> tensor<4x3xf32>
  %r = linalg.matmul ins(%log, %b : tensor<4x?xf32>, tensor<?x3xf32>) outs(%z : tensor<4x3xf32>) -> tensor<4x3xf32>
  return %r : tensor<4x3xf32>
}
