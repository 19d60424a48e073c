// RUN: pyqopt %s --gpu-bufferize-pipeline --split-input-file --verify-diagnostics

func.func @updates_argument(%in: tensor<4xf32>, %x: f32, %i: index) -> tensor<4xf32> {
  // expected-error @+2 {{'tensor.insert' op needs a new buffer of type 'memref<4xf32>', which has no GPU memory space}}
  // expected-error @+1 {{failed to bufferize op}}
  %new = tensor.insert %x into %in[%i] : tensor<4xf32>
  return %new : tensor<4xf32>
}

// -----

func.func @joins(%in: tensor<4xf32>) -> tensor<8xf32> {
  // expected-error @+2 {{'tensor.concat' op needs a new buffer of type 'memref<8xf32>'}}
  // expected-error @+1 {{failed to bufferize op}}
  %both = tensor.concat dim(0) %in, %in : (tensor<4xf32>, tensor<4xf32>) -> tensor<8xf32>
  return %both : tensor<8xf32>
}
