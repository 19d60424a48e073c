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

// -----

func.func @f(%a: vector<4xf32>, %s: f32, %m: vector<4xi1>, %k: vector<2xi1>) {
  // expected-error@+1 {{expects a 'vector<4xi1>' mask}}
  %0 = vector.mask %k { vector.reduction <add>, %a : vector<4xf32> into f32 } : vector<2xi1> -> f32
  return
}

// -----

func.func @f(%a: vector<4xf32>, %s: f32, %m: vector<4xi1>, %k: vector<2xi1>) {
  // expected-error@+1 {{expects a MaskableOpInterface}}
  %0 = vector.mask %m { arith.addf %a, %a : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  return
}

// -----

func.func @f(%a: vector<4xf32>, %s: f32, %m: vector<4xi1>, %k: vector<2xi1>) {
  // expected-error@+1 {{doesn't expect a passthru}}
  %0 = vector.mask %m, %s { vector.reduction <add>, %a : vector<4xf32> into f32 } : vector<4xi1> -> f32
  return
}

// -----

func.func @f(%a: vector<4xf32>, %s: f32, %m: vector<4xi1>, %k: vector<2xi1>) {
  // expected-error@+1 {{expected an indexing map for each}}
  %0 = vector.mask %m { vector.contract {indexing_maps = [], iterator_types = []} %a, %a, %s : vector<4xf32>, vector<4xf32> into f32 } : vector<4xi1> -> f32
  return
}

// -----

func.func @f(%a: vector<4xf32>, %s: f32, %m: vector<4xi1>, %k: vector<2xi1>) {
  // expected-error@+1 {{mask index #2 out of range}}
  %0 = vector.shuffle %a, %a [0, 8] : vector<4xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%a: vector<4xf32>, %s: f32, %m: vector<4xi1>, %k: vector<2xi1>) {
  // expected-error@+1 {{sum(offsets, sizes) dimension 0 to be confined to [1, 5)}}
  %0 = vector.extract_strided_slice %a {offsets = [3], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>
  return
}

// -----

func.func @f(%a: vector<4xf32>, %s: f32, %m: vector<4xi1>, %k: vector<2xi1>) {
  // expected-error@+1 {{bitwidth of the minor 1-D vectors must be equal}}
  %0 = vector.bitcast %a : vector<4xf32> to vector<4xf16>
  return
}

// -----

func.func @f(%a: vector<4xf32>, %s: f32, %m: vector<4xi1>, %k: vector<2xi1>) {
  // expected-error@+1 {{unregistered operation 'vector.shufle'}}
  "vector.shufle"() : () -> ()
  return
}
