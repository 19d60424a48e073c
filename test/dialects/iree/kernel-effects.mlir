// RUN: pyqopt %s --cse --canonicalize --loop-invariant-code-motion | FileCheck %s

// A load is reused until something writes its buffer, here through a view.
// CHECK-LABEL: @loads
// CHECK-NEXT: amdgpu.fat_raw_buffer_cast
// CHECK-NEXT: %[[FIRST:.*]] = iree_codegen.load_from_buffer
// CHECK-NEXT: iree_codegen.store_to_buffer
// CHECK-NEXT: %[[SECOND:.*]] = iree_codegen.load_from_buffer
// CHECK-NEXT: linalg.unpack
// CHECK-NEXT: %[[THIRD:.*]] = iree_codegen.load_from_buffer
// CHECK-NEXT: return %[[FIRST]], %[[FIRST]], %[[SECOND]], %[[THIRD]]
!t = tensor<8xf32>
func.func @loads(%m: memref<8xf32>, %t: !t, %tiles: memref<2x4xf32>) -> (!t, !t, !t, !t) {
  %view = amdgpu.fat_raw_buffer_cast %m : memref<8xf32> to memref<8xf32, #amdgpu.address_space<fat_raw_buffer>>
  %0 = iree_codegen.load_from_buffer %m : memref<8xf32> -> !t
  %1 = iree_codegen.load_from_buffer %m : memref<8xf32> -> !t
  iree_codegen.store_to_buffer %t, %view : !t into memref<8xf32, #amdgpu.address_space<fat_raw_buffer>>
  %2 = iree_codegen.load_from_buffer %m : memref<8xf32> -> !t
  linalg.unpack %tiles inner_dims_pos = [0] inner_tiles = [4] into %m : memref<2x4xf32> -> memref<8xf32>
  %3 = iree_codegen.load_from_buffer %m : memref<8xf32> -> !t
  return %0, %1, %2, %3 : !t, !t, !t, !t
}

// Fewer lanes may run in the loop than outside it, so the reduction there is another one.
// CHECK-LABEL: @lanes
// CHECK-NOT: gpu.shuffle
// CHECK: gpu.subgroup_reduce
// CHECK: scf.for
// CHECK-NEXT: gpu.subgroup_reduce
func.func @lanes(%x: f32, %i: i32, %from: index, %to: index, %by: index) -> f32 {
  %unused:2 = gpu.shuffle xor %x, %i, %i : f32
  %all = gpu.subgroup_reduce add %x : (f32) -> f32
  %r = scf.for %k = %from to %to step %by iter_args(%sum = %all) -> f32 {
    %some = gpu.subgroup_reduce add %x : (f32) -> f32
    %next = arith.addf %sum, %some : f32
    scf.yield %next : f32
  }
  return %r : f32
}

// CHECK-LABEL: @masked_gather
// CHECK-NEXT: vector.mask %{{.*}} { iree_vector_ext.transfer_gather
func.func @masked_gather(%m: memref<8xf32>, %i: index, %at: vector<4xindex>, %pad: f32, %mask: vector<4xi1>) -> vector<4xf32> {
  %0 = vector.mask %mask {
    iree_vector_ext.transfer_gather %m[%i] [%at : vector<4xindex>], %pad <indexing_maps = [affine_map<(d)[s] -> (s)>, affine_map<(d)[s] -> (d)>]> : memref<8xf32>, vector<4xf32>
  } : vector<4xi1> -> vector<4xf32>
  return %0 : vector<4xf32>
}

// The copy may land at any later time, so its buffer stays out of the arena.
// RUN: pyqopt %s --plan-memory=space=workgroup | FileCheck %s --check-prefix=PLAN
// PLAN-LABEL: @in_flight
// PLAN: %[[OWN:.*]] = memref.alloc() : memref<64xf32
// PLAN-NEXT: amdgpu.gather_to_lds async %{{.*}}, %[[OWN]][
!shared = memref<64xf32, #gpu.address_space<workgroup>>
func.func @in_flight(%m: memref<64xf32>, %i: index, %x: f32) -> f32 {
  %a = memref.alloc() : !shared
  amdgpu.gather_to_lds async %m[%i], %a[%i] : f32, memref<64xf32>, !shared
  gpu.barrier
  %b = memref.alloc() : !shared
  memref.store %x, %b[%i] : !shared
  gpu.barrier
  %y = memref.load %b[%i] : !shared
  return %y : f32
}
