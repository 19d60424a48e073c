"""The ops of iree_linalg_ext touch memory only through memref operands."""

from collections.abc import Iterable

from pyqopt.analysis.effects import Effect, Read, Write, effects, speculatable
from pyqopt.dialects import iree_linalg_ext
from pyqopt.ir import MemRefType


@effects.of(iree_linalg_ext.LinalgExtOp)
def operand_effects(op: iree_linalg_ext.LinalgExtOp) -> Iterable[Effect]:
    inits = op.init_indices
    for index, operand in enumerate(op.operands):
        if isinstance(operand.type, MemRefType):
            if index not in inits or op.reads_inits:
                yield Read(operand)
            if index in inits:
                yield Write(operand)


@speculatable.of(iree_linalg_ext.LinalgExtOp)
def is_speculatable(op: iree_linalg_ext.LinalgExtOp) -> bool:
    return op.is_on_tensors
