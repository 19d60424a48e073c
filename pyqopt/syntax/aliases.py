"""Prints attributes for one printed file: aliases, resources, elision and large data."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from pyqopt import ir
from pyqopt.ir import Attribute
from pyqopt.ir.asm_printer import AsmPrinter, bounded
from pyqopt.syntax.options import IREE, PrintOptions

_BLOB_MARK = chr(0xD800)
"""Stands for large data until the text is written. No decoded input can hold this character."""
DEFERRED_MARK = chr(0xD801)
_LARGE_BYTES: Final = 1 << 9
"""Data of this size or more is set aside."""
_PIECE_BYTES: Final = 1 << 16
"""It is written out in pieces of this size."""


class Alias:
    """`name = text`. A `stem` is still to be numbered; a name from an opaque body is kept."""

    def __init__(self, attribute: Attribute, stem: str, name: str) -> None:
        self.attribute = attribute
        self.stem = stem
        self.name = name
        self.text = ""
        self.comes_first = False


class AliasingPrinter(AsmPrinter):
    """Aliases are named as they are met; `settle_aliases` then gives them mlir-opt's order."""

    def __init__(self, options: PrintOptions) -> None:
        super().__init__()
        self.options = options
        self.hex_above = options.hex_above
        self.packs_bits = options.version != IREE
        self.resources: dict[ir.Resource, None] = {}
        self._texts: dict[Attribute, str] = {}
        # Locations of ops may be defined at the end of the file, so they are tracked apart.
        self._trailing_texts: dict[Attribute, str] = {}
        self._in_trailing_location = False
        self._defines_aliases = not options.local_scope
        self._aliases: dict[Attribute | tuple[str, Attribute], Alias] = {}
        self._stem_counts: dict[str, int] = {}
        self._blobs: list[bytes | str] = []
        self._printed_in_full: set[Attribute] = set()
        """Met where no alias may be introduced; one that is introduced later applies there too."""
        self._defers_aliases = False
        self.deferred: list[tuple[Attribute, bool]] = []

    def defer_aliases(self) -> None:
        """For part of a file: print what may get an alias as a number between two DEFERRED_MARKs.

        That is its place in `deferred`, which also says whether it asks for an alias there.
        """
        self._defers_aliases = not self.options.local_scope

    def attribute(self, attribute: Attribute) -> str:
        text = self._texts.get(attribute)
        if text is None:
            text = self._texts[attribute] = self._print_first(attribute)
        return text

    def _print_first(self, attribute: Attribute) -> str:
        stem = attribute.alias_stem()
        if stem and self._defers_aliases:
            self.deferred.append((attribute, self._defines_aliases))
            return f"{DEFERRED_MARK}{len(self.deferred) - 1}{DEFERRED_MARK}"
        if stem and (self._defines_aliases or attribute in self._aliases):
            if attribute not in self._aliases:
                self._aliases[attribute] = Alias(attribute, stem, self._next_name(stem))
            return self._define(self._aliases[attribute])
        if isinstance(attribute, ir.DenseResourceAttr):
            self.resources[attribute.resource] = None
        elif isinstance(attribute, ir.ElementsAttr) and not attribute.is_splat:
            limit = self.options.elide_elements_above
            if limit is not None and (attribute.type.num_elements or 0) > limit:
                return f"dense_resource<__elided__> : {self.attribute(attribute.type)}"
        return self._bounded(attribute.print(self)) if stem else attribute.print(self)

    def _bounded(self, text: str) -> str:
        """Data that is set aside counts too, from its second time on."""
        marks = text.split(_BLOB_MARK)[1::2]
        sizes = {mark: 2 * len(self._blobs[int(mark)]) for mark in marks}
        return bounded(text, sum([sizes[mark] for mark in marks]) - sum(sizes.values()))

    def _next_name(self, stem: str) -> str:
        count = self._stem_counts[stem] = self._stem_counts.get(stem, -1) + 1
        return f"{stem}{count or ''}"

    def _define(self, alias: Alias) -> str:
        alias.comes_first |= not self._in_trailing_location
        alias.text = alias.attribute.print(self)
        return alias.name

    def named_alias(self, name: str, attribute: Attribute) -> str:
        if self.options.local_scope:
            return self._bounded(self.attribute(attribute))
        assert not self._defers_aliases
        return self._define(self._aliases.setdefault((name, attribute), Alias(attribute, "", name)))

    def trailing_location(self, location: ir.Location) -> str:
        texts, self._texts = self._texts, self._trailing_texts
        self._in_trailing_location = True
        text = self.attribute(location.resolve())
        self._texts, self._in_trailing_location = texts, False
        return f" loc({text})" if text[0] == "#" else f" {text}"

    def without_new_aliases(self, attribute: Attribute) -> str:
        saved = self._texts, self._defines_aliases
        self._texts, self._defines_aliases = {}, False
        text = self.attribute(attribute)
        self._printed_in_full.update(each for each in self._texts if each not in self._aliases)
        self._texts, self._defines_aliases = saved
        return text

    def settle_aliases(self) -> bool:
        """Order and number the aliases. If any name changed, the IR must be printed again."""
        depths: dict[Attribute, int] = {}
        ordered = sorted(
            self._aliases.items(),
            key=lambda item: (max(_depth(item[1].attribute, depths), 1), item[1].stem),
        )
        self._aliases = dict(ordered)
        before = [alias.name for alias in self._aliases.values()]
        owners: dict[str, Attribute] = {}
        for alias in self._aliases.values():
            if not alias.stem:
                while owners.setdefault(alias.name, alias.attribute) is not alias.attribute:
                    alias.name += "_"
        kept_names = {attribute: name for name, attribute in owners.items()}
        self._stem_counts.clear()
        for alias in self._aliases.values():
            if alias.stem:
                alias.name = kept_names.get(alias.attribute) or self._next_name(alias.stem)
                while owners.setdefault(alias.name, alias.attribute) is not alias.attribute:
                    alias.name = self._next_name(alias.stem)
        is_unchanged = before == [alias.name for alias in self._aliases.values()]
        renumbers = bool(self._distinct_numbers and self._aliases)
        if is_unchanged and not renumbers and self._printed_in_full.isdisjoint(self._aliases):
            return False
        self._texts.clear()
        self._trailing_texts.clear()
        if renumbers:
            # Distinct attributes are numbered as they stand in the text, where aliases come first.
            self._distinct_numbers.clear()
            for alias in self._aliases.values():
                if alias.comes_first:
                    self._define(alias)
        return True

    def alias_definitions(self) -> tuple[str, str]:
        """The lines that go before the IR, and those that go after it."""
        first = {a.name: a.text for a in self._aliases.values() if a.comes_first}
        last = {a.name: a.text for a in self._aliases.values() if a.name not in first}
        before, after = ("".join(f"{n} = {t}\n" for n, t in d.items()) for d in (first, last))
        return before, after

    def hex_digits(self, data: bytes) -> str:
        if len(data) < _LARGE_BYTES:
            return super().hex_digits(data)
        return self.set_aside(data)

    def set_aside(self, blob: bytes | str) -> str:
        """A mark that stands for data or text, which is then not copied with what is around it."""
        self._blobs.append(blob)
        return f"{_BLOB_MARK}{len(self._blobs) - 1}{_BLOB_MARK}"

    def pieces(self, text: str) -> Iterator[str]:
        """`text` with the large data put in, a piece at a time, so that it is never copied."""
        for index, part in enumerate(text.split(_BLOB_MARK) if self._blobs else [text]):
            if index % 2 == 0:
                yield part
                continue
            if isinstance(blob := self._blobs[int(part)], str):
                yield from self.pieces(blob)
                continue
            data = memoryview(blob)
            for start in range(0, len(data), _PIECE_BYTES):
                yield data[start : start + _PIECE_BYTES].hex().upper()


def _depth(field: object, known: dict[Attribute, int]) -> int:
    """How many levels of definitions must come before this one's; 0 if it has no aliases."""
    if isinstance(field, tuple):
        return max([0, *[_depth(each, known) for each in field]])
    if not isinstance(field, Attribute):
        return 0
    if field not in known:
        is_bare_name = isinstance(field, ir.NameLoc) and field.child is ir.UNKNOWN_LOC
        inner = 0 if is_bare_name else _depth(field.fields, known)
        inner = max(inner, bool(getattr(field, "aliases", None)))
        known[field] = inner + 1 if inner or field.alias_stem() else 0
    return known[field]
