"""The passes, by topic. A pass's module is imported only when a pipeline names it."""

PASSES: dict[str, str] = {
    # canonicalize/ and cleanup/
    "canonicalize": "canonicalize.canonicalizer",
    # linalg/ and pad/
    # bufferize/
    # buffers/
    "buffer-results-to-out-params": "buffers.out_params",
    # gpu/
    "iree-codegen-gpu-infer-memory-space": "gpu.infer_memory_space",
    # snitch/ and planning/
    # specialize/
}
"""Each pass's name, and the module under this package that defines it."""
