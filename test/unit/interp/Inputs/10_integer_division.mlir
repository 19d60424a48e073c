#v = affine_map<(i) -> (i)>
func.func @main(%a: tensor<?xi32> {sym.shape = ["n"]}, %b: tensor<?xi32> {sym.shape = ["n"]}) -> tensor<?xi32>
    attributes {sym.dims = {n = {min = 1, max = 16, opt = [8]}}} {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %three = arith.constant 3 : i32
  %n = tensor.dim %a, %c0 : tensor<?xi32>
  %e = tensor.empty(%n) : tensor<?xi32>
  %r = linalg.generic {indexing_maps = [#v, #v, #v], iterator_types = ["parallel"]}
      ins(%a, %b : tensor<?xi32>, tensor<?xi32>) outs(%e : tensor<?xi32>) {
  ^bb0(%x: i32, %y: i32, %o: i32):
    %q = arith.divsi %x, %y : i32
    %y1 = arith.subi %y, %one : i32
    %m = arith.remsi %x, %y1 : i32
    %s = arith.addi %q, %m : i32
    %t = arith.divsi %s, %three : i32
    linalg.yield %t : i32
  } -> tensor<?xi32>
  return %r : tensor<?xi32>
}
