"""The kinds of tensor that ops accept, described as upstream's messages do."""

from pyqopt.ir import (
    SIGNLESS_OR_INDEX,
    AnyTensorType,
    Constraint,
    FloatType,
    IntegerType,
    Op,
    TensorType,
    Type,
)

ANY_TENSOR = Constraint("tensor of any type values", lambda t: isinstance(t, AnyTensorType))
RANKED = Constraint("ranked tensor of any type values", lambda t: isinstance(t, TensorType))
STATIC = Constraint("statically shaped tensor of any type values", lambda t: t.is_static)
WITH_DIMS = Constraint(
    "non-0-ranked or unranked tensor", lambda t: not isinstance(t, TensorType) or t.rank
)
OF_NUMBERS = Constraint(
    "tensor of signless integer or unsigned integer or signed integer or floating-point values",
    lambda t: isinstance(t.element, IntegerType | FloatType),
)
OF_INDICES = Constraint(
    "ranked tensor of signless integer or index values",
    lambda t: SIGNLESS_OR_INDEX.accepts(t.element),
)
SHAPE = Constraint(
    "1D tensor of signless integer or index values", lambda t: t.rank == 1 and OF_INDICES.accepts(t)
)


def verify_dynamic_sizes(op: Op, type: TensorType, count: int) -> None:
    if count != (expected := len(type.dynamic_dims)):
        raise op.error(f"incorrect number of dynamic sizes, has {count}, expected {expected}")


def loses_nothing(source: Type, target: Type) -> bool:
    """Whether `target` is the ranked tensor type `source`, with at least its static sizes."""
    return (
        isinstance(source, TensorType)
        and isinstance(target, TensorType)
        and (source.element, source.encoding, source.rank)
        == (target.element, target.encoding, target.rank)
        and all(old < 0 or new >= 0 for old, new in zip(source.shape, target.shape, strict=True))
    )
