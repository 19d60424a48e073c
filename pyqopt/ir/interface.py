"""Behaviour attached to op classes from outside their dialect."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import Any, Generic, TypeVar

from pyqopt.ir.core import Op

Entry = TypeVar("Entry")
Same = TypeVar("Same")


def load_dialect_module(package: str, dialect: str) -> None:
    """Import `<package>.<dialect>`, if there is such a module."""
    if dialect.isidentifier():
        name = f"{package}.{dialect}"
        try:
            import_module(name)
        except ModuleNotFoundError as missing:
            if missing.name != name:
                raise


class Interface(Generic[Entry]):
    """A table from op classes to entries, which may be functions or classes.

    The first look-up for a dialect imports `<package>.<dialect>`, so nothing is registered by
    hand and nothing loads before it is needed. An entry for a base class serves its subclasses.
    """

    def __init__(self, package: str) -> None:
        self._package = package
        self._entries: dict[type, Any] = {}
        self._found: dict[type[Op], Entry | None] = {}
        self._loaded: set[str] = set()

    def of(self, *op_classes: type) -> Callable[[Same], Same]:
        """A decorator that makes something the entry of these classes."""

        def attach(entry: Same) -> Same:
            self._entries.update(dict.fromkeys(op_classes, entry))
            self._found.clear()
            return entry

        return attach

    def get(self, op: Op) -> Entry | None:
        op_class = type(op)
        try:
            return self._found[op_class]
        except KeyError:
            if op.dialect not in self._loaded:
                load_dialect_module(self._package, op.dialect)
                self._loaded.add(op.dialect)
            bases = (base for base in op_class.__mro__ if base in self._entries)
            entry: Entry | None = self._entries.get(next(bases, op_class))
            self._found[op_class] = entry
            return entry
