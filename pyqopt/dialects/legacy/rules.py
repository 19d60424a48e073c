"""The three tables that a dialect's module fills in. Each is keyed by op name."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from pyqopt.ir import Op, registry
from pyqopt.ir.interface import load_dialect_module
from pyqopt.syntax import Format, Parser

Rule = TypeVar("Rule")
Same = TypeVar("Same")

Parse = Callable[[Parser], Op]

_loaded: set[str] = set()


class Rules(Generic[Rule]):
    """For each op name, its rules in the order in which they were added."""

    def __init__(self) -> None:
        self._rules: dict[str, list[Any]] = {}

    def of(self, *names: str) -> Callable[[Same], Same]:
        """A decorator that adds a rule for these ops."""

        def attach(rule: Same) -> Same:
            for name in names:
                self._rules.setdefault(name, []).append(rule)
            return rule

        return attach

    def get(self, name: str) -> list[Rule]:
        dialect = name.partition(".")[0]
        if dialect not in _loaded:
            if registry.is_known_dialect(dialect):
                load_dialect_module("pyqopt.dialects.legacy", dialect)
            _loaded.add(dialect)
        return self._rules.get(name, [])


parses = Rules[Parse]()
"""Other custom forms. Each reads what follows the op's name, and may give an op to upgrade."""

upgrades = Rules[Callable[[Any], bool]]()
"""Each rewrites an op as MLIR 22 has it, and says whether it changed anything.

The op has not been verified. One that is wrong in every version is left for the verifier.
"""

downgrades = Rules[Callable[[Any], None]]()
"""Each rewrites a valid op, in a private copy of the IR, as MLIR 19 has it."""


def also_spelled(op_class: type[Op], syntax: str, name: str = "") -> None:
    """Read this syntax too, after `name` if that is not the op's own."""
    compiled: list[Format] = []

    @parses.of(name or op_class.name)
    def parse(p: Parser) -> Op:
        if not compiled:
            compiled.append(Format(op_class, syntax))
        op: Op = compiled[0].parse(p)
        return op
