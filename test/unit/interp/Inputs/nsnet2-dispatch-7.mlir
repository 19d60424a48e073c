#id = affine_map<(d0, d1) -> (d0, d1)>
func.func @main$async_dispatch_7_matmul_transpose_b_1x600x400_f64(
    %x: tensor<1x400xf64>, %w: tensor<600x400xf64>, %bias: tensor<1x600xf64>,
    %out: tensor<1x600xf64>) -> tensor<1x600xf64>
    attributes {hal.executable.target = #hal.executable.target<"quidditch", "static", {compute_cores = 8 : i32}>} {
  %zero = arith.constant 0.0 : f64
  %empty = tensor.empty() : tensor<1x600xf64>
  %acc = linalg.fill ins(%zero : f64) outs(%empty : tensor<1x600xf64>) -> tensor<1x600xf64>
  %product = linalg.matmul_transpose_b
      {lowering_config = #quidditch_snitch.lowering_config<l1_tiles = [0, 40, 100], l1_tiles_interchange = [2, 0, 1], dual_buffer = true>}
      ins(%x, %w : tensor<1x400xf64>, tensor<600x400xf64>)
      outs(%acc : tensor<1x600xf64>) -> tensor<1x600xf64>
  %result = linalg.generic {indexing_maps = [#id, #id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%product, %bias : tensor<1x600xf64>, tensor<1x600xf64>) outs(%out : tensor<1x600xf64>) {
  ^bb0(%v: f64, %b: f64, %unused: f64):
    %sum = arith.addf %v, %b : f64
    %positive = arith.cmpf ugt, %sum, %zero : f64
    %relu = arith.select %positive, %sum, %zero : f64
    linalg.yield %relu : f64
  } -> tensor<1x600xf64>
  return %result : tensor<1x600xf64>
}
