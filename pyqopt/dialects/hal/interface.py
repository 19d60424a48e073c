"""What a dispatch is given: push constants, bindings and its place among the workgroups.

Older IREE numbers constants and bindings within descriptor sets; present IREE names a pipeline
layout. Each op prints in the syntax that matches the attributes it has.
"""

from collections.abc import Sequence
from typing import Any, ClassVar

from pyqopt import ir
from pyqopt.dialects.hal.attributes import DESCRIPTOR_FLAGS, DESCRIPTOR_TYPE, PipelineLayout
from pyqopt.dialects.iree_tensor_ext import verify_dynamic_dims
from pyqopt.ir import Attr, Attribute, IndexType, Op, Operands, OptOperand, Result, field, inferred
from pyqopt.ir.asm_printer import AsmPrinter
from pyqopt.syntax import Format, Parser, Printer
from pyqopt.syntax.codecs import INDEX_INT, SyntaxCodec


class _Layout(SyntaxCodec):
    """IREE leaves out the name of a layout that has no alias."""

    def parse(self, p: Parser) -> Attribute:
        return PipelineLayout.parse_checked(p) if p.token == "<" else p.attribute()

    def print(self, value: Attribute, out: AsmPrinter) -> str:
        return out.attribute(value)


LAYOUT = _Layout()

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
    descriptor_type: Attr[str | None] = field(DESCRIPTOR_TYPE.bare, default=None)
    layout: Attr[Attribute | None] = field(LAYOUT, default=None)
    alignment: Attr[int | None] = field(INDEX_INT, default=None)
    descriptor_flags: Attr[int | None] = field(DESCRIPTOR_FLAGS, default=None)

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
