#id = affine_map<(i, j) -> (i, j)>
func.func @main(%x: tensor<?x4xf32> {sym.shape = ["b", "_"]}) -> tensor<?x2xf32>
    attributes {sym.dims = {b = {min = 1, max = 32, opt = [8]}}} {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %w1 = arith.constant dense<[[0.5, -1.0, 0.25], [1.5, 0.75, -0.5], [-0.25, 2.0, 1.0], [1.0, -0.75, 0.5]]> : tensor<4x3xf32>
  %b1 = arith.constant dense<[0.125, -0.5, 1.0]> : tensor<3xf32>
  %w2 = arith.constant dense<[[1.0, -2.0], [0.5, 0.25], [-1.5, 0.75]]> : tensor<3x2xf32>
  %b = tensor.dim %x, %c0 : tensor<?x4xf32>
  %e1 = tensor.empty(%b) : tensor<?x3xf32>
  %bias = linalg.broadcast ins(%b1 : tensor<3xf32>) outs(%e1 : tensor<?x3xf32>) dimensions = [0]
  %h = linalg.matmul ins(%x, %w1 : tensor<?x4xf32>, tensor<4x3xf32>) outs(%bias : tensor<?x3xf32>) -> tensor<?x3xf32>
  %act = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%h : tensor<?x3xf32>) outs(%e1 : tensor<?x3xf32>) {
  ^bb0(%v: f32, %o: f32):
    %m = arith.maximumf %v, %zero : f32
    linalg.yield %m : f32
  } -> tensor<?x3xf32>
  %e2 = tensor.empty(%b) : tensor<?x2xf32>
  %z = linalg.fill ins(%zero : f32) outs(%e2 : tensor<?x2xf32>) -> tensor<?x2xf32>
  %r = linalg.matmul ins(%act, %w2 : tensor<?x3xf32>, tensor<3x2xf32>) outs(%z : tensor<?x2xf32>) -> tensor<?x2xf32>
  return %r : tensor<?x2xf32>
}
