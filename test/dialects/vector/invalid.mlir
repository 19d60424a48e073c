// RUN: pyqopt %s --split-input-file --verify-diagnostics

func.func @f(%m: memref<6x8xf32>, %i: index, %p: f32, %v: vector<2x4xf32>) {
  // expected-error@+1 {{requires 2 indices}}
  %0 = vector.transfer_read %m[%i], %p : memref<6x8xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%m: memref<6x8xf32>, %i: index, %p: f32, %v: vector<2x4xf32>) {
  // expected-error@+1 {{expected a custom permutation_map}}
  %0 = vector.transfer_read %m[%i, %i], %p : memref<6x8xf32>, vector<2x2x2xf32>
  return
}

// -----

func.func @f(%m: memref<6x8xf32>, %i: index, %p: f32, %v: vector<2x4xf32>) {
  // expected-error@+1 {{should not have broadcast dimensions}}
  vector.transfer_write %v, %m[%i, %i] {permutation_map = affine_map<(i, j) -> (0, j)>} : vector<2x4xf32>, memref<6x8xf32>
  return
}

// -----

func.func @f(%m: memref<6x8xf32>, %i: index, %p: f32, %v: vector<2x4xf32>) {
  // expected-error@+1 {{dimension mismatch (2 vs. 3)}}
  %0 = vector.broadcast %v : vector<2x4xf32> to vector<3x4xf32>
  return
}

// -----

func.func @f(%m: memref<6x8xf32>, %i: index, %p: f32, %v: vector<2x4xf32>) {
  // expected-error@+1 {{expected position attribute #2}}
  %0 = vector.extract %v[0, 4] : f32 from vector<2x4xf32>
  return
}

// -----

func.func @f(%m: memref<6x8xf32>, %i: index, %p: f32, %v: vector<2x4xf32>) {
  // expected-error@+1 {{different number of elements}}
  %0 = vector.shape_cast %v : vector<2x4xf32> to vector<9xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32, strided<[2]>>, %i: index) {
  // expected-error@+1 {{must have unit stride}}
  %0 = vector.load %m[%i] : memref<8xf32, strided<[2]>>, vector<4xf32>
  return
}
