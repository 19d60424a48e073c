// RUN: pyqopt %s --iree-codegen-iree-comprehensive-bufferize --cse --canonicalize | FileCheck %s

#layout = #hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer>, #hal.pipeline.binding<uniform_buffer>]>
#workgroup = #gpu.address_space<workgroup>

// All threads write to the one workgroup buffer.
// CHECK-LABEL: @shared_tile
// CHECK: %[[TILE:.+]] = memref.alloc() : memref<4xf32, #gpu.address_space<workgroup>>
// CHECK-NEXT: scf.forall (%[[ID:.+]]) in (4)
// CHECK-NEXT: gpu.barrier memfence [#gpu.address_space<workgroup>]
// CHECK-NEXT: memref.store %{{.*}}, %[[TILE]][%[[ID]]]
// CHECK-NEXT: gpu.barrier memfence [#gpu.address_space<workgroup>]
// CHECK-NEXT: memref.load %[[TILE]][
func.func @shared_tile(%v: f32, %at: index, %out: memref<4xf32>) {
  %tile = bufferization.alloc_tensor() {memory_space = #workgroup} : tensor<4xf32>
  scf.forall (%id) in (4) {
    %filled = iree_gpu.barrier_region ins(%tile : tensor<4xf32>) {
    ^bb0(%shared: tensor<4xf32>):
      %mine = tensor.insert %v into %shared[%id] : tensor<4xf32>
      iree_gpu.yield %mine : tensor<4xf32>
    } : tensor<4xf32>
    %other = tensor.extract %filled[%at] : tensor<4xf32>
    memref.store %other, %out[%id] : memref<4xf32>
  } {mapping = [#gpu.thread<x>]}
  return
}

// CHECK-LABEL: @region_carried_by_a_loop
// CHECK: memref.alloc()
// CHECK-NOT: memref.alloc
// CHECK: return
func.func @region_carried_by_a_loop(%v: f32, %n: index, %step: index) -> f32 {
  %c0 = arith.constant 0 : index
  %start = tensor.splat %v : tensor<4xf32>
  %end = scf.for %i = %c0 to %n step %step iter_args(%carried = %start) -> tensor<4xf32> {
    %next:2 = iree_gpu.barrier_region ins(%carried, %i : tensor<4xf32>, index) {
    ^bb0(%shared: tensor<4xf32>, %at: index):
      %old = tensor.extract %shared[%c0] : tensor<4xf32>
      %new = tensor.insert %old into %shared[%at] : tensor<4xf32>
      iree_gpu.yield %new, %old : tensor<4xf32>, f32
    } : tensor<4xf32>, f32
    scf.yield %next#0 : tensor<4xf32>
  }
  %first = tensor.extract %end[%c0] : tensor<4xf32>
  return %first : f32
}

// CHECK-LABEL: @input_read_after_the_region
// CHECK: %[[OLD:.+]] = memref.alloc()
// CHECK: %[[NEW:.+]] = memref.alloc()
// CHECK: memref.store %{{.*}}, %[[NEW]][
// CHECK: memref.load %[[OLD]][
// CHECK: memref.load %[[NEW]][
func.func @input_read_after_the_region(%v: f32, %w: f32, %i: index, %j: index) -> (f32, f32) {
  %empty = tensor.empty() : tensor<4xf32>
  %old = tensor.insert %v into %empty[%j] : tensor<4xf32>
  %new = iree_gpu.barrier_region ins(%old : tensor<4xf32>) {
  ^bb0(%shared: tensor<4xf32>):
    %changed = tensor.insert %w into %shared[%i] : tensor<4xf32>
    iree_gpu.yield %changed : tensor<4xf32>
  } : tensor<4xf32>
  %a = tensor.extract %old[%i] : tensor<4xf32>
  %b = tensor.extract %new[%i] : tensor<4xf32>
  return %a, %b : f32, f32
}

// CHECK-LABEL: @hints
// CHECK: %[[BOUND:.+]] = hal.interface.binding.subspan
// CHECK: %[[STRIDE:.+]] = arith.index_cast %{{.*}} : index to i14
// CHECK: %[[FAT:.+]] = amdgpu.fat_raw_buffer_cast %[[BOUND]] cacheSwizzleStride(%[[STRIDE]]) resetOffset : {{.*}} to memref<4xf32, #amdgpu.address_space<fat_raw_buffer>>
// CHECK: gpu.barrier memfence [#gpu.address_space<global>]
// CHECK: %[[HINTED:.+]] = iree_codegen.swizzle_hint %[[FAT]][
// CHECK: memref.load %[[HINTED]][
func.func @hints(%i: index, %offset: index) -> f32 {
  %bound = hal.interface.binding.subspan layout(#layout) binding(0) offset(%offset) : !iree_tensor_ext.dispatch.tensor<readonly:tensor<4xf32>>
  %0 = iree_tensor_ext.dispatch.tensor.load %bound, offsets = [0], sizes = [4], strides = [1] : !iree_tensor_ext.dispatch.tensor<readonly:tensor<4xf32>> -> tensor<4xf32>
  %1 = iree_gpu.buffer_resource_cast %0 cacheSwizzleStride(%i) : tensor<4xf32>
  %2 = iree_codegen.fusion_barrier %1 : tensor<4xf32>
  %3 = iree_gpu.value_barrier %2 : tensor<4xf32>
  %4 = iree_vector_ext.to_layout %3 to layout(#iree_vector_ext.nested_layout<subgroup_tile = [1], batch_tile = [1], outer_tile = [1], thread_tile = [4], element_tile = [1], subgroup_strides = [0], thread_strides = [1]>) : tensor<4xf32>
  %5 = iree_codegen.swizzle_hint %4[#iree_codegen.rotate_rows<4, 2>] : tensor<4xf32>
  %6 = tensor.extract %5[%i] : tensor<4xf32>
  return %6 : f32
}

// CHECK-LABEL: @uniform_binding
// CHECK: memref<f32, #hal.descriptor_type<uniform_buffer>>
func.func @uniform_binding() -> f32 {
  %bound = hal.interface.binding.subspan layout(#layout) binding(1) : !iree_tensor_ext.dispatch.tensor<readonly:tensor<f32>>
  %0 = iree_tensor_ext.dispatch.tensor.load %bound, offsets = [], sizes = [], strides = [] : !iree_tensor_ext.dispatch.tensor<readonly:tensor<f32>> -> tensor<f32>
  %1 = tensor.extract %0[] : tensor<f32>
  return %1 : f32
}

// CHECK-LABEL: @microkernel
// CHECK-NOT: memref.alloc
// CHECK: %[[STATUS:.+]] = iree_codegen.ukernel.generic "scale" ins(%{{.*}} : memref<4xf32>) outs(%arg1 : memref<4xf32>) (%arg2 : index) -> i32
// CHECK-NEXT: return %[[STATUS]]
func.func @microkernel(%x: tensor<4xf32>, %out: memref<4xf32>, %n: index) -> i32 {
  %init = iree_codegen.load_from_buffer %out : memref<4xf32> -> tensor<4xf32>
  %y:2 = iree_codegen.ukernel.generic "scale" ins(%x : tensor<4xf32>) outs(%init : tensor<4xf32>) (%n : index) -> tensor<4xf32>, i32
  iree_codegen.store_to_buffer %y#0, %out : tensor<4xf32> into memref<4xf32>
  return %y#1 : i32
}

// The argument is read-only, and a scatter keeps the rest of its init.
// CHECK-LABEL: @scatter
// CHECK: %[[COPY:.+]] = memref.alloc() : memref<8xf32>
// CHECK: linalg.generic {{.*}} outs(%[[COPY]] :
// CHECK: iree_linalg_ext.scatter {{.*}} outs(%[[COPY]] : memref<8xf32>)
func.func @scatter(%values: tensor<2xf32>, %at: tensor<2xi32>, %init: tensor<8xf32>) -> tensor<8xf32> {
  %0 = iree_linalg_ext.scatter dimension_map = [0] unique_indices(true) ins(%values, %at : tensor<2xf32>, tensor<2xi32>) outs(%init : tensor<8xf32>) {
  ^bb0(%new: f32, %old: f32):
    iree_linalg_ext.yield %new : f32
  } -> tensor<8xf32>
  return %0 : tensor<8xf32>
}

// CHECK-LABEL: @inner_tiles
// CHECK: %[[SUM:.+]] = memref.alloc() : memref<4xf32>
// CHECK: %[[OLD:.+]] = vector.transfer_read %[[SUM]][
// CHECK: %[[NEW:.+]] = iree_codegen.inner_tiled ins({{.*}}) outs(%[[OLD]])
// CHECK: vector.transfer_write %[[NEW]], %[[SUM]][
func.func @inner_tiles(%a: tensor<4xf16>, %b: tensor<4xf16>, %c: tensor<4xf32>) -> tensor<4xf32> {
  %0 = iree_codegen.inner_tiled ins(%a, %b) outs(%c) <indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = [], kind = #iree_gpu.mma_layout<MFMA_F32_16x16x16_F16>, semantics = #iree_gpu.mma_semantics<distributed = true, opaque = false>> : tensor<4xf16>, tensor<4xf16> into tensor<4xf32>
  return %0 : tensor<4xf32>
}

// CHECK-LABEL: @direct_to_shared
// CHECK: %[[TILE:.+]] = memref.alloc() : memref<64xf32, #gpu.address_space<workgroup>>
// CHECK-NEXT: scf.forall
// CHECK-NEXT: iree_gpu.coalesced_gather_dma %{{.*}} into %[[TILE]] lane
func.func @direct_to_shared(%x: tensor<64xf32>) -> tensor<64xf32> {
  %tile = bufferization.alloc_tensor() {memory_space = #workgroup} : tensor<64xf32>
  %0 = scf.forall (%lane) in (64) shared_outs(%shared = %tile) -> tensor<64xf32> {
    scf.forall.in_parallel {
      iree_gpu.coalesced_gather_dma %x into %shared lane(%lane) : tensor<64xf32>, tensor<64xf32>, index
    }
  } {mapping = [#iree_gpu.lane_id<0>]}
  return %0 : tensor<64xf32>
}

// CHECK-LABEL: @scratch_in_a_shared_tensor
// CHECK-NOT: memref.alloc
// CHECK: return
func.func @scratch_in_a_shared_tensor(%scratch: tensor<8xf32>, %out: memref<8xf32>, %v: f32) {
  %init = iree_codegen.load_from_buffer %out : memref<8xf32> -> tensor<8xf32>
  %0 = scf.forall (%i) = (0) to (8) step (4) shared_outs(%shared = %init) -> tensor<8xf32> {
    %target = tensor.extract_slice %shared[%i] [4] [1] : tensor<8xf32> to tensor<4xf32>
    %piece = tensor.extract_slice %scratch[%i] [4] [1] : tensor<8xf32> to tensor<4xf32>
    %1 = linalg.fill ins(%v : f32) outs(%piece : tensor<4xf32>) -> tensor<4xf32>
    %2 = linalg.copy ins(%1 : tensor<4xf32>) outs(%target : tensor<4xf32>) -> tensor<4xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %2 into %shared[%i] [4] [1] : tensor<4xf32> into tensor<8xf32>
    }
  } {mapping = [#gpu.thread<x>]}
  iree_codegen.store_to_buffer %0, %out : tensor<8xf32> into memref<8xf32>
  return
}
