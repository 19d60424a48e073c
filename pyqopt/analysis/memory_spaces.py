"""The memory space that a tensor's future buffer has been given."""

from pyqopt.dialects import bufferization, tensor
from pyqopt.dialects.interfaces import DestinationStyle
from pyqopt.ir import AnyMemRefType, Attribute, Op, Value

REARRANGING = (tensor.ExtractSlice, tensor.Cast, tensor.CollapseShape, tensor.ExpandShape)
"""Ops whose result is a view of their first operand, once bufferized."""


def declared_space(value: Value) -> Attribute | None:
    """The space of the allocation or buffer that the tensor comes from; a pad stays in it."""
    while True:
        match value.owner:
            case bufferization.AllocTensor(memory_space=None, copy=Value() as copy):
                value = copy
            case bufferization.AllocTensor(memory_space=space):
                return space
            case bufferization.ToTensor(buffer=buffer) if isinstance(buffer.type, AnyMemRefType):
                return buffer.type.space
            case DestinationStyle() as op:
                value = op.tied_init(value).value
            case Op() as op if isinstance(op, (tensor.Pad, *REARRANGING)):
                value = op.operands[0]
            case _:
                return None
