"""The grammar's LALR states as objects, each made from the tables when it is first reached."""

from __future__ import annotations

import marshal
from typing import Final

from pyqopt.syntax.lexer import TABLES
from pyqopt.syntax.moves import Actions


class Move:
    """To the state `target`; see moves.py for `given` and `where`."""

    __slots__ = ("given", "state", "target", "where")

    def __init__(self, target: int, given: int, where: int) -> None:
        self.target = target
        self.given = given
        self.where = where
        self.state: State | None = None

    def reach(self) -> State:
        found = self.state = state_of(self.target)
        return found


class State:
    """Where no move fits, it reduces to the nonterminal `name`, unless that is empty."""

    def __init__(self, number: int) -> None:
        self.number = number
        actions: Actions = marshal.loads(TABLES["states"][number])
        self.symbols, rule = actions
        self.moves: dict[str, Move] = {}
        """Those of `symbols` that have been taken."""
        name, length, count, absent, builder = rule or ("", 0, 0, (), "")
        self.name: str = name
        self.length: int = length
        self.count: int = count
        self.absent: list[int] = list(absent)
        self.builder: str = builder
        self._only_reduces = not self.symbols

    def move_on(self, symbol: str) -> Move | None:
        if self._only_reduces:
            return None
        move = self.moves.get(symbol)
        if move is None and symbol in self.symbols:
            target, given, where = self.symbols[symbol]
            move = self.moves[symbol] = Move(target, given, where)
        return move


_states: Final[dict[int, State]] = {}


def state_of(number: int) -> State:
    if number not in _states:
        _states[number] = State(number)
    return _states[number]
