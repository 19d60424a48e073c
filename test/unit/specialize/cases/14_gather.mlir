// Both read row id - 2 of a table, so a tail of 0 would be out of bounds. Use 2 <= id < 2 + m.
// Targets: m = 2, 6; n = 1, 4, 8.
//
// @main: tensor.extract in a body. It is guarded in the four clones that pad n.
// EXPECT @main: dispatches=1 clones=6 masks=0 guards=4
// SIZES @main: (m, n) = (2, 1), (2, 3), (3, 1), (5, 4), (6, 5), (4, 8)
// FALLBACK @main: (m, n) = (1, 2), (7, 2), (3, 0), (3, 9)
//
// @rows: tensor.gather. Its computed indices are masked with 0 in the same four.
// EXPECT @rows: dispatches=1 clones=6 masks=4 guards=0
// SIZES @rows: (m, n) = (2, 1), (2, 3), (3, 1), (5, 4), (6, 5), (4, 8)
// FALLBACK @rows: (m, n) = (1, 2), (7, 2), (3, 9)
func.func @main(%table: tensor<?x3xf32> {sym.shape = ["m", "_"]}, %ids: tensor<?xi32> {sym.shape = ["n"]}) -> tensor<?x3xf32>
    attributes {sym.dims = {m = {min = 2, max = 6}, n = {min = 1, max = 8, opt = [4]}}} {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %n = tensor.dim %ids, %c0 : tensor<?xi32>
  %e = tensor.empty(%n) : tensor<?x3xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%ids : tensor<?xi32>) outs(%e : tensor<?x3xf32>) {
  ^bb0(%id: i32, %o: f32):
    %wide = arith.index_cast %id : i32 to index
    %row = arith.subi %wide, %c2 : index
    %j = linalg.index 1 : index
    %v = tensor.extract %table[%row, %j] : tensor<?x3xf32>
    linalg.yield %v : f32
  } -> tensor<?x3xf32>
  return %r : tensor<?x3xf32>
}

func.func @rows(%table: tensor<?x3xf32> {sym.shape = ["m", "_"]}, %ids: tensor<?x1xi32> {sym.shape = ["n", "_"]}) -> tensor<?x3xf32>
    attributes {sym.dims = {m = {min = 2, max = 6}, n = {min = 1, max = 8, opt = [4]}}} {
  %two = arith.constant 2 : i32
  %rows = linalg.map ins(%ids : tensor<?x1xi32>) outs(%ids : tensor<?x1xi32>) (%id: i32, %o: i32) {
    %row = arith.subi %id, %two : i32
    linalg.yield %row : i32
  }
  %r = tensor.gather %table[%rows] gather_dims([0]) : (tensor<?x3xf32>, tensor<?x1xi32>) -> tensor<?x3xf32>
  return %r : tensor<?x3xf32>
}
