// RUN: pyqopt %s --split-input-file --verify-diagnostics

func.func @load(%m: memref<8xf32>) {
  // expected-error @+1 {{buffer and tensor shapes must be compatible}}
  %0 = iree_codegen.load_from_buffer %m : memref<8xf32> -> tensor<4xf32>
  return
}

// -----

func.func @barrier(%t: tensor<8xf32>) {
  // expected-error @+1 {{expected its region to take (tensor<8xf32>), but got ()}}
  %0 = iree_gpu.barrier_region ins(%t : tensor<8xf32>) {
    iree_gpu.yield %t : tensor<8xf32>
  } : tensor<8xf32>
  return
}

// -----

#all = affine_map<(i) -> (i)>
func.func @tiles(%a: vector<2x4xf16>, %c: vector<3x4xf32>) {
  // expected-error @+1 {{shape does not match iteration bounds}}
  %0 = iree_codegen.inner_tiled ins(%a, %a) outs(%c) <indexing_maps = [#all, #all, #all], iterator_types = [#linalg.iterator_type<parallel>], kind = #iree_gpu.mma_layout<MFMA_F32_16x16x16_F16>, semantics = #iree_gpu.mma_semantics<distributed = true, opaque = true>> : vector<2x4xf16>, vector<2x4xf16> into vector<3x4xf32>
  return
}

// -----

func.func @mfma(%x: f32, %c: vector<2xf32>) {
  // expected-error @+1 {{expected 4 result values for this operation but got 2}}
  %0 = amdgpu.mfma 16x16x4 %x * %x + %c : f32, f32, vector<2xf32>
  return
}

// -----

func.func @cast(%m: memref<8xf32>) {
  // expected-error @+1 {{expected result type to be 'memref<8xf32, #amdgpu.address_space<fat_raw_buffer>>'}}
  %0 = amdgpu.fat_raw_buffer_cast %m : memref<8xf32> to memref<8xf32>
  return
}

// -----

func.func @dpp(%x: f32) {
  // expected-error @+1 {{'row_shl' needs a value between 1 and 15}}
  %0 = amdgpu.dpp %x %x row_shl(16 : i32) : f32
  return
}

// -----

func.func @cluster(%x: f32) {
  // expected-error @+1 {{cluster size 3 is not a power of two}}
  %0 = gpu.subgroup_reduce add %x cluster(size = 3) : (f32) -> f32
  return
}

// -----

func.func @gather(%t: tensor<8x4xf32>, %i: tensor<5xi32>) {
  // expected-error @+1 {{expected a row of indices for each slice of 'tensor<8x4xf32>'}}
  %0 = iree_linalg_ext.gather dimension_map = [0] ins(%t, %i : tensor<8x4xf32>, tensor<5xi32>) outs(%t : tensor<8x4xf32>) -> tensor<8x4xf32>
  return
}

// -----

func.func @map_store(%t: tensor<8xf32>) {
  // expected-error @+1 {{expected its region to yield (index, i1), but got (index)}}
  %0 = iree_linalg_ext.map_store %t into %t {
  ^bb0(%i: index):
    iree_linalg_ext.yield %i : index
  } : tensor<8xf32> into tensor<8xf32> -> tensor<8xf32>
  return
}

// -----

func.func @pack(%x: memref<8xi32>, %tiles: memref<3x4xi32>) {
  // expected-error @+1 {{for the packed domain value, got 'memref<3x4xi32>'}}
  linalg.pack %x inner_dims_pos = [0] inner_tiles = [4] into %tiles : memref<8xi32> -> memref<3x4xi32>
  return
}
