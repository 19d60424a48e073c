// RUN: pyqopt %s --split-input-file --verify-diagnostics

func.func @f(%x: tensor<4xf32>) {
  // expected-error @+1 {{slice along dimension 0 runs out-of-bounds: 5 >= 4}}
  %s = tensor.extract_slice %x[1] [3] [2] : tensor<4xf32> to tensor<3xf32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>, %v: f32) {
  // expected-error @+1 {{does not match the inferred type 'tensor<6xf32>'}}
  %p = tensor.pad %x low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %v : f32
  } : tensor<4xf32> to tensor<7xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{to be valid and contiguous}}
  %c = tensor.collapse_shape %x [[1, 0]] : tensor<2x3xf32> into tensor<6xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{reassociation indices must not be empty}}
  %c = tensor.collapse_shape %x [[], [0, 1]] : tensor<2x3xf32> into tensor<1x6xf32>
  return
}

// -----

func.func @f(%x: tensor<2xf32>) {
  // expected-error @+1 {{concatenation dim must be less than the tensor rank}}
  %c = tensor.concat dim(-1) %x : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%x: tensor<2xf32>) {
  // expected-error @+1 {{expected InParallelOpInterface parent}}
  tensor.parallel_insert_slice %x into %x[0] [2] [1] : tensor<2xf32> into tensor<2xf32>
  return
}
