"""The effects of linalg's ops: they touch memory only through memref operands."""

from collections.abc import Iterable

from pyqopt.analysis.effects import Effect, Read, Write, effects, speculatable
from pyqopt.dialects import linalg
from pyqopt.ir import DYNAMIC, MemRefType


@effects.of(linalg.Structured)
def structured_effects(op: linalg.Structured) -> Iterable[Effect]:
    for index, operand in enumerate(op.operands):
        if isinstance(operand.type, MemRefType):
            if op.payload_reads(index):
                yield Read(operand)
            if index >= op.num_inputs:
                yield Write(operand)


@speculatable.of(linalg.Structured)
def structured_is_speculatable(op: linalg.Structured) -> bool:
    return op.is_on_tensors


@effects.of(linalg.Softmax)
def softmax_effects(op: linalg.Softmax) -> Iterable[Effect]:
    yield from (Read(each) for each in op.operands if isinstance(each.type, MemRefType))
    if isinstance(op.output.type, MemRefType):
        yield Write(op.output)


@effects.of(linalg.BufferRelayout)
def relayout_effects(op: linalg.BufferRelayout) -> Iterable[Effect]:
    return Read(op.source), Write(op.dest)


@speculatable.of(linalg.Relayout)
def relayout_is_speculatable(op: linalg.Relayout) -> bool:
    """Tiles that turn out not to fit are undefined behaviour, unless a pack pads them."""
    if isinstance(op, linalg.Pack) and op.padding_value is not None:
        return True
    shape = op.unpacked.type.shape
    return not op.dynamic_tiles and all(shape[dim] != DYNAMIC for dim in op.inner_dims_pos)
