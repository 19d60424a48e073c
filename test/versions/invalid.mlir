// RUN: pyqopt %s --split-input-file --verify-diagnostics

// Where no version fits, the error is that of MLIR 22.
func.func @f() {
  // expected-error @+1 {{expected ':'}}
  %0 = memref.alloc() alignment 64 : memref<f32>
}

// -----

// expected-error @+1 {{expected '{' to begin a region}}
module @m <colour = 1> {}

// -----

func.func @f() {
  // expected-error @+1 {{custom op 'alignment' is unknown}}
  alignment = 4
}

// -----

// A fault after an upgraded op is reported in its own place.
func.func @f(%m: memref<4xf32>, %n: i32) {
  linalg.fill ins(%n : i32) outs(%m : memref<4xf32>)
  // expected-error @+1 {{incorrect number of indices for load}}
  %0 = memref.load %m[] : memref<4xf32>
  return
}

// -----

module @m <sym_visibility = "private"> {
  // expected-error @+1 {{custom op 'arith.nothing' is unknown}}
  arith.nothing
}

// -----

func.func @f(%f: f32) {
  // expected-error @+1 {{'vector.splat' op expected 1 operand, but found 2}}
  %0 = "vector.splat"(%f, %f) : (f32, f32) -> vector<4xf32>
  return
}

// -----

func.func @f(%t: tensor<?xf32>) {
  // expected-error @+1 {{requires attribute 'static_output_shape'}}
  %0 = tensor.expand_shape %t [[0, 1]] : tensor<?xf32> into tensor<?x?xf32>
  return
}
