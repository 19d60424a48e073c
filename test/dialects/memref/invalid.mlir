// RUN: pyqopt %s --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error@+1 {{dimension operand count does not equal}}
  %0 = memref.alloc() : memref<?xf32>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{power of two}}
  %0 = memref.alloc() {alignment = 6} : memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<6x8xf32>, %i: index) {
  // expected-error@+1 {{incorrect number of indices for load, expected 2 but got 1}}
  %0 = memref.load %m[%i] : memref<6x8xf32>
  return
}

// -----

func.func @f(%m: memref<6x8xf32>, %i: index) {
  // expected-error@+1 {{are cast incompatible}}
  %0 = memref.cast %m : memref<6x8xf32> to memref<6x8xf32, affine_map<(i, j) -> (i * 9 + j)>>
  return
}

// -----

func.func @f(%m: memref<6x8xf32>, %i: index) {
  // expected-error@+1 {{mismatch of result layout}}
  %0 = memref.subview %m[0, 0] [6, 1] [1, 1] : memref<6x8xf32> to memref<6xf32>
  return
}

// -----

func.func @f(%m: memref<6x8xf32>, %i: index) {
  // expected-error@+1 {{slice along dimension 1 runs out-of-bounds: 8 >= 8}}
  %0 = memref.subview %m[0, 2] [6, 4] [1, 2] : memref<6x8xf32> to memref<6x4xf32, strided<[8, 2], offset: 2>>
  return
}

// -----

func.func @f(%m: memref<6x8xf32, strided<[9, 1]>>) {
  // expected-error@+1 {{collapsing non-contiguous dims}}
  %0 = memref.collapse_shape %m [[0, 1]] : memref<6x8xf32, strided<[9, 1]>> into memref<48xf32, strided<[1]>>
  return
}

// -----

func.func @f(%m: memref<6x8xf32>, %i: index) {
  // expected-error@+1 {{collapsed dim size (6) must equal reassociation group size (8)}}
  %0 = memref.expand_shape %m [[0, 1], [2]] output_shape [2, 4, 8] : memref<6x8xf32> into memref<2x4x8xf32>
  return
}

// -----

func.func @f(%m: memref<6x8xf32>, %i: index) {
  // expected-error@+1 {{is not equivalent to the canonical transposed input type}}
  %0 = memref.transpose %m (i, j) -> (j, i) : memref<6x8xf32> to memref<8x6xf32>
  return
}

// -----

func.func @f(%m: memref<6x8xf32>, %i: index) {
  // expected-error@+1 {{expected result type with offset = dynamic instead of 0}}
  %0 = memref.reinterpret_cast %m to offset: [%i], sizes: [2], strides: [1] : memref<6x8xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<6x8xf32>, %i: index) {
  // expected-error@+1 {{expected at least 8 operands}}
  "memref.dma_start"(%m, %i, %i, %m, %i, %i) : (memref<6x8xf32>, index, index, memref<6x8xf32>, index, index) -> ()
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{'missing' does not reference a valid global memref}}
  %0 = memref.get_global @missing : memref<2xf32>
  return
}
