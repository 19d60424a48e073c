"""The passes, by topic. A pass's module is imported only when a pipeline names it."""

PASSES: dict[str, str] = {
    # canonicalize/ and cleanup/
    "canonicalize": "canonicalize.canonicalizer",
    "affine-fold-memref-alias-ops": "cleanup.memref_aliases",
    "cse": "cleanup.cse",
    "fold-memref-alias-ops": "cleanup.memref_aliases",
    "inline": "cleanup.inline",
    "loop-invariant-code-motion": "cleanup.loop_invariants",
    "reconcile-unrealized-casts": "cleanup.unrealized_casts",
    "resolve-ranked-shaped-type-result-dims": "cleanup.result_dims",
    "resolve-shaped-type-result-dims": "cleanup.result_dims",
    "scf-for-loop-canonicalization": "cleanup.loop_bounds",
    "strip-debuginfo": "cleanup.strip_debuginfo",
    "symbol-dce": "cleanup.symbol_dce",
    # linalg/ and pad/
    "convert-elementwise-to-linalg": "linalg.from_elementwise",
    "convert-linalg-to-loops": "linalg.to_loops",
    "linalg-generalize-named-ops": "linalg.generalize",
    "iree-codegen-concretize-pad-result-shape": "pad.tiles",
    "iree-codegen-fuse-tensor-pad-with-consumer": "pad.tiles",
    "pad-cleanup": "pad.cleanup",
    # bufferize/
    "drop-equivalent-buffer-results": "bufferize.drop_results",
    "eliminate-empty-tensors": "bufferize.empty_tensors",
    "empty-tensor-to-alloc-tensor": "bufferize.empty_tensors",
    "one-shot-bufferize": "bufferize.one_shot",
    # buffers/
    "buffer-deallocation": "buffers.deallocation.pipeline",
    "buffer-deallocation-pipeline": "buffers.deallocation.pipeline",
    "buffer-deallocation-simplification": "buffers.deallocation.simplify",
    "buffer-hoisting": "buffers.hoisting",
    "buffer-loop-hoisting": "buffers.hoisting",
    "buffer-results-to-out-params": "buffers.out_params",
    "bufferization-lower-deallocations": "buffers.deallocation.lower",
    "convert-bufferization-to-memref": "buffers.to_memref",
    "expand-realloc": "buffers.realloc",
    "optimize-allocation-liveness": "buffers.early_free",
    "ownership-based-buffer-deallocation": "buffers.deallocation.ownership",
    "promote-buffers-to-stack": "buffers.stack",
    # iree/
    "iree-codegen-cleanup-buffer-alloc-view": "iree.cleanup",
    "iree-codegen-iree-comprehensive-bufferize": "iree.bufferize",
    "iree-eliminate-empty-tensors": "iree.empty_tensors",
    # gpu/
    "iree-codegen-gpu-infer-memory-space": "gpu.infer_memory_space",
    # snitch/ and planning/
    "plan-memory": "planning.plan_memory",
    "quidditch-disable-variant": "snitch.disable_variant",
    "quidditch-lower-forall-op": "snitch.lower_forall",
    "quidditch-lower-pipeline-op": "snitch.lower_pipeline",
    "quidditch-relu-to-max": "snitch.relu_to_max",
    "quidditch-remove-trivial-loops": "snitch.remove_trivial_loops",
    "quidditch-snitch-legalize-dma-operations": "snitch.legalize_dma",
    "quidditch-specialize-dma-code": "snitch.specialize_dma",
    "eliminate-redundant-buffers": "snitch.redundant_buffers",
    "quidditch-lower-l1-allocations": "planning.lower_l1_allocations",
    # specialize/
}
"""Each pass's name, and the module under this package that defines it."""
