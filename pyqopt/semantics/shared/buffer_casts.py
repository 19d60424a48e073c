"""Looking through `memref.cast`, for the dialects that use buffers. It loads none of them."""

from collections.abc import Iterable

from pyqopt.ir import MemRefType, Op, Value
from pyqopt.rewrite import IN_PLACE, Folded


def ranked_source(value: Value) -> Value:
    """The source of the cast that gives `value`, if that source is ranked; else `value`."""
    cast = value.op
    if cast and cast.name == "memref.cast" and isinstance(cast.operands[0].type, MemRefType):
        return cast.operands[0]
    return value


def skip_casts(op: Op, positions: Iterable[int]) -> Folded:
    """For operands whose exact type does not matter: use(cast(x)) -> use(x), for a ranked x."""
    folded = None
    for position in positions:
        if (source := ranked_source(op.operands[position])) is not op.operands[position]:
            op.set_operand(position, source)
            folded = IN_PLACE
    return folded
