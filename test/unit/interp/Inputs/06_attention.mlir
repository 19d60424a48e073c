#id = affine_map<(i, j) -> (i, j)>
func.func @main(%q: tensor<?x16xf32> {sym.shape = ["s", "_"]}, %k: tensor<?x16xf32> {sym.shape = ["s", "_"]},
                %v: tensor<?x16xf32>) -> tensor<?x16xf32>
    attributes {sym.dims = {s = {min = 2, max = 64, opt = [8, 32]}}} {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %scale = arith.constant 0.25 : f32
  %sq = tensor.dim %q, %c0 : tensor<?x16xf32>
  %sk = tensor.dim %k, %c0 : tensor<?x16xf32>
  %ekt = tensor.empty(%sk) : tensor<16x?xf32>
  %kt = linalg.transpose ins(%k : tensor<?x16xf32>) outs(%ekt : tensor<16x?xf32>) permutation = [1, 0]
  %es = tensor.empty(%sq, %sk) : tensor<?x?xf32>
  %zs = linalg.fill ins(%zero : f32) outs(%es : tensor<?x?xf32>) -> tensor<?x?xf32>
  %scores = linalg.matmul ins(%q, %kt : tensor<?x16xf32>, tensor<16x?xf32>) outs(%zs : tensor<?x?xf32>) -> tensor<?x?xf32>
  %scaled = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%scores : tensor<?x?xf32>) outs(%es : tensor<?x?xf32>) {
  ^bb0(%a: f32, %o: f32):
    %m = arith.mulf %a, %scale : f32
    linalg.yield %m : f32
  } -> tensor<?x?xf32>
  %p = linalg.softmax dimension(1) ins(%scaled : tensor<?x?xf32>) outs(%es : tensor<?x?xf32>) -> tensor<?x?xf32>
  %eo = tensor.empty(%sq) : tensor<?x16xf32>
  %zo = linalg.fill ins(%zero : f32) outs(%eo : tensor<?x16xf32>) -> tensor<?x16xf32>
  %r = linalg.matmul ins(%p, %v : tensor<?x?xf32>, tensor<?x16xf32>) outs(%zo : tensor<?x16xf32>) -> tensor<?x16xf32>
  return %r : tensor<?x16xf32>
}
