"""The element that hands fields to a custom directive, and takes what that reads."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from pyqopt.ir import Op
from pyqopt.ir.schema import Field, as_list, store_property
from pyqopt.syntax.format_elements import Element, Parsed
from pyqopt.syntax.format_language import Directive

if TYPE_CHECKING:
    from pyqopt.syntax.parser import Parser
    from pyqopt.syntax.printer import Printer


class Slot:
    """An argument of a custom directive. A literal is one that always holds its text."""

    def __init__(self, text: str) -> None:
        self.text = text

    def held_by(self, op: Op) -> object:
        return self.text

    def load(self, parsed: Parsed) -> object:
        return self.text


class FieldSlot(Slot):
    """A field's "value", "type" or entry "arguments"."""

    def __init__(self, field: Field, part: str, is_ref: bool) -> None:
        super().__init__(field.name)
        self.field = field
        self.part = part
        self.is_ref = is_ref

    def _by_arity(self, items: Sequence[object]) -> object:
        return items if self.field.arity == "many" else items[0] if items else None

    def held_by(self, op: Op) -> object:
        held = getattr(op, self.field.name)
        if self.part == "type":
            return self._by_arity([value.type for value in as_list(self.field, held)])
        return held.arguments if self.part == "arguments" else held

    def load(self, parsed: Parsed) -> object:
        field = self.field
        if self.part == "arguments":
            return (parsed.arguments or {}).get(field, [])
        if field.kind == "attr":
            attribute = parsed.properties.get(field.key)
            return field.default if attribute is None else field.codec.decode(attribute)
        if self.part == "type":
            return self._by_arity(parsed.types.get(field, []))
        return self._by_arity(parsed.entries.get(field, []))

    def store(self, parsed: Parsed, value: Any) -> None:
        field = self.field
        if self.part == "arguments":
            parsed.arguments = parsed.arguments or {}
            parsed.arguments.setdefault(field, []).extend(value)
        elif field.kind == "attr":
            store_property(field, parsed.properties, value)
        elif self.part == "type":
            parsed.types[field] = as_list(field, value)
        else:
            parsed.entries[field] = as_list(field, value)


class Custom(Element):
    """`custom<Name>(...)`; see `Directive`."""

    def __init__(self, helper: Directive, slots: list[Slot]) -> None:
        self.helper = helper
        self.slots = slots
        self.own = [slot for slot in slots if isinstance(slot, FieldSlot) and not slot.is_ref]
        self.refs = [slot for slot in slots if slot not in self.own]
        self.is_optional: bool = getattr(helper, "is_optional", False)

    def parse(self, p: Parser, parsed: Parsed) -> None:
        values: Any = self.helper.parse(p, *[slot.load(parsed) for slot in self.refs])
        for slot, value in zip(self.own, values if len(self.own) > 1 else [values], strict=False):
            slot.store(parsed, value)

    def print(self, op: Op, out: Printer) -> str:
        text = self.helper.print(out, *[slot.held_by(op) for slot in self.slots])
        return f" {text}" if text and self.is_optional else text

    def is_next(self, p: Parser) -> bool:
        return self.helper.is_next(p)

    def is_present(self, op: Op) -> bool:
        return any(slot.held_by(op) not in (None, [], slot.field.default) for slot in self.own)
