"""Behaviour attached to op classes from outside their dialect."""

from __future__ import annotations

from collections.abc import Callable
from typing import Generic, TypeVar, cast

from pyqopt.ir.core import Op
from pyqopt.ir.dialect import dialects_of, load_semantics

Entry = TypeVar("Entry")
Same = TypeVar("Same")


class Interface(Generic[Entry]):
    """A table from op classes to entries, like MLIR's op interfaces with external models.

    `package` is where each dialect's semantics keep their entries: "effects" stands for
    `semantics/DIALECT/effects.py`. A look-up imports it for the dialect of each of the op's
    classes, so nothing is registered by hand. An entry for a base class serves its subclasses.
    """

    def __init__(self, package: str) -> None:
        self.module = package
        self.entries: dict[type, Entry] = {}
        self._found: dict[type[Op], Entry | None] = {}

    def of(self, *op_classes: type) -> Callable[[Same], Same]:
        """A decorator that makes something the entry of these classes."""

        def attach(entry: Same) -> Same:
            # A plug-in's entry replaces ours, whether or not ours had been loaded.
            if not getattr(entry, "__module__", "").startswith("pyqopt."):
                for op_class in op_classes:
                    self._load(op_class)
            self.entries.update(dict.fromkeys(op_classes, cast(Entry, entry)))
            self._found.clear()
            return entry

        return attach

    def get(self, op: Op) -> Entry | None:
        op_class = type(op)
        try:
            return self._found[op_class]
        except KeyError:
            self._load(op_class)
            entries = (self.entries[base] for base in op_class.__mro__ if base in self.entries)
            entry = self._found[op_class] = next(entries, None)
            return entry

    def _load(self, op_class: type) -> None:
        for dialect in dialects_of(op_class):
            load_semantics(self.module, dialect)
