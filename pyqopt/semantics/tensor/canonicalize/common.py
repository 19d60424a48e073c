"""What the tensor patterns share: moving static knowledge between operands, types and casts."""

from collections.abc import Sequence
from typing import Any

from pyqopt.analysis.constants import constant_int, constant_of
from pyqopt.dialects import tensor
from pyqopt.ir import DYNAMIC, DenseAttr, Op, ShapedType, TensorType, Type, Value
from pyqopt.rewrite import Rewriter


def cast_to(rw: Rewriter, value: Value, type: Type) -> Value:
    return value if value.type is type else rw.add(tensor.Cast(value, type))


def replace_casting(rw: Rewriter, op: Op, new: Op) -> None:
    """Replace `op` by a new op whose results may have other static sizes."""
    results = zip(rw.insert(new).results, op.result_types, strict=True)
    rw.replace(op, [cast_to(rw, result, type) for result, type in results])


def before_cast(value: Value[Any]) -> Value[Any]:
    """The source of the cast that made `value`, if that only hid static sizes; else `value`."""
    cast = value.owner
    return cast.source if isinstance(cast, tensor.Cast) and cast.only_erases else value


def is_size_of(source: Value, dim: int, size: Value) -> bool:
    match size.owner:
        case tensor.Dim(source=x, index=index):
            return x is source and constant_int(index) == dim
    assert isinstance(source.type, ShapedType)
    static = source.type.shape[dim]
    return constant_int(size) == static != DYNAMIC


def same_scalar(a: Value, b: Value) -> bool:
    return a is b or (a.type is b.type and (constant_of(a) or a) is constant_of(b))


def most_static(first: Sequence[int], second: Sequence[int]) -> list[int]:
    """The sizes that either of two compatible shapes knows."""
    return [b if a == DYNAMIC else a for a, b in zip(first, second, strict=True)]


def resized_splat(source: Value, type: Type) -> DenseAttr | None:
    """A constant of `type`, if that is static and `source` is a constant of equal elements."""
    constant = constant_of(source)
    if not (isinstance(constant, DenseAttr) and constant.is_splat):
        return None
    return (
        DenseAttr(constant.data, type) if isinstance(type, TensorType) and type.is_static else None
    )
