"""The ops that change the type or the scale of numbers."""

from collections.abc import Sequence

from pyqopt import ir
from pyqopt.dialects.tosa import checks
from pyqopt.dialects.tosa import constraints as kinds
from pyqopt.dialects.tosa.attributes import BLOCK_LENGTH, BLOCK_SIZE, ROUNDING_MODE
from pyqopt.dialects.tosa.base import Tensor, TosaOp, WithEnums
from pyqopt.dialects.tosa.checks import (
    Shape,
    are_static,
    constant_ints,
    differ,
    shape_of,
    sizes_of,
    storage_type,
)
from pyqopt.ir import DYNAMIC, Attr, Op, Operand, Result, Value, field
from pyqopt.syntax.codecs import BOOL


def _verify_blocks(op: Op, input: Value, output: Value, scale: Value) -> None:
    """For both casts of block-scaled data. The scale goes with the input or with the output."""
    side, data = ("output", output) if scale.op is op else ("input", input)
    if not ir.compatible_shapes(input.type, output.type):
        raise op.error(
            f"require compatible shapes for input_data ('{input.type}') and "
            f"output_data ('{output.type}')"
        )
    length = sizes_of(input, 1)[-1]
    if are_static(length) and length % BLOCK_LENGTH:
        raise op.error(
            f"expect last dimension of input_data ({length}) to be divisible by "
            f"block_size ({BLOCK_LENGTH})"
        )
    sizes, scales = shape_of(data), shape_of(scale)
    if sizes is None or scales is None:
        return
    if not ir.compatible_extents(sizes[:-1], scales[:-1]):
        raise op.error(
            f"require compatible shapes for {side}_data ('{data.type}') and "
            f"{side}_scale ('{scale.type}') except for the last dimension"
        )
    if are_static(sizes[-1]) and differ(scales[-1], sizes[-1] // BLOCK_LENGTH):
        raise op.error(
            f"expect last dimension of {side}_scale ({scales[-1]}) to be equal to last dimension "
            f"of {side}_data / block_size ({sizes[-1] // BLOCK_LENGTH})"
        )


class Cast(TosaOp, name="tosa.cast", traits=[ir.Pure]):
    """Converts each element. A float becomes the nearest integer, saturated."""

    input: Operand[Tensor] = field(kinds.TENSOR)
    output: Result[Tensor] = field(kinds.TENSOR)

    def infer_shapes(self) -> list[Shape]:
        return [shape_of(self.input)]

    def verify(self) -> None:
        checks.verify_one_shape(self)


class CastFromBlockScaled(WithEnums, name="tosa.cast_from_block_scaled", traits=[ir.Pure]):
    """Multiplies each block of the last dimension by its scale."""

    input_data: Operand[Tensor] = field(kinds.MX_DATA)
    input_scale: Operand[Tensor] = field(kinds.MX_SCALES)
    output_data: Result[Tensor] = field(kinds.WITH_DIMS)
    block_size: Attr[str] = field(BLOCK_SIZE)

    def infer_shapes(self) -> list[Shape]:
        return [shape_of(self.input_data)]

    def verify(self) -> None:
        _verify_blocks(self, self.input_data, self.output_data, self.input_scale)


class CastToBlockScaled(WithEnums, name="tosa.cast_to_block_scaled", traits=[ir.Pure]):
    """Takes a power of two out of each block of the last dimension."""

    input_data: Operand[Tensor] = field(kinds.WITH_DIMS)
    output_data: Result[Tensor] = field(kinds.MX_DATA)
    output_scale: Result[Tensor] = field(kinds.MX_SCALES)
    block_size: Attr[str] = field(BLOCK_SIZE)

    def result_names(self) -> Sequence[str]:
        return "output_data", "output_scale"

    def infer_shapes(self) -> list[Shape]:
        shape = shape_of(self.input_data)
        if shape is None:
            return [None, None]
        return [shape, (*shape[:-1], shape[-1] // BLOCK_LENGTH if shape[-1] > 0 else DYNAMIC)]

    def verify(self) -> None:
        _verify_blocks(self, self.input_data, self.output_data, self.output_scale)


class Rescale(WithEnums, name="tosa.rescale", traits=[ir.Pure]):
    """((x - input_zp) * multiplier >> shift) + output_zp, rounded and saturated."""

    input: Operand[Tensor] = field(kinds.TENSOR)
    multiplier: Operand[Tensor] = field(kinds.MULTIPLIERS)
    shift: Operand[Tensor] = field(kinds.SHIFTS)
    input_zp: Operand[Tensor] = field(kinds.ZERO_POINT)
    output_zp: Operand[Tensor] = field(kinds.ZERO_POINT)
    output: Result[Tensor] = field(kinds.TENSOR)
    scale32: Attr[bool] = field(BOOL)
    rounding_mode: Attr[str] = field(ROUNDING_MODE)
    per_channel: Attr[bool] = field(BOOL)
    input_unsigned: Attr[bool] = field(BOOL)
    output_unsigned: Attr[bool] = field(BOOL)

    def infer_shapes(self) -> list[Shape]:
        return [shape_of(self.input)]

    def verify(self) -> None:
        self._verify_side("input", self.input, self.input_zp, self.input_unsigned)
        self._verify_side("output", self.output, self.output_zp, self.output_unsigned)
        element = ir.I32 if self.scale32 else ir.I16
        if self.multiplier.type.element is not element:
            raise self.error(
                f"expect {element} element type for multiplier for "
                f"scale32={str(self.scale32).lower()}, got '{self.multiplier.type.element}'"
            )
        input = shape_of(self.input)
        if input is None:
            return
        if self.per_channel and not input:
            raise self.error(
                "requires input to be at least rank 1 when per_channel is true, but got rank 0"
            )
        channels = input[-1] if self.per_channel else 1
        for name, operand in ("multiplier", self.multiplier), ("shift", self.shift):
            if differ(size := sizes_of(operand, 1)[0], channels):
                raise self.error(
                    f"expect shape of {{ {channels} }} for {name} input, got {{ {size} }}"
                )

    def _verify_side(self, name: str, value: Value, zero_point: Value, is_unsigned: bool) -> None:
        element, other = storage_type(value), storage_type(zero_point)
        if not isinstance(element, ir.IntegerType):
            raise self.error(f"expect {name} to have integer element type, got '{element}'")
        if not isinstance(other, ir.IntegerType) or other.width != element.width:
            raise self.error(
                f"expected {name} and {name}_zp to both be integer of the same bitwidth, "
                f"but got '{element}' vs. '{other}'"
            )
        number = next(iter(constant_ints(zero_point) or ()), 0)
        if element.width == 8 or number == 0:
            return
        if element.width != 16 or not is_unsigned:
            raise self.error(f"expect {name}_zp of 0, got {number}")
        if abs(number) != 2**15:
            raise self.error(
                f"expect {name}_zp of 0 or 32768 for unsigned int16 {name}, got {number % 2**16}"
            )


class ApplyScale(
    WithEnums, name="tosa.apply_scale", traits=[ir.Pure, ir.Elementwise, ir.VerifiedBySignature]
):
    """value * multiplier >> shift, rounded: what `rescale` and a shifted `mul` are lowered to."""

    value: Operand[ir.Type] = field(kinds.INTEGER_LIKE)
    multiplier: Operand[ir.Type] = field(kinds.INTEGER_LIKE)
    shift: Operand[ir.Type] = field(kinds.I8_LIKE)
    output: Result[ir.Type] = field(kinds.INTEGER_LIKE)
    rounding_mode: Attr[str] = field(ROUNDING_MODE)
