#id = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
#v = affine_map<(i) -> (i)>
func.func @main(%x: tensor<4x?xf32> {sym.shape = ["_", "n"]}) -> (tensor<4xf32>, tensor<4xf32>)
    attributes {sym.dims = {n = {min = 1, max = 24, opt = [6, 12]}}} {
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %n = tensor.dim %x, %c1 : tensor<4x?xf32>
  %ni = arith.index_cast %n : index to i32
  %nf = arith.sitofp %ni : i32 to f32
  %e = tensor.empty() : tensor<4xf32>
  %z = linalg.fill ins(%zero : f32) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %sum = linalg.reduce ins(%x : tensor<4x?xf32>) outs(%z : tensor<4xf32>) dimensions = [1]
    (%a: f32, %acc: f32) {
      %s = arith.addf %a, %acc : f32
      linalg.yield %s : f32
    }
  %mean = linalg.generic {indexing_maps = [#v, #v], iterator_types = ["parallel"]}
      ins(%sum : tensor<4xf32>) outs(%e : tensor<4xf32>) {
  ^bb0(%a: f32, %o: f32):
    %d = arith.divf %a, %nf : f32
    linalg.yield %d : f32
  } -> tensor<4xf32>
  %e2 = tensor.empty(%n) : tensor<4x?xf32>
  %sq = linalg.generic {indexing_maps = [#id, #row, #id], iterator_types = ["parallel", "parallel"]}
      ins(%x, %mean : tensor<4x?xf32>, tensor<4xf32>) outs(%e2 : tensor<4x?xf32>) {
  ^bb0(%a: f32, %m: f32, %o: f32):
    %d = arith.subf %a, %m : f32
    %p = arith.mulf %d, %d : f32
    linalg.yield %p : f32
  } -> tensor<4x?xf32>
  %sum2 = linalg.reduce ins(%sq : tensor<4x?xf32>) outs(%z : tensor<4xf32>) dimensions = [1]
    (%a: f32, %acc: f32) {
      %s = arith.addf %a, %acc : f32
      linalg.yield %s : f32
    }
  %var = linalg.generic {indexing_maps = [#v, #v], iterator_types = ["parallel"]}
      ins(%sum2 : tensor<4xf32>) outs(%e : tensor<4xf32>) {
  ^bb0(%a: f32, %o: f32):
    %d = arith.divf %a, %nf : f32
    linalg.yield %d : f32
  } -> tensor<4xf32>
  return %mean, %var : tensor<4xf32>, tensor<4xf32>
}
