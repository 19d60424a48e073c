// RUN: pyqopt %s --one-shot-bufferize="bufferize-function-boundaries explain" --verify-diagnostics

func.func @conflict(%t: tensor<4xf32>, %i: index, %f: f32) -> (tensor<4xf32>, f32) {
  // expected-remark @below {{allocates 16 bytes because operand #1 of 'tensor.insert' cannot stay in place: a write would destroy contents that are read later}}
  // expected-remark @below {{copies 16 bytes because operand #1 of 'tensor.insert'}}
  // expected-note @below {{the write, through operand #1 of 'tensor.insert'}}
  %r = tensor.insert %f into %t[%i] : tensor<4xf32>
  // expected-note @below {{the later read of %t, through operand #0 of 'tensor.extract'}}
  %v = tensor.extract %t[%i] : tensor<4xf32>
  return %r, %v : tensor<4xf32>, f32
}

func.func @new_and_inserted(%t: tensor<?x8xf32>, %n: index, %f: f32) -> tensor<?x8xf32> {
  // expected-remark @below {{allocates ? x 32 bytes because 'tensor.splat' makes a new tensor}}
  %s = tensor.splat %f[%n] : tensor<?x8xf32>
  // expected-remark @below {{copies ? x 32 bytes because the source of 'tensor.insert_slice' was not computed in its destination}}
  %r = tensor.insert_slice %s into %t[0, 0] [%n, 8] [1, 1] : tensor<?x8xf32> into tensor<?x8xf32>
  return %r : tensor<?x8xf32>
}

// A tile that is copied onto itself moves nothing, and gets no remark.
func.func @in_place(%t: tensor<8xf32>, %f: f32) -> tensor<8xf32> {
  %s = tensor.extract_slice %t[2] [2] [1] : tensor<8xf32> to tensor<2xf32>
  %w = linalg.fill ins(%f : f32) outs(%s : tensor<2xf32>) -> tensor<2xf32>
  %r = tensor.insert_slice %w into %t[2] [2] [1] : tensor<2xf32> into tensor<8xf32>
  return %r : tensor<8xf32>
}
