"""The ops that work element by element."""

import math
from collections.abc import Sequence

from pyqopt import ir
from pyqopt.dialects.tosa import checks
from pyqopt.dialects.tosa import constraints as kinds
from pyqopt.dialects.tosa.base import Tensor, TosaOp, WithNanMode
from pyqopt.dialects.tosa.checks import (
    Shape,
    broadcast_shape,
    constant_ints,
    listed,
    shape_of,
    storage_type,
)
from pyqopt.ir import DYNAMIC, Attr, Operand, Result, Value, field
from pyqopt.syntax.codecs import BOOL


def _broadcast(operands: Sequence[Value]) -> Shape:
    shapes = [shape for shape in map(shape_of, operands) if shape is not None]
    return broadcast_shape(shapes) if len(shapes) == len(operands) else None


class Elementwise(TosaOp, traits=[ir.Pure]):
    """Works element by element on operands of one rank, whose dimensions of size 1 broadcast."""

    def infer_shapes(self) -> list[Shape]:
        return [_broadcast(self.operands)]

    def verify(self) -> None:
        shapes = [shape for shape in map(shape_of, self.operands) if shape is not None]
        if not shapes:
            return
        whole, result = broadcast_shape(shapes), shape_of(self.results[0])
        if whole is None:
            raise self.error("operands don't have broadcast-compatible shapes")
        if result is not None and not ir.compatible_extents(
            whole, result[len(result) - len(whole) :]
        ):
            raise self.error(
                f"result type '{listed(result, 'x')}' not broadcast compatible with "
                f"broadcasted operands's shapes '{listed(whole, 'x')}'"
            )
        if len({*map(len, shapes)}) > 1:
            raise self.error("operands don't have matching ranks")
        if result is not None and len(result) != len(whole):
            raise self.error("result type has different rank than operands")


class Unary(Elementwise):
    """Its result has the shape and element type of its operand."""

    input1: Operand[Tensor] = field(kinds.TENSOR)
    output: Result[Tensor] = field(kinds.TENSOR)

    def verify(self) -> None:
        super().verify()
        checks.verify_one_element_type(self, [self.input1, self.output])


class Binary(Elementwise):
    """Its operands and result have one element type."""

    input1: Operand[Tensor] = field(kinds.TENSOR)
    input2: Operand[Tensor] = field(kinds.TENSOR)
    output: Result[Tensor] = field(kinds.TENSOR)

    def verify(self) -> None:
        super().verify()
        checks.verify_one_element_type(self, [*self.operands, self.output])


class Logical(Binary, traits=[ir.Commutative]):
    """A binary op on booleans."""

    input1: Operand[Tensor] = field(kinds.BOOLS)
    input2: Operand[Tensor] = field(kinds.BOOLS)
    output: Result[Tensor] = field(kinds.BOOLS)


class Comparison(Elementwise):
    """Compares operands of one element type."""

    input1: Operand[Tensor] = field(kinds.TENSOR)
    input2: Operand[Tensor] = field(kinds.TENSOR)
    output: Result[Tensor] = field(kinds.BOOLS)

    def verify(self) -> None:
        super().verify()
        checks.verify_one_element_type(self, self.operands)


class Abs(Unary, name="tosa.abs"):
    """The absolute value."""


class BitwiseNot(Unary, name="tosa.bitwise_not"):
    """Inverts each bit."""


class Ceil(Unary, name="tosa.ceil"):
    """Rounds up."""


class Clz(Unary, name="tosa.clz"):
    """Counts leading zero bits."""


class Erf(Unary, name="tosa.erf"):
    """The error function."""


class Exp(Unary, name="tosa.exp"):
    """e to the power of the operand."""


class Floor(Unary, name="tosa.floor"):
    """Rounds down."""


class Log(Unary, name="tosa.log"):
    """The natural logarithm."""


class Reciprocal(Unary, name="tosa.reciprocal"):
    """1 / x."""


class Rsqrt(Unary, name="tosa.rsqrt"):
    """1 / sqrt(x)."""


class Sigmoid(Unary, name="tosa.sigmoid"):
    """1 / (1 + exp(-x))."""


class Tanh(Unary, name="tosa.tanh"):
    """The hyperbolic tangent."""


class Cos(Unary, name="tosa.cos"):
    """The cosine."""

    input1: Operand[Tensor] = field(kinds.FLOATS)
    output: Result[Tensor] = field(kinds.FLOATS)


class Sin(Unary, name="tosa.sin"):
    """The sine."""

    input1: Operand[Tensor] = field(kinds.FLOATS)
    output: Result[Tensor] = field(kinds.FLOATS)


class LogicalNot(Unary, name="tosa.logical_not"):
    """Not."""

    input1: Operand[Tensor] = field(kinds.BOOLS)
    output: Result[Tensor] = field(kinds.BOOLS)


class Clamp(WithNanMode, Unary, name="tosa.clamp", traits=[ir.VerifiedBySignature]):
    """Limits each element to the range from `min_val` to `max_val`."""

    min_val: Attr[ir.IntegerAttr | ir.FloatAttr]
    max_val: Attr[ir.IntegerAttr | ir.FloatAttr]

    def verify(self) -> None:
        super().verify()
        low, high = self.min_val, self.max_val
        if not low.type is high.type is storage_type(self.input1):
            raise self.error(
                "min/max attributes types are incompatible with input/output element types."
            )
        got = f"got min_val={low}, max_val={high}"
        if math.isnan(low.value) or math.isnan(high.value):
            raise self.error(f"min/max attributes should not be 'NaN', {got}")
        # As an integer attribute, `true` is -1.
        if abs(low.value) > abs(high.value) if low.type is ir.I1 else low.value > high.value:
            raise self.error(f"expected min_val <= max_val, {got}")


class Add(Binary, name="tosa.add", traits=[ir.Commutative]):
    """A sum. Integers must not overflow."""


class BitwiseAnd(Binary, name="tosa.bitwise_and", traits=[ir.Commutative]):
    """The bits set in both."""


class BitwiseOr(Binary, name="tosa.bitwise_or", traits=[ir.Commutative]):
    """The bits set in either."""


class BitwiseXor(Binary, name="tosa.bitwise_xor", traits=[ir.Commutative]):
    """The bits set in just one."""


class Sub(Binary, name="tosa.sub"):
    """A difference. Integers must not overflow."""


class Pow(Binary, name="tosa.pow"):
    """The first operand to the power of the second."""


class LogicalLeftShift(Binary, name="tosa.logical_left_shift"):
    """Shifts left, by less than the width."""


class LogicalRightShift(Binary, name="tosa.logical_right_shift"):
    """Shifts right, by less than the width, and fills with zeros."""


class ArithmeticRightShift(Binary, name="tosa.arithmetic_right_shift"):
    """Shifts right and keeps the sign. With `round`, adds the last bit shifted out."""

    round: Attr[bool] = field(BOOL)


class IntDiv(Binary, name="tosa.intdiv"):
    """A signed quotient, rounded toward zero."""

    input1: Operand[Tensor] = field(kinds.WIDE_INTEGERS)
    input2: Operand[Tensor] = field(kinds.WIDE_INTEGERS)
    output: Result[Tensor] = field(kinds.WIDE_INTEGERS)


class Maximum(WithNanMode, Binary, name="tosa.maximum", traits=[ir.Commutative]):
    """The larger operand."""


class Minimum(WithNanMode, Binary, name="tosa.minimum", traits=[ir.Commutative]):
    """The smaller operand."""


class LogicalAnd(Logical, name="tosa.logical_and"):
    """Whether both hold."""


class LogicalOr(Logical, name="tosa.logical_or"):
    """Whether either holds."""


class LogicalXor(Logical, name="tosa.logical_xor"):
    """Whether just one holds."""


class Equal(Comparison, name="tosa.equal", traits=[ir.Commutative]):
    """a == b."""


class Greater(Comparison, name="tosa.greater"):
    """a > b."""


class GreaterEqual(Comparison, name="tosa.greater_equal"):
    """a >= b."""


class Select(Elementwise, name="tosa.select"):
    """`input2` where `input1` holds, and `input3` elsewhere."""

    input1: Operand[Tensor] = field(kinds.BOOLS)
    input2: Operand[Tensor] = field(kinds.TENSOR)
    input3: Operand[Tensor] = field(kinds.TENSOR)
    output: Result[Tensor] = field(kinds.TENSOR)

    def verify(self) -> None:
        super().verify()
        checks.verify_same_storage(self, self.input2, self.output)
        checks.verify_same_storage(self, self.input3, self.output)


class Mul(TosaOp, name="tosa.mul", traits=[ir.Pure]):
    """A product. One of i32 is shifted right by `shift`, and rounded."""

    input1: Operand[Tensor] = field(kinds.TENSOR)
    input2: Operand[Tensor] = field(kinds.TENSOR)
    shift: Operand[Tensor] = field(kinds.SCALAR_I8)
    output: Result[Tensor] = field(kinds.TENSOR)

    def infer_shapes(self) -> list[Shape]:
        return [_broadcast(self.operands[:2])]

    def verify(self) -> None:
        self._verify_elements()
        a, b, result = map(shape_of, [self.input1, self.input2, self.output])
        if a is not None and b is not None:
            if len(a) != len(b):
                raise self.error(
                    f"a and b operands don't have matching ranks, got {len(a)} and {len(b)}"
                )
            if broadcast_shape([a, b]) is None:
                raise self.error(
                    "a and b operands don't have broadcast-compatible shapes, "
                    f"got '{self.input1.type}' and '{self.input2.type}'"
                )
        for name, shape in ("a", a), ("b", b):
            if shape is not None and result is not None and len(shape) != len(result):
                raise self.error(
                    f"result type has different rank than {name}, got {len(result)} vs {len(shape)}"
                )

    def _verify_elements(self) -> None:
        a, b, result = map(storage_type, [self.input1, self.input2, self.output])
        if not isinstance(self.output.type.element, ir.IntegerType):
            checks.verify_one_element_type(self, [self.input1, self.input2, self.output])
            if any(constant_ints(self.shift) or ()):
                raise self.error("require shift to be 0 for float type")
        elif a is not b or not isinstance(a, ir.IntegerType):
            raise self.error("requires the same element type for all operands")
        elif a.width > (ir.bit_width(result) or 0):
            raise self.error("invalid data type size for operands or result")


class Negate(TosaOp, name="tosa.negate", traits=[ir.Pure]):
    """output_zp - (x - input1_zp), saturated."""

    input1: Operand[Tensor] = field(kinds.TENSOR)
    input1_zp: Operand[Tensor] = field(kinds.ZERO_POINT)
    output_zp: Operand[Tensor] = field(kinds.ZERO_POINT)
    output: Result[Tensor] = field(kinds.TENSOR)

    def infer_shapes(self) -> list[Shape]:
        return [shape_of(self.input1)]

    def verify(self) -> None:
        checks.verify_same_storage(self, self.input1, self.output)
        if not ir.compatible_shapes(self.input1.type, self.output.type):
            raise self.error("requires the same shape for input1 and output")
        checks.verify_zero_point_type(self, "input1", self.input1, self.input1_zp)
        checks.verify_zero_point_type(self, "output", self.output, self.output_zp)
        checks.verify_zero_point(self, "input1", self.input1_zp)
        checks.verify_zero_point(self, "output", self.output_zp)


class Table(TosaOp, name="tosa.table", traits=[ir.Pure]):
    """Looks an i8 up in 256 entries, or interpolates an i16 in 513."""

    input1: Operand[Tensor] = field(kinds.TENSOR)
    table: Operand[Tensor] = field(kinds.RANK_1)
    output: Result[Tensor] = field(kinds.TENSOR)

    def infer_shapes(self) -> list[Shape]:
        return [shape_of(self.input1)]

    def verify(self) -> None:
        input, output = shape_of(self.input1), shape_of(self.output)
        if input is None or output is None:
            return
        if len(input) != len(output):
            raise self.error("expected input tensor rank to equal result tensor rank")
        for dim, (given, found) in enumerate(zip(input, output, strict=True)):
            if found not in (DYNAMIC, given):
                raise self.error(
                    f"dim(result, {dim}) = {found} doesn't match "
                    f"dim(input, {dim}) = {listed([given])}"
                )
