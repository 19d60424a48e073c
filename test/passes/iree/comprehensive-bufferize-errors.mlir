// RUN: pyqopt %s --iree-codegen-iree-comprehensive-bufferize --split-input-file --verify-diagnostics

!in = !flow.dispatch.tensor<readonly:tensor<4xf32>>
func.func @binding_as_argument(%in: !in) -> tensor<4xf32> {
  // expected-error @+2 {{can be bufferized only on a 'hal.interface.binding.subspan'}}
  // expected-error @+1 {{failed to bufferize op}}
  %0 = flow.dispatch.tensor.load %in, offsets = [0], sizes = [4], strides = [1] : !in -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

!in = !flow.dispatch.tensor<readonly:tensor<4xf32>>
func.func @wrong_sizes() -> tensor<3xf32> {
  %in = hal.interface.binding.subspan set(0) binding(0) type(storage_buffer) : !in
  // expected-error @+2 {{has sizes that do not fit 'tensor<3xf32>'}}
  // expected-error @+1 {{failed to bufferize op}}
  %0 = flow.dispatch.tensor.load %in, offsets = [0], sizes = [2], strides = [1] : !in -> tensor<3xf32>
  return %0 : tensor<3xf32>
}
