// RUN: pyqopt %s --split-input-file --verify-diagnostics

func.func @load(%in: !flow.dispatch.tensor<readonly:tensor<4xf32>>) {
  // expected-error @+1 {{has elements of type 'f64', but its binding holds 'f32'}}
  %0 = flow.dispatch.tensor.load %in, offsets = [0], sizes = [4], strides = [1] : !flow.dispatch.tensor<readonly:tensor<4xf32>> -> tensor<4xf64>
  return
}

// -----

func.func @store(%t: tensor<4xi32>, %out: !iree_tensor_ext.dispatch.tensor<writeonly:tensor<4xf32>>) {
  // expected-error @+1 {{has elements of type 'i32', but its binding holds 'f32'}}
  iree_tensor_ext.dispatch.tensor.store %t, %out, offsets = [0], sizes = [4], strides = [1] : tensor<4xi32> -> !iree_tensor_ext.dispatch.tensor<writeonly:tensor<4xf32>>
  return
}
