"""The tables that a dialect's module fills in. Each is keyed by a name in that dialect."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from pyqopt.ir import Attribute, Op, registry
from pyqopt.ir.interface import load_dialect_module
from pyqopt.syntax import Parser

Rule = TypeVar("Rule")
Same = TypeVar("Same")

Parse = Callable[[Parser], Op]
Clause = Callable[[Parser], dict[str, Attribute]]

_loaded: set[str] = set()


class Rules(Generic[Rule]):
    """For each name, its rules in the order in which they were added."""

    def __init__(self) -> None:
        self._rules: dict[str, list[Any]] = {}
        self._newer: list[Any] = []

    def of(self, *names: str, newer: bool = False) -> Callable[[Same], Same]:
        """A decorator that adds a rule. It is for versions before 22, unless `newer`."""

        def attach(rule: Same) -> Same:
            for name in names:
                self._rules.setdefault(name, []).append(rule)
            if newer:
                self._newer.append(rule)
            return rule

        return attach

    def get(self, name: str) -> list[Rule]:
        dialect = name.partition(".")[0]
        if dialect not in _loaded:
            if registry.is_known_dialect(dialect):
                load_dialect_module("pyqopt.dialects.legacy", dialect)
            _loaded.add(dialect)
        return self._rules.get(name, [])

    def is_older(self, rule: Rule) -> bool:
        return rule not in self._newer


forms = Rules[Parse]()
"""Other custom forms. Each reads what follows the op's name, and may give an op to upgrade."""

clauses = Rules[Clause]()
"""Each reads, as properties, what later versions put where the syntax of 22 breaks off."""

endings = Rules[tuple[str, Clause]]()
"""Clauses that follow a whole op without results: the first word, and what reads the rest."""

synonyms = Rules[dict[str, str]]()
"""Old words in an op's syntax or in an attribute's body, and the words for them now."""

upgrades = Rules[Callable[[Any], bool]]()
"""Each rewrites an op as MLIR 22 has it, and says whether it changed anything.

The op has not been verified. One that is wrong in every version is left for the verifier.
"""

downgrades = Rules[Callable[[Any], None]]()
"""Each rewrites a valid op, in a private copy of the IR, as MLIR 19 has it."""
