"""Every registered op can be run, or is listed here with the reason why not."""

from pyqopt import ir
from pyqopt.interp.machine import evaluate

DEFINITIONS = """builtin.module func.func memref.global hal.executable hal.executable.condition
    hal.executable.export hal.executable.variant"""
RUN_BY_THE_OP_AROUND = "tensor.parallel_insert_slice"
NEED_A_DEVICE = """gpu.block_dim gpu.block_id gpu.grid_dim gpu.thread_id
    quidditch_snitch.call_microkernel"""
IN_AN_UNSPECIFIED_DOMAIN = """linalg.winograd_filter_transform linalg.winograd_input_transform
    linalg.winograd_output_transform iree_linalg_ext.winograd.filter_transform
    iree_linalg_ext.winograd.input_transform iree_linalg_ext.winograd.output_transform"""
KERNEL_OPS_NOT_RUN_YET = """
    amdgpu.dpp amdgpu.ext_packed_fp8 amdgpu.fat_raw_buffer_cast amdgpu.gather_to_lds
    amdgpu.lds_barrier amdgpu.memory_counter_wait amdgpu.mfma amdgpu.packed_trunc_2xfp8
    amdgpu.permlane_swap amdgpu.sched_barrier
    amdgpu.sparse_mfma amdgpu.swizzle_bitmode amdgpu.transpose_load
    gpu.all_reduce gpu.ballot gpu.global_id gpu.lane_id gpu.num_subgroups gpu.rotate gpu.shuffle
    gpu.subgroup_broadcast gpu.subgroup_id gpu.subgroup_reduce gpu.subgroup_size
    iree_codegen.dispatch_config iree_codegen.extract_strided_metadata iree_codegen.fusion_barrier
    iree_codegen.index_hint iree_codegen.inner_tiled iree_codegen.load_from_buffer
    iree_codegen.null_pointer iree_codegen.store_to_buffer iree_codegen.swizzle_hint
    iree_codegen.ukernel.generic iree_codegen.workgroup_count_hint iree_encoding.set_encoding
    iree_encoding.unset_encoding iree_gpu.barrier_region iree_gpu.buffer_resource_cast
    iree_gpu.coalesced_gather_dma iree_gpu.global_subgroup_barrier iree_gpu.subgroup_scan
    iree_gpu.value_barrier iree_linalg_ext.arg_compare iree_linalg_ext.attention iree_linalg_ext.fft
    iree_linalg_ext.gather iree_linalg_ext.im2col iree_linalg_ext.map_load iree_linalg_ext.map_store
    iree_linalg_ext.online_attention iree_linalg_ext.scan iree_linalg_ext.scatter
    iree_linalg_ext.sort iree_linalg_ext.topk iree_linalg_ext.topk_v2 iree_tensor_ext.bitcast
    iree_tensor_ext.compute_barrier.end iree_tensor_ext.compute_barrier.start
    iree_tensor_ext.dispatch.workgroup_count_from_slice
    iree_tensor_ext.dispatch.workgroup_count_split_reduction_modifier
    iree_tensor_ext.dispatch.workload.ordinal iree_vector_ext.arg_compare iree_vector_ext.to_layout
    iree_vector_ext.to_simd iree_vector_ext.to_simt iree_vector_ext.transfer_gather
    iree_vector_ext.transfer_scatter rocdl.ballot rocdl.readfirstlane rocdl.readlane rocdl.s.barrier
    rocdl.s.setprio rocdl.s.waitcnt rocdl.sched.barrier rocdl.sched.group.barrier
    rocdl.workgroup.id.x rocdl.workgroup.id.y rocdl.workgroup.id.z rocdl.workitem.id.x
    rocdl.workitem.id.y rocdl.workitem.id.z util.optimization_barrier
"""


def test_ops_without_an_evaluator():
    missing = {
        name
        for name, op_class in ir.registry.all_ops().items()
        if op_class.__module__.startswith("pyqopt.")
        and not op_class.has(ir.Terminator)
        and evaluate.get(op_class.create()) is None
    }
    listed = f"{DEFINITIONS} {RUN_BY_THE_OP_AROUND} {NEED_A_DEVICE} {IN_AN_UNSPECIFIED_DOMAIN}"
    assert missing == {*listed.split(), *KERNEL_OPS_NOT_RUN_YET.split()}


def test_every_branch_has_an_evaluator():
    branches = [each for each in ir.registry.all_ops().values() if each.schema.successors]
    assert branches
    assert [each.name for each in branches if evaluate.get(each.create()) is None] == []
