// Each op prints as it is written here, also after a trip through generic form.
// RUN: sed '/^\/\//d; /^$/d' %s > %t
// RUN: pyqopt %s --mlir-version=iree --mlir-print-local-scope | sed '/^$/d' | diff -b %t -
// RUN: pyqopt %s --mlir-print-op-generic | pyqopt --mlir-version=iree --mlir-print-local-scope \
// RUN:   | sed '/^$/d' | diff -b %t -
// RUN: pyqopt %s | pyqopt --mlir-version=iree --mlir-print-local-scope | sed '/^$/d' | diff -b %t -
// RUN: pyqopt %s --mlir-version=iree --mlir-print-op-generic --mlir-print-local-scope | FileCheck %s

// CHECK: "amdgpu.dpp"{{.*}} <{bank_mask = 3 : i32, bound_ctrl = true, kind = #amdgpu.dpp_perm<row_shl>, permArgument = 1 : i32, row_mask = 10 : i32}>
// CHECK: "amdgpu.mfma"{{.*}} <{abid = 1 : i32, blgp = #rocdl.mfma_perm_b<bcast_first_32>, blocks = 16 : i32, cbsz = 1 : i32, k = 1 : i32, m = 4 : i32, n = 4 : i32, reducePrecision}>
// CHECK: "amdgpu.fat_raw_buffer_cast"{{.*}} <{boundsCheck = false, operandSegmentSizes = array<i32: 1, 1, 1>, resetOffset}>
// CHECK: "amdgpu.sched_barrier"() <{opts = #rocdl.sched_group_mask<valu|salu>}>
// CHECK: "gpu.shuffle"{{.*}} <{mode = #gpu.shuffle_mode<xor>}>
// CHECK: "iree_linalg_ext.sort"{{.*}} <{dimension = 1 : i64, is_stable = false, operandSegmentSizes = array<i32: 1, 1>}>
// CHECK: "linalg.pack"{{.*}} : (memref<8xi32>, memref<2x4xi32>) -> ()

module {
  func.func @dpp(%arg0: f32, %arg1: i32, %arg2: index, %arg3: vector<4xf32>, %arg4: vector<4xf16>, %arg5: memref<8x8xf32>, %arg6: memref<8x8xf32, #gpu.address_space<workgroup>>, %arg7: tensor<8xf32>, %arg8: i64, %arg9: i14, %arg10: i1) {
    %0 = amdgpu.dpp %arg0 %arg0 row_shl(1 : i32) row_mask(10) bank_mask(3) bound_ctrl(true) {note} : f32
    %1 = amdgpu.dpp %arg0 %arg0 row_mirror(unit) : f32
    %2 = amdgpu.dpp %arg0 %arg0 row_mirror : f32
    return
  }
  func.func @amdgpu(%arg0: f32, %arg1: i32, %arg2: index, %arg3: vector<4xf32>, %arg4: vector<4xf16>, %arg5: memref<8x8xf32>, %arg6: memref<8x8xf32, #gpu.address_space<workgroup>>, %arg7: tensor<8xf32>, %arg8: i64, %arg9: i14, %arg10: i1) {
    %0 = amdgpu.mfma blocks(16) 4x4x1 %arg0 * %arg0 + %arg3 abid(1) blgp(bcast_first_32) cbsz(1) reducePrecision {note} : f32, f32, vector<4xf32>
    %1 = amdgpu.fat_raw_buffer_cast %arg5 validBytes(%arg8) cacheSwizzleStride(%arg9) boundsCheck(false) resetOffset {note} : memref<8x8xf32> to memref<8x8xf32, #amdgpu.address_space<fat_raw_buffer>>
    amdgpu.gather_to_lds async %arg5[%arg2, %arg2], %arg6[%arg2, %arg2] {note} : f32, memref<8x8xf32>, memref<8x8xf32, #gpu.address_space<workgroup>>
    amdgpu.lds_barrier {note}
    amdgpu.sched_barrier allow = valu|salu
    amdgpu.memory_counter_wait load(1) ds(0) {note}
    %2 = amdgpu.swizzle_bitmode %arg0 1 2 3 {note} : f32
    %3 = amdgpu.permlane_swap %arg0 16 fetch_inactive(true) bound_ctrl(true) {note} : f32
    return
  }
  func.func @lanes(%arg0: f32, %arg1: i32, %arg2: index, %arg3: vector<4xf32>, %arg4: vector<4xf16>, %arg5: memref<8x8xf32>, %arg6: memref<8x8xf16, #gpu.address_space<workgroup>>, %arg7: tensor<8xf32>, %arg8: i64, %arg9: i14, %arg10: i1, %arg11: vector<4xf8E4M3FNUZ>) {
    %0 = amdgpu.transpose_load %arg6[%arg2, %arg2] {note} : memref<8x8xf16, #gpu.address_space<workgroup>> -> vector<4xf16>
    %1 = amdgpu.ext_packed_fp8 {note} %arg11[1] : vector<4xf8E4M3FNUZ> to f32
    %2 = amdgpu.packed_trunc_2xfp8 {note} %arg0, %arg0 into %arg11[word 1] : f32 to vector<4xf8E4M3FNUZ> into vector<4xf8E4M3FNUZ>
    %shuffleResult, %valid = gpu.shuffle xor %arg0, %arg1, %arg1 {note} : f32
    %3 = gpu.lane_id upper_bound 64
    %4 = gpu.subgroup_id upper_bound 4 : index
    %5 = gpu.subgroup_size : index
    %6 = gpu.num_subgroups : index
    %7 = gpu.subgroup_reduce add %arg0 uniform cluster(size = 4, stride = 2) {note} : (f32) -> f32
    %8 = gpu.subgroup_reduce add %arg0 : (f32) -> f32
    %9 = gpu.all_reduce add %arg0 uniform {
    } {note} : (f32) -> f32
    %10 = gpu.subgroup_broadcast %arg0, specific_lane %arg1 {note} : f32
    %11 = gpu.ballot %arg10 : i64
    %global_id_x = gpu.global_id x
    %12 = rocdl.workitem.id.x range <i32, 0, 64> : i32
    %13 = rocdl.readfirstlane %arg0 : f32
    %14 = rocdl.ballot %arg10 : i64
    %rotateResult, %valid_0 = gpu.rotate %arg0, 1, 16 : f32
    rocdl.s.barrier
    rocdl.s.setprio 1
    rocdl.s.waitcnt 0
    gpu.barrier
    return
  }
  func.func @scheduling() {
    rocdl.sched.barrier valu|salu
    rocdl.sched.group.barrier none, 1, 0
    amdgpu.sched_barrier allow = none
    return
  }
  func.func @hints(%arg0: f32, %arg1: i32, %arg2: index, %arg3: vector<4xf32>, %arg4: vector<4xf16>, %arg5: memref<8x8xf32>, %arg6: memref<8xf32, #gpu.address_space<workgroup>>, %arg7: tensor<8xf32>, %arg8: i64, %arg9: i14, %arg10: i1) {
    %0 = iree_codegen.fusion_barrier {note} %arg7 : tensor<8xf32>
    %1 = iree_codegen.swizzle_hint %arg6[#iree_codegen.rotate_rows<64, 4> {note}] : memref<8xf32, #gpu.address_space<workgroup>>
    %2 = iree_codegen.null_pointer {note}
    iree_codegen.workgroup_count_hint(1, %arg2) {note}
    %base_buffer, %offset, %sizes:2, %strides:2 = iree_codegen.extract_strided_metadata %arg5 : memref<8x8xf32> -> memref<f32>, index, index, index, index, index {note}
    %3:2 = iree_gpu.value_barrier %arg7, %arg7 {note} : tensor<8xf32>, tensor<8xf32>
    %4 = iree_gpu.buffer_resource_cast %arg7 cacheSwizzleStride(%arg2) {note} : tensor<8xf32>
    iree_gpu.global_subgroup_barrier {note}
    %5 = iree_gpu.barrier_region {
      iree_gpu.yield {note} %arg7 : tensor<8xf32>
    } {note} : tensor<8xf32>
    %6 = iree_codegen.index_hint %arg2(#iree_gpu.lane_increment<16, step = 2, aligned>) {note} : index
    %7:2 = util.optimization_barrier {note} %arg7, %arg2 : tensor<8xf32>, index
    %8 = iree_codegen.ukernel.generic {note} "foo" ins(%arg7 : tensor<8xf32>) outs(%arg7 : tensor<8xf32>) (%arg2 : index) fn_def_attrs {a} strided_dims([[0], []]) -> tensor<8xf32>
    %9 = iree_vector_ext.to_simd %arg3 {note} : vector<4xf32> -> vector<16xf32>
    %10 = iree_vector_ext.to_layout %arg3 to layout(#iree_vector_ext.nested_layout<subgroup_tile = [1], batch_tile = [1], outer_tile = [1], thread_tile = [1], element_tile = [4], subgroup_strides = [0], thread_strides = [0]>) <shared_memory_conversion = #iree_gpu.derived_thread_config> {note} : vector<4xf32>
    %result, %total = iree_gpu.subgroup_scan(%arg0, identity = %arg0 : f32) cluster(size = 4, stride = 2) {
    ^bb0(%arg11: f32, %arg12: f32):
      iree_gpu.yield %arg11 : f32
    } {note} : f32
    %11 = iree_tensor_ext.bitcast %arg7 : tensor<8xf32> -> tensor<8xi32> attributes {note}
    %result_x, %result_y, %result_z = iree_tensor_ext.dispatch.workgroup_count_split_reduction_modifier {note} workgroups(%arg2, %arg2, %arg2) workload(%arg2)
    %12 = iree_tensor_ext.compute_barrier.start %arg7 : tensor<8xf32> -> tensor<8xf32> attributes {note}
    return
  }
  func.func @dma(%arg0: index, %arg1: memref<8x64xf32>, %arg2: memref<8x64xf32, #gpu.address_space<workgroup>>, %arg3: vector<8xi32>) {
    iree_gpu.coalesced_gather_dma %arg1 into %arg2 lane(%arg0) in_bounds [true, false] {note} : memref<8x64xf32>, memref<8x64xf32, #gpu.address_space<workgroup>>, index
    iree_gpu.coalesced_gather_dma %arg1[%arg3] into %arg2 lane(%arg0) : memref<8x64xf32>, vector<8xi32>, memref<8x64xf32, #gpu.address_space<workgroup>>, index
    return
  }
  func.func @mappings() attributes {a = #iree_codegen.workgroup_mapping<z:1>, b = #iree_codegen.workgroup_mapping<z>, c = #iree_gpu.mma_layout<MFMA_F32_16x16x4_F32, col_major = true>, d = #iree_gpu.lane_increment<16>, e = #iree_gpu.virtual_mma_layout<VMFMA_F32_16x16x32_F16>} {
    return
  }
  func.func @linalg_ext(%arg0: tensor<8x4xf32>, %arg1: tensor<8xf32>, %arg2: tensor<8xi32>, %arg3: index, %arg4: tensor<8x4xi32>) {
    %0:2 = iree_linalg_ext.arg_compare {note} dimension(1) ins(%arg0 : tensor<8x4xf32>) outs(%arg1, %arg2 : tensor<8xf32>, tensor<8xi32>) index_base(%arg3 : index) {
    ^bb0(%arg5: f32, %arg6: f32):
      %10 = arith.cmpf ogt, %arg5, %arg6 : f32
      iree_linalg_ext.yield {note} %10 : i1
    } -> tensor<8xf32>, tensor<8xi32>
    %1 = iree_linalg_ext.gather {note} dimension_map = [0] ins(%arg0, %arg2 : tensor<8x4xf32>, tensor<8xi32>) outs(%arg0 : tensor<8x4xf32>) -> tensor<8x4xf32>
    %2 = iree_linalg_ext.scatter {note} dimension_map = [0] unique_indices(true) ins(%arg0, %arg2 : tensor<8x4xf32>, tensor<8xi32>) outs(%arg0 : tensor<8x4xf32>) {
    ^bb0(%arg5: f32, %arg6: f32):
      iree_linalg_ext.yield %arg5 : f32
    } -> tensor<8x4xf32>
    %3 = iree_linalg_ext.sort {note} dimension(1) ins(%arg0 : tensor<8x4xf32>) outs(%arg0 : tensor<8x4xf32>) {
    ^bb0(%arg5: f32, %arg6: f32):
      %10 = arith.cmpf ogt, %arg5, %arg6 : f32
      iree_linalg_ext.yield %10 : i1
    } -> tensor<8x4xf32>
    %4 = iree_linalg_ext.sort {note} dimension(1) is_stable(true) ins(%arg0 : tensor<8x4xf32>) outs(%arg0 : tensor<8x4xf32>) {
    ^bb0(%arg5: f32, %arg6: f32):
      %10 = arith.cmpf ogt, %arg5, %arg6 : f32
      iree_linalg_ext.yield %10 : i1
    } -> tensor<8x4xf32>
    %5:2 = iree_linalg_ext.topk {note} dimension(1) ins(%arg0 : tensor<8x4xf32>) outs(%arg0, %arg4 : tensor<8x4xf32>, tensor<8x4xi32>) {
    ^bb0(%arg5: f32, %arg6: f32):
      %10 = arith.cmpf ogt, %arg5, %arg6 : f32
      iree_linalg_ext.yield %10 : i1
    } -> tensor<8x4xf32>, tensor<8x4xi32>
    %6:2 = iree_linalg_ext.scan {note} dimension(1) inclusive(true) ins(%arg0 : tensor<8x4xf32>) outs(%arg0, %arg1 : tensor<8x4xf32>, tensor<8xf32>) {
    ^bb0(%arg5: f32, %arg6: f32):
      iree_linalg_ext.yield %arg5 : f32
    } -> tensor<8x4xf32>, tensor<8xf32>
    %7:2 = iree_linalg_ext.fft {note} ins(%arg3 : index) outs(%arg1, %arg1 : tensor<8xf32>, tensor<8xf32>) : tensor<8xf32>, tensor<8xf32>
    %8 = iree_linalg_ext.map_store {note} %arg1 into %arg1 {
    ^bb0(%arg5: index):
      %true = arith.constant true
      iree_linalg_ext.yield %arg5, %true : index, i1
    } : tensor<8xf32> into tensor<8xf32> -> tensor<8xf32>
    %9 = iree_linalg_ext.map_load {note} %arg1 into %arg1 {
    ^bb0(%arg5: index):
      %cst = arith.constant 0.000000e+00 : f32
      iree_linalg_ext.yield %arg5, %cst : index, f32
    } : tensor<8xf32> into tensor<8xf32> -> tensor<8xf32>
    return
  }
  func.func @masked(%arg0: tensor<8x4xf32>, %arg1: tensor<8xi32>, %arg2: tensor<8xi1>) {
    %0 = iree_linalg_ext.gather dimension_map = [0] ins(%arg0, %arg1, %arg2 : tensor<8x4xf32>, tensor<8xi32>, tensor<8xi1>) outs(%arg0 : tensor<8x4xf32>) -> tensor<8x4xf32>
    %1 = iree_linalg_ext.scatter dimension_map = [0] unique_indices(true) ins(%arg0, %arg1, %arg2 : tensor<8x4xf32>, tensor<8xi32>, tensor<8xi1>) outs(%arg0 : tensor<8x4xf32>) {
    ^bb0(%arg3: f32, %arg4: f32):
      iree_linalg_ext.yield %arg3 : f32
    } -> tensor<8x4xf32>
    return
  }
  func.func @topk_v2(%arg0: tensor<8x4xf32>, %arg1: tensor<8x4xi32>) {
    %0:2 = iree_linalg_ext.topk_v2 dimension(1) is_sorted ins(%arg0 : tensor<8x4xf32>) outs(%arg0, %arg1 : tensor<8x4xf32>, tensor<8x4xi32>) {
    ^bb0(%arg2: f32, %arg3: f32):
      %1 = arith.cmpf ogt, %arg2, %arg3 : f32
      iree_linalg_ext.yield %1 : i1
    } -> tensor<8x4xf32>, tensor<8x4xi32>
    return
  }
  func.func @im2col(%arg0: tensor<8x10x10xf16>, %arg1: tensor<72x8x8xf16>, %arg2: f16, %arg3: index) {
    %0 = iree_linalg_ext.im2col {note} strides = [1, 1] dilations = [1, 1] kernel_size = [3, 3] offsets = [0, 0, 0] output_sizes = [[%arg3], [8], [8, 3, 3]] batch_pos = [] m_pos = [1, 2] k_pos = [0] input_k_perm = [0, 1, 2] output_perm = [2, 0, 1] input_pad_low = [0, %arg3, 1] input_pad_high = [0, 1, 1] output_pad_low = [0, 0, 0] output_pad_high = [0, 0, 2] pad_value(%arg2 : f16) ins(%arg0 : tensor<8x10x10xf16>) outs(%arg1 : tensor<72x8x8xf16>) -> tensor<72x8x8xf16>
    return
  }
  func.func @transfers(%arg0: tensor<8x4xf32>, %arg1: vector<8xindex>, %arg2: index, %arg3: f32, %arg4: vector<8x4xi1>, %arg5: memref<8x4xf32>) {
    %0 = iree_vector_ext.transfer_gather %arg0[%arg2, %arg2] [%arg1 : vector<8xindex>], %arg3, %arg4 <indexing_maps = [affine_map<(d0, d1)[s0] -> (s0, d1)>, affine_map<(d0, d1)[s0] -> (d0)>, affine_map<(d0, d1)[s0] -> (d0, d1)>]> {note} : tensor<8x4xf32>, vector<8x4xf32>, vector<8x4xi1>
    %1 = iree_vector_ext.transfer_gather %arg0[%arg2, %arg2], %arg3 <indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>]> {note} : tensor<8x4xf32>, vector<8x4xf32>
    %2 = iree_vector_ext.transfer_scatter %0 into %arg0[%arg2, %arg2] [%arg1 : vector<8xindex>], %arg4 <indexing_maps = [affine_map<(d0, d1)[s0] -> (s0, d1)>, affine_map<(d0, d1)[s0] -> (d0)>, affine_map<(d0, d1)[s0] -> (d0, d1)>]> {note} : vector<8x4xf32>, tensor<8x4xf32>, vector<8x4xi1> -> tensor<8x4xf32>
    return
  }
  func.func @vector_arg_compare(%arg0: vector<8x4xf32>, %arg1: vector<8xf32>, %arg2: vector<8xi32>, %arg3: index) {
    %result_value, %result_index = iree_vector_ext.arg_compare {note} dimension(1) ins(%arg0 : vector<8x4xf32>) inits(%arg1, %arg2 : vector<8xf32>, vector<8xi32>) index_base(%arg3 : index) {
    ^bb0(%arg4: f32, %arg5: f32):
      %0 = arith.cmpf ogt, %arg4, %arg5 : f32
      iree_vector_ext.yield {note} %0 : i1
    } -> vector<8xf32>, vector<8xi32>
    return
  }
  func.func @encodings(%arg0: tensor<?xf32>, %arg1: index, %arg2: memref<8xi32>, %arg3: memref<2x4xi32>) {
    %0 = iree_encoding.set_encoding {note} %arg0 encoding_dims{%arg1} : tensor<?xf32> -> tensor<?xf32, #iree_encoding.testing<>>
    %1 = iree_encoding.unset_encoding {note} %0 encoding_dims{%arg1} : tensor<?xf32, #iree_encoding.testing<>> -> tensor<?xf32>{%arg1}
    linalg.pack %arg2 inner_dims_pos = [0] inner_tiles = [4] into %arg3 : memref<8xi32> -> memref<2x4xi32>
    return
  }
  func.func @attention(%arg0: tensor<4x4xf32>, %arg1: f32, %arg2: tensor<4xf32>) {
    %0 = iree_linalg_ext.attention <indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1)>, affine_map<(d0, d1, d2, d3) -> (d2, d1)>, affine_map<(d0, d1, d2, d3) -> (d2, d3)>, affine_map<(d0, d1, d2, d3) -> ()>, affine_map<(d0, d1, d2, d3) -> (d0, d3)>], decomposition_config = {a}> {note} ins(%arg0, %arg0, %arg0, %arg1 : tensor<4x4xf32>, tensor<4x4xf32>, tensor<4x4xf32>, f32) outs(%arg0 : tensor<4x4xf32>) {
    ^bb0(%arg3: f32):
      iree_linalg_ext.yield %arg3 : f32
    } -> tensor<4x4xf32>
    %1:3 = iree_linalg_ext.online_attention <indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1)>, affine_map<(d0, d1, d2, d3) -> (d2, d1)>, affine_map<(d0, d1, d2, d3) -> (d2, d3)>, affine_map<(d0, d1, d2, d3) -> ()>, affine_map<(d0, d1, d2, d3) -> (d0, d3)>, affine_map<(d0, d1, d2, d3) -> (d0)>, affine_map<(d0, d1, d2, d3) -> (d0)>], decomposition_config = {a}> {note} ins(%arg0, %arg0, %arg0, %arg1 : tensor<4x4xf32>, tensor<4x4xf32>, tensor<4x4xf32>, f32) outs(%arg0, %arg2, %arg2 : tensor<4x4xf32>, tensor<4xf32>, tensor<4xf32>) {
    ^bb0(%arg3: f32):
      iree_linalg_ext.yield %arg3 : f32
    } -> tensor<4x4xf32>, tensor<4xf32>, tensor<4xf32>
    return
  }
  func.func @sparse(%arg0: vector<4xf16>, %arg1: vector<8xf16>, %arg2: vector<4xf32>, %arg3: vector<4xi8>) {
    %0 = amdgpu.sparse_mfma 16x16x32 %arg0 * %arg1 + %arg2 sparse(%arg3 : vector<4xi8>) abid(1) cbsz(1) {note} : vector<4xf16>, vector<8xf16>, vector<4xf32>
    return
  }
  func.func @winograd(%arg0: tensor<1x10x10x4xf32>, %arg1: tensor<8x8x1x2x2x4xf32>, %arg2: tensor<3x3x4x4xf32>, %arg3: tensor<8x8x4x4xf32>, %arg4: tensor<1x12x12x4xf32>) {
    %0 = iree_linalg_ext.winograd.input_transform {note} output_tile_size(6) kernel_size(3) image_dimensions([1, 2]) ins(%arg0 : tensor<1x10x10x4xf32>) outs(%arg1 : tensor<8x8x1x2x2x4xf32>) -> tensor<8x8x1x2x2x4xf32>
    %1 = iree_linalg_ext.winograd.filter_transform output_tile_size(6) kernel_size(3) kernel_dimensions([0, 1]) ins(%arg2 : tensor<3x3x4x4xf32>) outs(%arg3 : tensor<8x8x4x4xf32>) -> tensor<8x8x4x4xf32>
    %2 = iree_linalg_ext.winograd.output_transform output_tile_size(6) kernel_size(3) image_dimensions([1, 2]) ins(%arg1 : tensor<8x8x1x2x2x4xf32>) outs(%arg4 : tensor<1x12x12x4xf32>) -> tensor<1x12x12x4xf32>
    return
  }
  func.func @tiles(%arg0: memref<8xf32>, %arg1: vector<2x3x4xf16>, %arg2: vector<3x4xf16>, %arg3: vector<2x4xf32>) attributes {target = #iree_gpu.target<arch = "gfx942", features = "", wgp = <compute = fp32|fp16, storage = b32, subgroup = shuffle, mma = [<MFMA_F32_16x16x4_F32>], subgroup_size_choices = [64], max_workgroup_sizes = [1024, 1024, 1024], max_thread_count_per_workgroup = 1024, max_workgroup_memory_bytes = 65536, max_workgroup_counts = [8, 8, 8]>>} {
    %0 = iree_codegen.load_from_buffer %arg0 : memref<8xf32> -> tensor<8xf32>
    iree_codegen.store_to_buffer %0, %arg0 : tensor<8xf32> into memref<8xf32>
    %1 = iree_codegen.inner_tiled ins(%arg1, %arg2) outs(%arg3) <indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d1)>, affine_map<(d0, d1) -> (d0)>], iterator_types = [#linalg.iterator_type<parallel>, #linalg.iterator_type<reduction>], kind = #iree_gpu.mma_layout<MFMA_F32_16x16x16_F16>, semantics = #iree_gpu.mma_semantics<distributed = true, opaque = true>> : vector<2x3x4xf16>, vector<3x4xf16> into vector<2x4xf32>
    return
  }
}
