"""How other versions of MLIR write things: the tables that `versions/DIALECT.py` fills in.

Each is keyed by a name in that dialect. See docs/versions.md.
"""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from pyqopt.ir import Attribute, Diagnostic, Op
from pyqopt.ir.dialect import dialects, load_module
from pyqopt.syntax.parser import Parser

Rule = TypeVar("Rule")
Same = TypeVar("Same")

Parse = Callable[[Parser], Op]
Clause = Callable[[Parser], dict[str, Attribute]]


class Newer(Op):
    """An op that only versions after 22 have. It is printed as it was written."""


def not_in_19(op: Op, what: str = "") -> Diagnostic:
    """The error for an op that cannot be printed for MLIR 19, or not with `what`."""
    return op.error(f"{what and f'with {what} '}has no form that MLIR 19 reads")


class Rules(Generic[Rule]):
    """For each name, its rules in the order in which they were added."""

    def __init__(self) -> None:
        self._rules: dict[str, list[Any]] = {}
        self._newer: list[object] = []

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
        dialect = dialects.get(name.partition(".")[0])
        if dialect is not None and dialect.versions:
            load_module(dialect.versions)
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

attribute_forms = Rules[Callable[[Parser], Attribute]]()
"""Other forms of a declared attribute's body."""

renumberings = Rules[Callable[[Parser, list[Op], bool], None]]()
"""Each is given a file's renumbered ops in generic form, and whether the file is older."""

upgrades = Rules[Callable[[Any], bool]]()
"""Each rewrites an op as MLIR 22 has it, and says whether it changed anything.

The op has not been verified. One that is wrong in every version is left for the verifier.
"""

downgrades = Rules[Callable[[Any], None]]()
"""Each rewrites a valid op, in a private copy of the IR, as MLIR 19 has it."""

iree_spellings = Rules[Callable[[Any], None]]()
"""The same, as IREE's MLIR has it."""
