// RUN: pyqopt %s --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error @+1 {{expected 1 dynamic sizes}}
  %t = bufferization.alloc_tensor() : tensor<?xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{requires the same shape}}
  %t = bufferization.to_tensor %m : memref<4xf32> to tensor<5xf32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{not supported as an op attribute}}
  %t = tensor.empty() {bufferization.writable = true} : tensor<4xf32>
  return
}
