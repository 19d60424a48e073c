"""How a model takes tensors from its host and hands them back: buffer views and fences."""

from collections.abc import Sequence

from pyqopt import ir
from pyqopt.dialects.hal.attributes import DeviceType
from pyqopt.dialects.iree_tensor_ext import verify_dynamic_dims
from pyqopt.ir import (
    Attr,
    Attribute,
    IndexType,
    Op,
    Operand,
    Operands,
    OptOperand,
    Result,
    Results,
    Type,
    field,
    inferred,
    like,
)
from pyqopt.syntax import Parser, Printer, TypeDef
from pyqopt.syntax.codecs import FLAG, INDEX_INT, STRING, IntEnum


class BufferType(TypeDef, name="hal.buffer"):
    """Bytes that the host owns."""


class BufferViewType(TypeDef, name="hal.buffer_view"):
    """A buffer with a shape and an element type."""


class FenceType(TypeDef, name="hal.fence"):
    """A point in time that work may wait for, or signal."""


BUFFER_VIEW, FENCE = BufferViewType(), FenceType()

_AFFINITY = "(`on` `(` $affinity^ `)`)?"
_WAIT = "(`wait` `(` $wait_fence^ `)` `=` `` `>`)?"


class _Flags(IntEnum):
    def print(self, value: str, out: object) -> str:
        return ir.quote(value) if value == "None" else value


_FLAGS = _Flags(["None", "Reserved"])


class _Encoded:
    """`type`, or `encoding as type` where the host sees another type than the program."""

    @staticmethod
    def parse(p: Parser) -> tuple[Type, Type]:
        encoding = p.type()
        return encoding, p.type() if p.accept("as") else encoding

    @staticmethod
    def print(out: Printer, encoding: Type, type: Type) -> str:
        return " as ".join(map(out.attribute, dict.fromkeys([encoding, type])))


class _Dims:
    """`{%a, %b}`, or nothing. The attribute dictionary that may follow has braces too."""

    @staticmethod
    def parse(p: Parser) -> list[ir.Value]:
        is_there = p.token == "{" and p.peek().startswith(("%", "}"))
        return p.operands_in("{}") if is_there else []

    @staticmethod
    def print(out: Printer, dims: Sequence[ir.Value]) -> str:
        return f"{{{out.values(dims)}}}" if dims else ""


class TensorImport(Op, name="hal.tensor.import", traits=[ir.Pure]):
    """The tensor in a buffer or buffer view, once the fence has been reached."""

    source: Operand
    target_dims: Operands[IndexType]
    wait_fence: OptOperand = field(type=FENCE)
    byte_offset: OptOperand[IndexType]
    result: Result
    target_encoding: Attr[Type]
    consume: Attr[bool] = field(FLAG, default=False)
    label: Attr[str | None] = field(STRING, key="name", default=None)
    affinity: Attr[Attribute | None] = field(default=None)
    syntax = f"""
        {_AFFINITY} {_WAIT} (`consume` $consume^)? $source (`offset` `(` $byte_offset^ `)`)?
        ($label^)? `:` type($source) `->` custom<_Encoded>($target_encoding, type($result))
        `` custom<_Dims>($target_dims) attr-dict
    """

    def verify(self) -> None:
        verify_dynamic_dims(self, self.result.type, self.target_dims)


class TensorExport(Op, name="hal.tensor.export", traits=[ir.Pure]):
    """A tensor as a buffer or buffer view."""

    source: Operand
    source_dims: Operands[IndexType]
    result: Result
    source_encoding: Attr[Type]
    label: Attr[str | None] = field(STRING, key="name", default=None)
    affinity: Attr[Attribute | None] = field(default=None)
    syntax = f"""
        {_AFFINITY} $source ($label^)? `:` custom<_Encoded>($source_encoding, type($source))
        (`{{` $source_dims^ `}}`)? `->` type($result) attr-dict
    """

    def verify(self) -> None:
        verify_dynamic_dims(self, self.source.type, self.source_dims)


class TensorAlias(Op, name="hal.tensor.alias"):
    """Its operand, which is also left in storage that the host has given."""

    source: Operand
    source_dims: Operands[IndexType]
    storage: Operand
    wait_fence: OptOperand = field(type=FENCE)
    result: Result = inferred(like("source"))
    affinity: Attr[Attribute | None] = field(default=None)
    syntax = f"""
        {_AFFINITY} {_WAIT} $source `:` type($source) (`{{` $source_dims^ `}}`)?
        `to` $storage `:` type($storage) attr-dict
    """

    def verify(self) -> None:
        verify_dynamic_dims(self, self.source.type, self.source_dims)


class TensorBarrier(Op, name="hal.tensor.barrier"):
    """Its operands. It signals the fence once they are all computed."""

    sources: Operands
    signal_fence: Operand[FenceType]
    outputs: Results = inferred(like("sources"))
    syntax = """
        `join` `` `(` $sources `:` type($sources) `)` `=` `` `>`
        $signal_fence `:` qualified(type($signal_fence)) attr-dict-with-keyword
    """


class BufferViewDim(Op, name="hal.buffer_view.dim", traits=[ir.Pure]):
    """One size of a buffer view."""

    buffer_view: Operand[BufferViewType]
    index: Attr[int] = field(INDEX_INT)
    result: Result[IndexType] = inferred(ir.INDEX)
    syntax = """
        `<` $buffer_view `:` qualified(type($buffer_view)) `>` `` `[` $index `]`
        `:` type($result) attr-dict-with-keyword
    """


class DevicesGet(Op, name="hal.devices.get", traits=[ir.Pure]):
    """The device of a number."""

    index: Operand[IndexType]
    result: Result = inferred(DeviceType())
    syntax = "$index attr-dict `:` qualified(type($result))"

    def result_names(self) -> Sequence[str]:
        source = self.index.op
        number = source.properties.get("value") if source and source.has(ir.ConstantLike) else None
        return (f"device_{number.value if isinstance(number, ir.IntegerAttr) else 'n'}",)


class FenceCreate(Op, name="hal.fence.create"):
    """A new fence, not yet signalled."""

    device: Operand[DeviceType]
    flags: Attr[str] = field(_FLAGS)
    result: Result = inferred(FENCE)
    result_name = "fence"
    syntax = """
        `device` `(` $device `:` qualified(type($device)) `)` `flags` `(` $flags `)`
        `:` qualified(type($result)) attr-dict-with-keyword
    """


class FenceSignal(Op, name="hal.fence.signal"):
    """Signals a fence."""

    fence: Operand[FenceType]
    syntax = "`<` $fence `:` qualified(type($fence)) `>` attr-dict-with-keyword"


class FenceAwait(Op, name="hal.fence.await"):
    """Waits for fences, and gives 0 once all are signalled."""

    timeout_millis: Operand = field(type=ir.I32)
    fences: Operands = field(type=FENCE)
    flags: Attr[str] = field(_FLAGS)
    status: Result = inferred(ir.I32)
    result_name = "status"
    syntax = """
        `until` `(` `[` $fences `]` `)` `timeout_millis` `(` $timeout_millis `)`
        `flags` `(` $flags `)` `:` type($status) attr-dict-with-keyword
    """
