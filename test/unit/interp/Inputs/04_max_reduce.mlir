func.func @main(%x: tensor<3x?xf32> {sym.shape = ["_", "n"]}) -> (tensor<3xf32>, tensor<3xf32>)
    attributes {sym.dims = {n = {min = 1, max = 16, opt = [4]}}} {
  %ninf = arith.constant 0xFF800000 : f32
  %pinf = arith.constant 0x7F800000 : f32
  %e = tensor.empty() : tensor<3xf32>
  %lo = linalg.fill ins(%ninf : f32) outs(%e : tensor<3xf32>) -> tensor<3xf32>
  %max = linalg.reduce ins(%x : tensor<3x?xf32>) outs(%lo : tensor<3xf32>) dimensions = [1]
    (%v: f32, %acc: f32) {
      %m = arith.maximumf %v, %acc : f32
      linalg.yield %m : f32
    }
  %hi = linalg.fill ins(%pinf : f32) outs(%e : tensor<3xf32>) -> tensor<3xf32>
  %min = linalg.reduce ins(%x : tensor<3x?xf32>) outs(%hi : tensor<3xf32>) dimensions = [1]
    (%v: f32, %acc: f32) {
      %m = arith.minimumf %v, %acc : f32
      linalg.yield %m : f32
    }
  return %max, %min : tensor<3xf32>, tensor<3xf32>
}
