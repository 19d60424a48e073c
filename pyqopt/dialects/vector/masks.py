"""Ops that make masks, and `vector.mask`, which puts another op under one."""

from collections.abc import Sequence
from typing import Self

from pyqopt import ir
from pyqopt.dialects.regions import verify_no_arguments
from pyqopt.dialects.vector.common import (
    ANY_MASK,
    MASK,
    Dim,
    vector_dims,
    vector_of,
)
from pyqopt.ir import (
    Attr,
    Body,
    IndexType,
    Op,
    Operand,
    Operands,
    OptOperand,
    Region,
    Result,
    Results,
    Type,
    Value,
    VectorType,
    field,
)
from pyqopt.ir.field_checks import verify_alone
from pyqopt.syntax import Parser, Printer
from pyqopt.syntax.codecs import INTS


class ConstantMask(Op, name="vector.constant_mask", traits=[ir.Pure]):
    """A mask that is set in a box at its origin. A scalable dimension is all set or all clear."""

    mask_dim_sizes: Attr[Sequence[int]] = field(INTS)
    result: Result[VectorType] = field(ANY_MASK)
    syntax = "$mask_dim_sizes attr-dict `:` type($result)"

    def verify(self) -> None:
        sizes, type = self.mask_dim_sizes, self.result.type
        if not type.rank:
            if len(sizes) != 1:
                raise self.error("array attr must have length 1 for 0-D vectors")
            if sizes[0] not in (0, 1):
                raise self.error("mask dim size must be either 0 or 1 for 0-D vectors")
            return
        if len(sizes) != type.rank:
            raise self.error("must specify array attr of size equal vector result rank")
        for size, (extent, is_scalable) in zip(sizes, vector_dims(type), strict=True):
            if not 0 <= size <= extent:
                raise self.error("array attr of size out of bounds of vector result dimension size")
            if is_scalable and size not in (0, extent):
                raise self.error("only supports 'none set' or 'all set' scalable dimensions")
        if any(sizes) and not all(sizes):
            raise self.error(
                "expected all mask dim sizes to be zeros, "
                "as a result of conjunction with zero mask dim"
            )


class CreateMask(Op, name="vector.create_mask", traits=[ir.Pure]):
    """A mask that is set in a box at its origin. Each size is clamped to its dimension."""

    mask_dim_sizes: Operands[IndexType]
    result: Result[VectorType] = field(ANY_MASK)
    syntax = "$mask_dim_sizes attr-dict `:` type($result)"

    def verify(self) -> None:
        rank = self.result.type.rank
        if len(self.operands) != max(rank, 1):
            raise self.error(
                "must specify an operand for each result vector dimension"
                if rank
                else "must specify exactly one operand for 0-D create_mask"
            )


class Maskable(Op):
    """An op that `vector.mask` can hold: MLIR's MaskableOpInterface.

    While it is masked it must stay the only op in that region, and works only on the set lanes.
    """

    supports_passthru = False

    @property
    def mask_dims(self) -> list[Dim]:
        """The dimensions that a mask around it must have."""
        raise NotImplementedError

    @property
    def masking_op(self) -> "Mask | None":
        parent = self.parent_op
        return parent if isinstance(parent, Mask) else None

    @property
    def is_masked(self) -> bool:
        return isinstance(self.parent_op, Mask)


class Yield(Op, name="vector.yield", traits=[ir.Pure, ir.Terminator, ir.ReturnLike]):
    """Gives the results of `vector.mask`."""

    values: Operands
    syntax = "attr-dict ($values^ `:` type($values))?"


class MaskedOp:
    """`{ op }` on one line. The names of its results and the `vector.yield` are left out."""

    @staticmethod
    def parse(p: Parser) -> Region:
        loc = p.loc_at(p.op_name)
        region = p.region()
        block = region.blocks[-1] if region.blocks else region.add_block(ir.Block())
        if not isinstance(block.last, Yield):
            block.insert(Yield(block.last.results if block.last else []).with_loc(loc))
        return region

    @staticmethod
    def print(out: Printer, region: Region) -> str:
        op = region.block.ops[0]
        text = out.op(op)
        return f"{{ {text.partition(' = ')[2] if op.results else text} }}"


class MaskResults:
    """`-> types`, or nothing. The pass-through value has the type of the first result."""

    @staticmethod
    def parse(p: Parser, passthru: Value | None) -> tuple[list[Type], Type | None]:
        types = p.arrow_types()
        if passthru is not None and not types:
            raise p.error("expects a result if passthru operand is provided", p.op_name)
        return types, None if passthru is None else types[0]

    @staticmethod
    def print(out: Printer, passthru: Value | None, types: Sequence[Type], _: Type | None) -> str:
        return out.arrow_types(types)


class Mask(Op, name="vector.mask", traits=[ir.RecursiveEffects, ir.SingleBlock, ir.traits.Masking]):
    """Runs the op in its region on the lanes that are set; the others get `passthru`, if given."""

    mask: Operand[VectorType] = field(MASK)
    outputs: Results
    mask_region: Body
    passthru: OptOperand = field(default=None)
    syntax = (
        "$mask (`,` $passthru^)? custom<MaskedOp>($mask_region) attr-dict `:` type($mask) "
        "`` custom<MaskResults>(ref($passthru), type($outputs), type($passthru))"
    )

    @classmethod
    def build(cls, mask: Value, masked: Op, passthru: Value | None = None) -> Self:
        """`masked` must not be in a block yet."""
        region = Region()
        block = region.add_block(ir.Block())
        block.insert(masked)
        block.insert(Yield(masked.results).with_loc(masked.loc))
        return cls(mask, masked.result_types, region, passthru)

    @property
    def masked_op(self) -> Op | None:
        """None if the region only yields."""
        first = self.mask_region.block.first
        return None if isinstance(first, Yield) else first

    def verify(self) -> None:
        blocks = self.mask_region.blocks
        if not blocks or not isinstance(blocks[0].last, Yield):
            raise self.error("expects a terminator within the mask region")
        verify_no_arguments(self)
        if len(blocks[0].ops) > 2:
            raise self.error("expects only one operation to mask")
        yielded, masked = blocks[0].last.operands, self.masked_op
        if len(yielded) != len(self.results):
            raise self.error("expects number of results to match mask region yielded values")
        if masked is not None:
            self._verify_masked(masked, yielded)
        if [value.type for value in yielded] != self.result_types:
            raise self.error("expects result type to match maskable operation result type")
        if self.passthru is not None and [self.passthru.type] != self.result_types:
            raise self.error("expects passthru type to match result type")

    def _verify_masked(self, masked: Op, yielded: Sequence[Value]) -> None:
        if masked.is_registered and not isinstance(masked, Maskable):
            raise self.error("expects a MaskableOpInterface within the mask region")
        if len(masked.results) != len(self.results):
            raise self.error(
                "expects number of results to match maskable operation number of results"
            )
        if list(masked.results) != list(yielded):
            raise self.error(
                "expects all the results from the MaskableOpInterface to match all the values "
                "returned by the terminator"
            )
        if isinstance(masked, Maskable):
            # Its mask's shape can be worked out only if it is sound.
            verify_alone(masked)
            if self.mask.type is not (expected := vector_of(masked.mask_dims, ir.I1)):
                raise self.error(f"expects a '{expected}' mask for the maskable operation")
            if self.passthru is not None and not masked.supports_passthru:
                raise self.error("doesn't expect a passthru argument for this maskable operation")
