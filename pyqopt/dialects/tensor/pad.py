"""`tensor.pad`."""

from collections.abc import Sequence
from typing import Self

from pyqopt import ir
from pyqopt.dialects.regions import verify_one_block
from pyqopt.dialects.slices import Mixed
from pyqopt.dialects.tensor.constraints import RANKED
from pyqopt.dialects.tensor.elements import Yield
from pyqopt.ir import (
    DYNAMIC,
    INDEX,
    Attr,
    Block,
    Body,
    Diagnostic,
    IndexType,
    Op,
    Operand,
    Operands,
    Region,
    Result,
    TensorType,
    Value,
    field,
)
from pyqopt.ir.extents import add_extents
from pyqopt.syntax import join_mixed, split_mixed
from pyqopt.syntax.codecs import FLAG, INTS


class Pad(
    Op,
    name="tensor.pad",
    traits=[
        ir.Pure,
        ir.RecursiveEffects,
        ir.ImplicitTerminator("tensor.yield"),
        ir.VerifiedBySignature,
    ],
):
    """A tensor with elements added at both ends of each dimension.

    The body computes an added element from its indices in the result. `nofold` asks for a new
    tensor even where nothing is added.
    """

    source: Operand[TensorType] = field(RANKED)
    low: Operands[IndexType]
    high: Operands[IndexType]
    static_low: Attr[tuple[int, ...]] = field(INTS)
    static_high: Attr[tuple[int, ...]] = field(INTS)
    result: Result[TensorType] = field(RANKED)
    body: Body
    nofold: Attr[bool] = field(FLAG, default=False)
    syntax = (
        "$source (`nofold` $nofold^)? `low` `` mixed($low, $static_low) "
        "`high` `` mixed($high, $static_high) $body attr-dict `:` type($source) `to` type($result)"
    )
    result_name = "padded"

    @classmethod
    def build(
        cls,
        source: Value,
        low: Mixed,
        high: Mixed,
        padding: Value | Region,
        type: TensorType | None = None,
        nofold: bool = False,
    ) -> Self:
        """Pad with one value, or with a body. By default the result type is inferred."""
        assert isinstance(source.type, TensorType)
        (lows, static_low), (highs, static_high) = split_mixed(low), split_mixed(high)
        if type is None:
            shape = cls.infer_shape(source.type.shape, static_low, static_high)
            type = source.type.with_shape(shape)
        if isinstance(padding, Value):
            padding = Region(Block([INDEX] * type.rank, [Yield(padding)]))
        return cls(source, lows, highs, static_low, static_high, type, padding, nofold)

    @staticmethod
    def infer_shape(shape: Sequence[int], low: Sequence[int], high: Sequence[int]) -> list[int]:
        parts = zip(shape, low, high, strict=True)
        return [add_extents(add_extents(size, before), after) for size, before, after in parts]

    @property
    def mixed_low(self) -> list[Value | int]:
        return join_mixed(self.low, self.static_low)

    @property
    def mixed_high(self) -> list[Value | int]:
        return join_mixed(self.high, self.static_high)

    @property
    def padding_value(self) -> Value | None:
        """The value of all added elements, if it is a constant or comes from outside the body.

        A constant may be defined inside the body.
        """
        block = self.body.block
        value = block.terminator.operands[0]
        is_constant = isinstance(value.owner, Op) and value.owner.has(ir.ConstantLike)
        return value if is_constant or value.block is not block else None

    def verify(self) -> None:
        verify_one_block(self, "region")
        source, result = self.source.type, self.result.type
        low, high = self.static_low, self.static_high
        if not len(low) == len(high) == source.rank:
            raise Diagnostic(
                self.loc,
                f"failed to infer expectedType from sourceType '{source}', specified resultType "
                f"is '{result}'",
            )
        if (low.count(DYNAMIC), high.count(DYNAMIC)) != self.segments[1:]:
            raise self.error("expected one operand for each dynamic amount of padding")
        shape = self.infer_shape(source.shape, low, high)
        if (
            result.rank != source.rank
            or any(
                size not in (DYNAMIC, given)
                for size, given in zip(shape, result.shape, strict=True)
            )
            or result.element is not source.element
        ):
            raise Diagnostic(
                self.loc,
                f"specified type '{result}' does not match the inferred type "
                f"'{TensorType(shape, source.element)}'",
            )

    def verify_regions(self) -> None:
        block, result = self.body.block, self.result.type
        if len(block.arguments) != result.rank:
            raise Diagnostic(self.loc, f"expected the block to have {result.rank} arguments")
        for argument in block.arguments:
            if argument.type is not INDEX:
                raise self.error(f"expected block argument {argument.index + 1} to be an index")
        if block.terminator.operand_types != [result.element]:
            raise self.error("expected yield type to match shape element type")
