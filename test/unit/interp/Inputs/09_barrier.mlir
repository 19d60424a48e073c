#v = affine_map<(i) -> (i)>
func.func @main(%x: tensor<?xf32> {sym.shape = ["n"]}) -> tensor<?xf32>
    attributes {sym.dims = {n = {min = 1, max = 8, opt = [4]}}} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %e = tensor.empty(%n) : tensor<?xf32>
  %exp = linalg.generic {indexing_maps = [#v, #v], iterator_types = ["parallel"]}
      ins(%x : tensor<?xf32>) outs(%e : tensor<?xf32>) {
  ^bb0(%u: f32, %o: f32):
    %val = math.exp %u : f32
    linalg.yield %val : f32
  } -> tensor<?xf32>
  %scan:2 = scf.for %i = %c0 to %n step %c1 iter_args(%t = %e, %acc = %zero) -> (tensor<?xf32>, f32) {
    %v = tensor.extract %exp[%i] : tensor<?xf32>
    %s = arith.addf %acc, %v : f32
    %u = tensor.insert %s into %t[%i] : tensor<?xf32>
    scf.yield %u, %s : tensor<?xf32>, f32
  }
  %r = linalg.generic {indexing_maps = [#v, #v, #v], iterator_types = ["parallel"]}
      ins(%exp, %scan#0 : tensor<?xf32>, tensor<?xf32>) outs(%e : tensor<?xf32>) {
  ^bb0(%u: f32, %w: f32, %o: f32):
    %val = arith.divf %u, %w : f32
    linalg.yield %val : f32
  } -> tensor<?xf32>
  return %r : tensor<?xf32>
}

func.func @counted(%x: tensor<?xf32> {sym.shape = ["n"]}) -> tensor<?xf32>
    attributes {sym.dims = {k = {min = 1, max = 8}, n = {min = 1, max = 8, opt = [4]}}} {
  %zero = arith.constant 0.0 : f32
  %init = arith.constant dense<0> : tensor<i32>
  %count = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]}
      ins(%x : tensor<?xf32>) outs(%init : tensor<i32>) {
  ^bb0(%v: f32, %acc: i32):
    %neg = arith.cmpf olt, %v, %zero : f32
    %one = arith.extui %neg : i1 to i32
    %s = arith.addi %acc, %one : i32
    linalg.yield %s : i32
  } -> tensor<i32>
  %ki = tensor.extract %count[] : tensor<i32>
  %k = arith.index_cast %ki : i32 to index
  %head = tensor.extract_slice %x[0] [%k] [1] {sym.shape = ["k"]} : tensor<?xf32> to tensor<?xf32>
  %e = tensor.empty(%k) : tensor<?xf32>
  %r = linalg.generic {indexing_maps = [#v, #v], iterator_types = ["parallel"]}
      ins(%head : tensor<?xf32>) outs(%e : tensor<?xf32>) {
  ^bb0(%u: f32, %o: f32):
    %val = math.exp %u : f32
    linalg.yield %val : f32
  } -> tensor<?xf32>
  return %r : tensor<?xf32>
}
