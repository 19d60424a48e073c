#half = affine_map<()[s] -> (s floordiv 2)>
func.func @main(%x: tensor<1x?x?x2xf32> {sym.shape = ["_", "h", "w", "_"]},
                %f1: tensor<3x3x2x3xf32>, %f2: tensor<3x3x3x3xf32>) -> tensor<1x?x?x3xf32>
    attributes {sym.dims = {h = {min = 4, max = 16, opt = [8]}, w = {min = 4, max = 16, opt = [8]}}} {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0.0 : f32
  %ninf = arith.constant 0xFF800000 : f32
  %h = tensor.dim %x, %c1 : tensor<1x?x?x2xf32>
  %w = tensor.dim %x, %c2 : tensor<1x?x?x2xf32>
  %e = tensor.empty(%h, %w) : tensor<1x?x?x3xf32>
  %z = linalg.fill ins(%zero : f32) outs(%e : tensor<1x?x?x3xf32>) -> tensor<1x?x?x3xf32>
  %p1 = tensor.pad %x low[0, 1, 1, 0] high[0, 1, 1, 0] {
  ^bb0(%i0: index, %i1: index, %i2: index, %i3: index):
    tensor.yield %zero : f32
  } : tensor<1x?x?x2xf32> to tensor<1x?x?x2xf32>
  %conv1 = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%p1, %f1 : tensor<1x?x?x2xf32>, tensor<3x3x2x3xf32>) outs(%z : tensor<1x?x?x3xf32>) -> tensor<1x?x?x3xf32>
  %p2 = tensor.pad %conv1 low[0, 1, 1, 0] high[0, 1, 1, 0] {
  ^bb0(%i0: index, %i1: index, %i2: index, %i3: index):
    tensor.yield %zero : f32
  } : tensor<1x?x?x3xf32> to tensor<1x?x?x3xf32>
  %conv2 = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%p2, %f2 : tensor<1x?x?x3xf32>, tensor<3x3x3x3xf32>) outs(%z : tensor<1x?x?x3xf32>) -> tensor<1x?x?x3xf32>
  %oh = affine.apply #half()[%h]
  %ow = affine.apply #half()[%w]
  %eo = tensor.empty(%oh, %ow) : tensor<1x?x?x3xf32>
  %lo = linalg.fill ins(%ninf : f32) outs(%eo : tensor<1x?x?x3xf32>) -> tensor<1x?x?x3xf32>
  %win = tensor.empty() : tensor<2x2xf32>
  %r = linalg.pooling_nhwc_max {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>}
      ins(%conv2, %win : tensor<1x?x?x3xf32>, tensor<2x2xf32>) outs(%lo : tensor<1x?x?x3xf32>) -> tensor<1x?x?x3xf32>
  return %r : tensor<1x?x?x3xf32>
}
