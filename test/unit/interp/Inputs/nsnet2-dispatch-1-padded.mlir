#id = affine_map<(d0, d1) -> (d0, d1)>
func.func @main$async_dispatch_1_matmul_transpose_b_1x1200x400_f64(
    %x: tensor<1x400xf64>, %w: tensor<1200x400xf64>, %bias: tensor<1x1200xf64>,
    %out: tensor<1x1200xf64>) -> tensor<1x1200xf64>
    attributes {hal.executable.target = #hal.executable.target<"quidditch", "static", {compute_cores = 8 : i32}>} {
  %zero = arith.constant 0.0 : f64
  %undef = ub.poison : f64
  %empty = tensor.empty() : tensor<1x1200xf64>
  %acc = linalg.fill ins(%zero : f64) outs(%empty : tensor<1x1200xf64>) -> tensor<1x1200xf64>
  %w_padded = tensor.pad %w low[0, 0] high[32, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %undef : f64
  } : tensor<1200x400xf64> to tensor<1232x400xf64>
  %acc_padded = tensor.pad %acc low[0, 0] high[0, 32] {
  ^bb0(%i: index, %j: index):
    tensor.yield %undef : f64
  } : tensor<1x1200xf64> to tensor<1x1232xf64>
  %product_padded = linalg.matmul_transpose_b
      {lowering_config = #quidditch_snitch.lowering_config<l1_tiles = [0, 88, 50], l1_tiles_interchange = [2, 0, 1], dual_buffer = true>}
      ins(%x, %w_padded : tensor<1x400xf64>, tensor<1232x400xf64>)
      outs(%acc_padded : tensor<1x1232xf64>) -> tensor<1x1232xf64>
  %product = tensor.extract_slice %product_padded[0, 0] [1, 1200] [1, 1]
      : tensor<1x1232xf64> to tensor<1x1200xf64>
  %result = linalg.generic {indexing_maps = [#id, #id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%product, %bias : tensor<1x1200xf64>, tensor<1x1200xf64>) outs(%out : tensor<1x1200xf64>) {
  ^bb0(%v: f64, %b: f64, %unused: f64):
    %sum = arith.addf %v, %b : f64
    linalg.yield %sum : f64
  } -> tensor<1x1200xf64>
  return %result : tensor<1x1200xf64>
}
