// RUN: pyqopt %s --split-input-file --verify-diagnostics

func.func @counter_as_symbol() {
  affine.for %i = 0 to 4 {
    // expected-error @below {{dimensional operand cannot be used as a symbol}}
    %0 = affine.apply affine_map<()[s0] -> (s0 + 1)>()[%i]
  }
  return
}

// -----

func.func @loaded_subscript(%m: memref<4xindex>) {
  affine.for %i = 0 to 4 {
    %0 = affine.load %m[%i] : memref<4xindex>
    // expected-error @below {{operand cannot be used as a dimension id}}
    %1 = affine.load %m[%0] : memref<4xindex>
  }
  return
}

// -----

func.func @size_that_varies(%n: index) {
  %c0 = arith.constant 0 : index
  affine.for %i = 0 to 4 {
    %fixed = memref.alloc(%n) : memref<?xf32>
    %0 = memref.dim %fixed, %c0 : memref<?xf32>
    affine.for %j = 0 to %0 {}
    %growing = memref.alloc(%i) : memref<?xf32>
    %1 = memref.dim %growing, %c0 : memref<?xf32>
    // expected-error @below {{operand cannot be used as a symbol}}
    affine.for %j = 0 to %1 {}
  }
  return
}

// -----

func.func @subscript_count(%m: memref<4x4xf32>) {
  // expected-error @below {{affine map num results must equal memref rank}}
  %0 = affine.load %m[0] : memref<4x4xf32>
  return
}

// -----

func.func @no_step() {
  // expected-error @below {{expected step to be a positive integer}}
  affine.for %i = 0 to 4 step 0 {}
  return
}

// -----

func.func @short_basis(%a: index) {
  // expected-error @below {{should be passed a basis element for each index except possibly the first}}
  %0 = affine.linearize_index [%a, %a, %a] by (4) : index
  return
}

// -----

func.func @transfer_without_maps(%tag: memref<i32>, %n: index) {
  // expected-error @below {{requires an affine map attribute 'tag_map'}}
  "affine.dma_wait"(%tag, %n) : (memref<i32>, index) -> ()
  return
}
