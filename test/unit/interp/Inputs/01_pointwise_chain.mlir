#id = affine_map<(i, j) -> (i, j)>
func.func @main(%x: tensor<?x8xf32> {sym.shape = ["n", "_"]}, %y: tensor<?x8xf32>) -> tensor<?x8xf32>
    attributes {sym.dims = {n = {min = 1, max = 16, opt = [4, 8]}}} {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %y, %c0 : tensor<?x8xf32>
  %e = tensor.empty(%n) : tensor<?x8xf32>
  %sum = linalg.generic {indexing_maps = [#id, #id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%x, %y : tensor<?x8xf32>, tensor<?x8xf32>) outs(%e : tensor<?x8xf32>) {
  ^bb0(%u: f32, %w: f32, %o: f32):
    %val = arith.addf %u, %w : f32
    linalg.yield %val : f32
  } -> tensor<?x8xf32>
  %exp = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%sum : tensor<?x8xf32>) outs(%e : tensor<?x8xf32>) {
  ^bb0(%u: f32, %o: f32):
    %val = math.exp %u : f32
    linalg.yield %val : f32
  } -> tensor<?x8xf32>
  %n2 = tensor.dim %exp, %c0 : tensor<?x8xf32>
  %e2 = tensor.empty(%n2) : tensor<?x8xf32>
  %r = linalg.generic {indexing_maps = [#id, #id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%exp, %x : tensor<?x8xf32>, tensor<?x8xf32>) outs(%e2 : tensor<?x8xf32>) {
  ^bb0(%u: f32, %w: f32, %o: f32):
    %val = arith.mulf %u, %w : f32
    linalg.yield %val : f32
  } -> tensor<?x8xf32>
  return %r : tensor<?x8xf32>
}
