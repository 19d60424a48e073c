"""The dialects: op declarations, verifiers and syntax. Each is imported on first use."""

DIALECTS = {
    "builtin": "pyqopt.dialects.builtin",
    "func": "pyqopt.dialects.func",
    # Scalars and control flow.
    "arith": "pyqopt.dialects.arith",
    "affine": "pyqopt.dialects.affine",
    "scf": "pyqopt.dialects.scf",
    "math": "pyqopt.dialects.math",
    "cf": "pyqopt.dialects.cf",
    "ub": "pyqopt.dialects.ub",
    # Tensors and buffers.
    "memref": "pyqopt.dialects.memref",
    "vector": "pyqopt.dialects.vector",
    "gpu": "pyqopt.dialects.gpu",
    "tensor": "pyqopt.dialects.tensor",
    "linalg": "pyqopt.dialects.linalg",
    "bufferization": "pyqopt.dialects.bufferization",
    # Quidditch and IREE.
    "dma": "pyqopt.dialects.dma",
    "flow": "pyqopt.dialects.flow",
    "hal": "pyqopt.dialects.hal",
    "iree_tensor_ext": "pyqopt.dialects.iree_tensor_ext",
    "quidditch_snitch": "pyqopt.dialects.quidditch_snitch",
    "snitch_dma": "pyqopt.dialects.snitch_dma",
    "util": "pyqopt.dialects.util",
}
"""Each dialect's name, and the module that declares it."""

CHECKS_ATTRIBUTES = frozenset({"bufferization"})
"""Dialects with a `verify_attribute` function, for attributes whose names have their prefix."""

RENUMBERED_OPS = {"memref.atomic_rmw": "kind", "affine.parallel": "reductions"}
"""Ops with a property whose numbers meant other things before MLIR 22."""

OPEN_DIALECTS = frozenset(
    """
    acc amdgpu amx arm_neon arm_sme arm_sve async complex dlti emitc gpu index irdl llvm
    ml_program mpi nvgpu nvvm omp pdl pdl_interp ptr quant rocdl shape shard smt sparse_tensor
    spirv test tosa transform vector wasmssa x86vector xegpu xevm
    flow hal stream util vm
    """.split()
)
"""Dialects of MLIR and IREE, besides `iree*`, whose undeclared ops need no flag in generic form."""
