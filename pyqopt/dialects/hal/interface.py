"""What a dispatch is given: push constants, bindings and its place among the workgroups.

Older IREE numbers constants and bindings within descriptor sets; present IREE names a pipeline
layout. Each op prints in the syntax that matches the attributes it has.
"""

from collections.abc import Sequence
from typing import Any, ClassVar

from pyqopt import ir
from pyqopt.dialects.dispatch_tensors import verify_dynamic_dims
from pyqopt.dialects.hal.layout import LAYOUT
from pyqopt.ir import Attr, Attribute, IndexType, Op, Operands, OptOperand, Result, field, inferred
from pyqopt.syntax import Format, Parser, Printer
from pyqopt.syntax.codecs import INDEX_INT, IntCodec, SpelledCodec


class _DescriptorType(SpelledCodec):
    """`#hal.descriptor_type<word>`, spelled as the word."""

    description = "#hal.descriptor_type attribute"

    def accepts(self, attribute: Attribute) -> bool:
        return (
            isinstance(attribute, ir.DialectAttr)
            and attribute.name == "hal.descriptor_type"
            and attribute.body[1:-1].isidentifier()
        )

    def encode(self, value: str) -> Attribute:
        return ir.DialectAttr("hal.descriptor_type", f"<{value}>")

    def decode(self, attribute: ir.DialectAttr) -> str:
        return attribute.body[1:-1]

    def parse(self, p: Parser) -> str:
        return p.keyword()

    def print(self, value: str, out: Printer) -> str:
        return value


_FLAGS = ("ReadOnly", "Indirect")


class _DescriptorFlags(IntCodec):
    """A bit set, spelled `None`, `ReadOnly` or `"ReadOnly|Indirect"`."""

    def accepts(self, attribute: Any) -> bool:
        return super().accepts(attribute) and 0 <= attribute.value < 1 << len(_FLAGS)

    def parse(self, p: Parser) -> int:
        words = (p.string() if p.kind == "STRING" else p.keyword()).replace(" ", "").split("|")
        if not {"None", *_FLAGS}.issuperset(words):
            raise p.error(f"expected one of: None, {', '.join(_FLAGS)}", p.pos - 1)
        return sum(1 << bit for bit, flag in enumerate(_FLAGS) if flag in words)

    def print(self, value: int, out: Printer) -> str:
        words = [flag for bit, flag in enumerate(_FLAGS) if value >> bit & 1] or ["None"]
        return words[0] if len(words) == 1 else f'"{"|".join(words)}"'


_formats: dict[tuple[type, bool], Format] = {}


class _InTwoVersions(Op):
    """Has `old_head` or `present_head`, then `tail`, as its syntax."""

    old_head = present_head = tail = ""
    old_keys: ClassVar[tuple[str, ...]]
    present_keys: ClassVar[tuple[str, ...]]

    @classmethod
    def _format(cls, is_present: bool) -> Format:
        if (cls, is_present) not in _formats:
            head = cls.present_head if is_present else cls.old_head
            _formats[cls, is_present] = Format(cls, f"{head} {cls.tail}")
        return _formats[cls, is_present]

    @classmethod
    def parse(cls, p: Parser) -> Any:
        return cls._format(p.token == "layout").parse(p)

    def print(self, out: Printer) -> str:
        return self._format("layout" in self.properties).print(self, out)

    def verify(self) -> None:
        is_old = "layout" not in self.properties and self.old_keys[0] in self.properties
        for key in self.old_keys if is_old else self.present_keys:
            if key not in self.properties:
                raise self.error(f"requires attribute '{key}'")


class InterfaceConstantLoad(_InTwoVersions, name="hal.interface.constant.load", traits=[ir.Pure]):
    """A push constant of the dispatch."""

    result: Result
    index: Attr[int | None] = field(INDEX_INT, default=None)
    layout: Attr[Attribute | None] = field(LAYOUT, default=None)
    ordinal: Attr[int | None] = field(INDEX_INT, default=None)
    alignment: Attr[int | None] = field(INDEX_INT, default=None)
    values: Attr[ir.ArrayAttr | None] = field(default=None)

    old_keys, present_keys = ("index",), ("layout", "ordinal")
    old_head = "`[` $index `]`"
    present_head = "`layout` `(` $layout `)` `ordinal` `(` $ordinal `)`"
    tail = (
        "(`alignment` `(` $alignment^ `)`)? (`values` `(` $values^ `)`)? "
        "attr-dict `:` type($result)"
    )

    @property
    def position(self) -> int:
        """Which constant it is, in either version."""
        return (self.index if self.layout is None else self.ordinal) or 0


class InterfaceBindingSubspan(
    _InTwoVersions, name="hal.interface.binding.subspan", traits=[ir.Pure]
):
    """The part of a bound buffer from a byte offset on, as a memref or a dispatch tensor."""

    byte_offset: OptOperand[IndexType]
    dynamic_dims: Operands[IndexType]
    result: Result
    binding: Attr[int] = field(INDEX_INT)
    set: Attr[int | None] = field(INDEX_INT, default=None)
    descriptor_type: Attr[str | None] = field(_DescriptorType(), default=None)
    layout: Attr[Attribute | None] = field(LAYOUT, default=None)
    alignment: Attr[int | None] = field(INDEX_INT, default=None)
    descriptor_flags: Attr[int | None] = field(_DescriptorFlags(ir.I32), default=None)

    old_keys, present_keys = ("set", "descriptor_type"), ("layout",)
    old_head = "`set` `(` $set `)` `binding` `(` $binding `)` `type` `(` $descriptor_type `)`"
    present_head = "`layout` `(` $layout `)` `binding` `(` $binding `)`"
    tail = (
        "(`alignment` `(` $alignment^ `)`)? (`offset` `(` $byte_offset^ `)`)? "
        "(`flags` `(` $descriptor_flags^ `)`)? attr-dict "
        "`:` type($result) (`{` $dynamic_dims^ `}`)?"
    )

    def verify(self) -> None:
        super().verify()
        verify_dynamic_dims(self, self.result.type, self.dynamic_dims)


class _WorkgroupQuery(Op, traits=[ir.Pure]):
    dimension: Attr[int] = field(INDEX_INT)
    upper_bound: Attr[int | None] = field(INDEX_INT, default=None)
    result: Result[IndexType] = inferred(ir.INDEX)
    syntax = "`[` $dimension `]` (`upper_bound` $upper_bound^)? attr-dict `:` type($result)"

    def result_names(self) -> Sequence[str]:
        axis = "xyz"[self.dimension] if 0 <= self.dimension < 3 else self.dimension
        return (f"workgroup_{self.name.rpartition('.')[2]}_{axis}",)


class InterfaceWorkgroupID(_WorkgroupQuery, name="hal.interface.workgroup.id"):
    """The index of this workgroup along one dimension."""


class InterfaceWorkgroupCount(_WorkgroupQuery, name="hal.interface.workgroup.count"):
    """The number of workgroups along one dimension."""


class InterfaceWorkgroupSize(_WorkgroupQuery, name="hal.interface.workgroup.size"):
    """The size of a workgroup along one dimension."""
