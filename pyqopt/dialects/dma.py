"""The dma dialect: asynchronous copies, and the tokens by which they are awaited."""

from collections.abc import Sequence

from pyqopt import ir
from pyqopt.dialects.async_work import AsyncJoin, AsyncStart, AsyncTokenType, AsyncWait
from pyqopt.ir import (
    DYNAMIC,
    Attr,
    Attribute,
    Constraint,
    IndexType,
    MemRefType,
    Op,
    Operand,
    Operands,
    Result,
    TensorType,
    Value,
    field,
    inferred,
)
from pyqopt.syntax import AttrDef, Parser, Printer, join_mixed, split_mixed
from pyqopt.syntax.codecs import FLAG, INTS


class TokenType(AsyncTokenType, name="dma.token"):
    """Stands for transfers that may be in flight."""


class CompletedTokenAttr(AttrDef, name="dma.completed_token"):
    """The constant token: nothing is pending."""


TOKEN = TokenType()
COMPLETED = CompletedTokenAttr()

_WITH_DIMENSIONS = Constraint("a memref of rank 1 or more", lambda type: type.rank > 0)


class StartTensorCopy(Op, name="dma.start_tensor_copy", traits=[ir.Pure]):
    """Begins to copy a tensor into a memory space, and may pad the end of each dimension.

    The padding is zeros, or with `undef_padding` anything. The result is unusable until awaited.
    """

    copy: Operand[TensorType]
    memory_space: Attr[Attribute]
    result: Result[TensorType]
    high_pad: Operands[IndexType] = field(default=())
    static_high_pad: Attr[tuple[int, ...] | None] = field(INTS, default=None)
    undef_padding: Attr[bool] = field(FLAG, default=False)
    token: Result = inferred(TOKEN)

    @property
    def has_padding(self) -> bool:
        return self.static_high_pad is not None

    @property
    def mixed_high_pad(self) -> list[Value | int]:
        """How much each dimension grows; zeros if there is no padding."""
        return join_mixed(self.high_pad, self.static_high_pad or (0,) * self.copy.type.rank)

    def result_names(self) -> Sequence[str]:
        return "result", "token"

    def verify(self) -> None:
        source, result, pads = self.copy.type, self.result.type, self.static_high_pad
        if source.rank != result.rank:
            raise self.error("failed to verify that all of {copy, result} have same rank")
        if source.element is not result.element:
            raise self.error("failed to verify that all of {copy, result} have same element type")
        if pads is None:
            pads = (0,) * source.rank
        if len(pads) != source.rank:
            raise self.error("expected padding number for every dimension")
        if pads.count(DYNAMIC) != len(self.high_pad):
            raise self.error(f"expected {pads.count(DYNAMIC)} dynamic padding values")
        if any(DYNAMIC < pad < 0 for pad in pads):
            raise self.error("padding must not be negative")
        padded = list(map(ir.add_extents, source.shape, pads))
        if not ir.compatible_extents(padded, result.shape):
            expected = result.with_shape(padded)
            raise self.error(f"expected a result like '{expected}', but got '{result}'")

    @classmethod
    def parse(cls, p: Parser) -> Op:
        p.expect("of")
        copy = p.operand()
        p.expect("to")
        space = p.attribute()
        source: ir.Type | None = None
        # These attributes swallow a following `: type`, which here is that of the source.
        if isinstance(space, ir.OpaqueAttr) and isinstance(space.type, TensorType):
            source, space = space.type, ir.OpaqueAttr(space.name, space.text, None, space.aliases)
        elif isinstance(space, ir.StringAttr) and isinstance(space.type, TensorType):
            source, space = space.type, ir.StringAttr(space.value)
        pads: list[Value] = []
        static_pads, is_undef = None, False
        if source is None and p.accept("pad"):
            p.expect("with")
            is_undef = p.keyword("zero", "undef") == "undef"
            p.expect("by")
            pads, static_pads = split_mixed(p.mixed())
        if source is None and p.accept(":"):
            source = p.type()
        p.expect("->")
        result = p.type()
        op = cls(p.resolve(copy, source or result), space, result, pads, static_pads, is_undef)
        return op.with_attributes(p.attr_dict())

    def print(self, out: Printer) -> str:
        text = f" of {out.value(self.copy)} to {out.attribute(self.memory_space)}"
        shown = ["memory_space", "static_high_pad"]
        if self.has_padding:
            filler = "undef" if self.undef_padding else "zero"
            text += f" pad with {filler} by [{out.mixed(self.mixed_high_pad)}]"
            shown.append("undef_padding")
        if self.has_padding or self.copy.type is not self.result.type:
            text += f" : {out.type_of(self.copy)}"
        return f"{text} -> {out.type_of(self.result)}{out.attr_dict(self, shown)}"


class WaitForTensorCopy(Op, name="dma.wait_for_tensor_copy", traits=[ir.Pure]):
    """The finished copy; it names the original so that nothing overwrites that meanwhile."""

    transfer_tensor: Operand[TensorType]
    token: Operand = field(type=TOKEN)
    copy: Operand[TensorType]
    result: Result[TensorType] = inferred(ir.like("transfer_tensor"))
    syntax = (
        "`of` $copy `:` type($copy) `to` $transfer_tensor `using` $token "
        "`->` type($transfer_tensor) attr-dict"
    )


class Transfer(AsyncStart):
    """Writes a buffer by the DMA engine."""


class StartTransfer(Transfer, name="dma.start_transfer"):
    """Begins to copy one buffer to another, whatever their layouts and memory spaces."""

    source: Operand[MemRefType] = field(_WITH_DIMENSIONS)
    dest: Operand[MemRefType] = field(_WITH_DIMENSIONS)
    token: Result = inferred(TOKEN)
    syntax = "`from` $source `:` type($source) `to` $dest `:` type($dest) attr-dict"

    def verify(self) -> None:
        if self.source.type.element is not self.dest.type.element:
            raise self.error("requires the same element type for all operands")
        if not ir.compatible_shapes(self.source.type, self.dest.type):
            raise self.error("requires the same shape for all operands")


class StartZeroMemTransfer(Transfer, name="dma.start_zero_mem_transfer"):
    """Begins to set every bit of a buffer to zero."""

    filled: Operand[MemRefType] = field(_WITH_DIMENSIONS)
    token: Result = inferred(TOKEN)
    syntax = "$filled `:` type($filled) attr-dict"


class WaitForTransfer(AsyncWait, name="dma.wait_for_transfer"):
    """Blocks until the transfers that a token stands for are done."""

    token: Operand = field(type=TOKEN)
    syntax = "$token attr-dict"


class CompletedToken(Op, name="dma.completed_token", traits=[ir.Pure, ir.ConstantLike]):
    """A token with nothing to wait for."""

    token: Result = inferred(TOKEN)
    value = COMPLETED
    syntax = "attr-dict"


class CombineTokens(AsyncJoin, name="dma.combine_tokens", traits=[ir.Pure]):
    """A token that stands for all the given ones."""

    tokens: Operands = field(type=TOKEN)
    result: Result = inferred(TOKEN)
    syntax = "$tokens attr-dict"
