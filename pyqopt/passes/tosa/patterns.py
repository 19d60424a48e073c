"""What the lowerings of TOSA share: their types, and the checks and casts around each pattern."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from pyqopt import ir
from pyqopt.dialects import linalg, tosa
from pyqopt.dialects.linalg.payload import PayloadError
from pyqopt.dialects.tosa.ranges import is_unsigned
from pyqopt.ir import IntegerType, Op, TensorType, Value
from pyqopt.passes.tosa.tensors import cast
from pyqopt.rewrite.conversion import Conversion
from pyqopt.rewrite.converter import Converter
from pyqopt.rewrite.legality import Illegal, failed_to_legalize
from pyqopt.rewrite.type_converter import TypeConverter

Lowering = TypeVar("Lowering", bound=Callable[[Any, Converter], Value | Sequence[Value]])

_SIGNLESS = TypeConverter()


@_SIGNLESS.on(IntegerType)
def signless(type: IntegerType) -> IntegerType:
    """The arith dialect takes only signless integers."""
    return IntegerType(type.width)


def conversion(illegal: Iterable[Illegal] = ()) -> Conversion:
    """An empty set of patterns, which leaves functions and control flow as they are."""
    return Conversion(_SIGNLESS, illegal=illegal, is_structural=False)


def lowering(patterns: Conversion, *op_classes: type[Op]) -> Callable[[Lowering], Lowering]:
    """A decorator that adds a function which computes an op's results.

    It gets only ops on ranked tensors of numbers. What it gives is cast to the results' shapes.
    """

    def add(lower: Lowering) -> Lowering:
        @patterns.on(*op_classes)
        def pattern(op: Op, rw: Converter) -> None:
            _check_types(op)
            last = op.prev
            try:
                lowered = lower(op, rw)
            except PayloadError as error:
                raise failed_to_legalize(op, f"linalg cannot compute it: {error}") from None
            _check_sizes(op, last)
            values = [lowered] if isinstance(lowered, Value) else lowered
            pairs = zip(values, op.results, strict=True)
            rw.replace(op, [_as_declared(op, rw, value, result.type) for value, result in pairs])

        return lower

    return add


def _check_sizes(op: Op, last: Op | None) -> None:
    """Have the linalg ops made between `last` and `op` compare the sizes that TOSA's did not."""
    made = op.prev
    while made is not None and made is not last:
        if isinstance(made, linalg.Structured):
            try:
                made.verify_shapes()
            except ir.Diagnostic as error:
                raise failed_to_legalize(op, f"its shapes disagree: {error.message}") from None
        made = made.prev


def _as_declared(op: Op, rw: Converter, value: Value, declared: ir.Type) -> Value:
    """TOSA's verifiers leave many results' shapes unchecked."""
    if (made := value.type) is declared:
        return value
    if isinstance(made, TensorType) and isinstance(declared, TensorType):
        if not ir.compatible_extents(made.shape, declared.shape):
            raise failed_to_legalize(op, f"its operands give '{made}', not '{declared}'")
    return cast(rw, value, declared)


def _check_types(op: Op) -> None:
    # A reshape is the one op that states its result's rank.
    for type in op.operand_types + ([] if isinstance(op, tosa.Reshape) else op.result_types):
        if isinstance(type, ir.UnrankedTensorType):
            raise failed_to_legalize(op, f"'{type}' has no rank; tosa-infer-shapes may find it")
        if isinstance(type, TensorType) and not isinstance(
            type.element, IntegerType | ir.FloatType
        ):
            if not isinstance(op, _MOVING):
                raise failed_to_legalize(op, f"'{type.element}' is not an integer or float type")
    if isinstance(op, _SIGNED):
        require_signed(op)


_MOVING = (tosa.Concat, tosa.Identity, tosa.Reshape, tosa.Slice, tosa.Transpose)
"""These only move elements, which may then be of any type."""

_SIGNED = (
    *(tosa.Abs, tosa.ArithmeticRightShift, tosa.Mul, tosa.Negate),
    *(tosa.Greater, tosa.GreaterEqual, tosa.Maximum, tosa.Minimum),
    *(tosa.ArgMax, tosa.ReduceMax, tosa.ReduceMin),
    *(tosa.AvgPool2d, tosa.Conv, tosa.MatMul),
)


def require(op: Op, condition: object, reason: str) -> None:
    if not condition:
        raise failed_to_legalize(op, reason)


def known_ints(op: Op, value: Value, what: str) -> list[int]:
    """The elements of an operand that must be constant."""
    ints = tosa.constant_ints(value)
    if ints is None:
        raise failed_to_legalize(op, f"its {what} must be constant")
    return ints


def zero_point(op: Op, value: Value) -> int:
    """A constant zero point. TOSA allows floats none but zero."""
    return 0 if is_float(value.type) else known_ints(op, value, "zero points")[0]


def is_float(type: ir.Type) -> bool:
    """Whether it is a float, or a tensor of them."""
    return isinstance(ir.element_type(type), ir.FloatType)


def require_signed(op: Op) -> None:
    """For the ops that TOSA defines on signed numbers alone, and that a sign would change."""
    for type in op.operand_types:
        if is_unsigned(type):
            raise failed_to_legalize(op, f"it is not defined on '{ir.element_type(type)}'")
