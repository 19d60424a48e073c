"""What the ops of the vector dialect share: dimensions, constraints and combining kinds."""

import math
from collections.abc import Callable, Iterable

from pyqopt import ir
from pyqopt.ir import Constraint, Op, Type, Value, VectorType
from pyqopt.syntax import DialectEnum

Dim = tuple[int, bool]
"""A size, and whether it is scalable: to be multiplied by `vector.vscale`."""

POISON_INDEX = -1
"""A position that makes the result poison."""

_FLOAT_KINDS = ("minnumf", "maxnumf", "minimumf", "maximumf")
KIND = DialectEnum(
    "vector.kind", [*"add mul minui minsi maxui maxsi and or xor".split(), *_FLOAT_KINDS]
)


def vectors_where(description: str, accepts: Callable[[VectorType], object]) -> Constraint:
    return Constraint(description, lambda type: isinstance(type, VectorType) and accepts(type))


NONZERO_RANK = vectors_where("vector of any type values", lambda type: type.rank)
FIXED = vectors_where("fixed-length vector of any type values", lambda type: not any(type.scalable))
_OF_BITS = "vector of 1-bit signless integer values"
ANY_MASK = vectors_where(_OF_BITS, lambda type: type.element is ir.I1)
MASK = vectors_where(_OF_BITS, lambda type: type.rank and type.element is ir.I1)
FIXED_MASK = vectors_where(
    f"fixed-length {_OF_BITS}", lambda type: MASK.accepts(type) and FIXED.accepts(type)
)


def vector_dims(type: Type) -> list[Dim]:
    """The dimensions of a vector; a scalar has none."""
    return list(zip(type.shape, type.scalable, strict=True)) if isinstance(type, VectorType) else []


def vector_of(dims: Iterable[Dim], element: Type) -> VectorType:
    listed = list(dims)
    return VectorType([size for size, _ in listed], element, [flag for _, flag in listed])


def row_bits(type: Type) -> int | None:
    """The bits in a scalar, or along the last dimension of a vector."""
    width = ir.bit_width(ir.element_type(type))
    return width and width * (math.prod(type.shape[-1:]) if isinstance(type, VectorType) else 1)


def verify_same_element(
    op: Op, operand: Value, result: Value, which: str = "source operand and result"
) -> None:
    if ir.element_type(operand.type) is not ir.element_type(result.type):
        raise op.error(f"failed to verify that {which} have same element type")


def can_combine(kind: str, element: Type) -> bool:
    """Whether a combining kind is defined on this type."""
    if isinstance(element, ir.FloatType):
        return kind in ("add", "mul", *_FLOAT_KINDS)
    return isinstance(element, ir.IntegerType | ir.IndexType) and kind not in _FLOAT_KINDS
