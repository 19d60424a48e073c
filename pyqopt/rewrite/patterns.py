"""Sets of patterns, indexed by the class of the op that they start from."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from pyqopt.ir import Op
from pyqopt.ir.interface import load_dialect_module
from pyqopt.rewrite.rewriter import Rewriter

Pattern = Callable[[Any, Rewriter], None]
"""Rewrites the op through the rewriter, or leaves everything as it was."""

SomePattern = TypeVar("SomePattern", bound=Pattern)


class PatternSet:
    """Patterns are tried in the order added. A pattern on a base class serves its subclasses.

    With a `package`, the first look-up for a dialect imports `<package>.<dialect>`.
    """

    def __init__(self, package: str = "") -> None:
        self._package = package
        self._loaded: set[str] = set()
        self._patterns: list[tuple[tuple[type, ...], Pattern]] = []
        self._included: list[PatternSet] = []
        self._by_class: dict[type[Op], list[Pattern]] = {}

    def on(self, *op_classes: type) -> Callable[[SomePattern], SomePattern]:
        """A decorator that adds a pattern for ops of these classes."""

        def add(pattern: SomePattern) -> SomePattern:
            self._patterns.append((op_classes, pattern))
            self._by_class.clear()
            return pattern

        return add

    def __add__(self, other: PatternSet) -> PatternSet:
        both = PatternSet()
        both._included = [self, other]
        return both

    @property
    def names(self) -> list[str]:
        """The function names of the patterns loaded so far."""
        included = [name for part in self._included for name in part.names]
        return included + [pattern.__name__ for _, pattern in self._patterns]

    def selected(self, keep: Callable[[str], bool]) -> PatternSet:
        """The patterns loaded so far whose function names pass a test."""
        chosen = PatternSet()
        chosen._included = [part.selected(keep) for part in self._included]
        chosen._patterns = [entry for entry in self._patterns if keep(entry[1].__name__)]
        return chosen

    def matching(self, op: Op) -> list[Pattern]:
        found = self._by_class.get(type(op))
        if found is None:
            if self._package and op.dialect not in self._loaded:
                load_dialect_module(self._package, op.dialect)
                self._loaded.add(op.dialect)
            found = [pattern for part in self._included for pattern in part.matching(op)]
            found += [pattern for classes, pattern in self._patterns if isinstance(op, classes)]
            self._by_class[type(op)] = found
        return found
