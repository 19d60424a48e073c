"""Chooses the push constants of a kernel: sizes, offsets and scalars that it says it may get."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from pyqopt import ir
from pyqopt.analysis.constants import constant_int
from pyqopt.dialects import arith, hal, util
from pyqopt.ir import Op, Value

_MOST_CONSTANTS = 256
_WORD = 32
_ONE_AND_A_HALF = 0x3FC00000


class _Number(NamedTuple):
    """An index that is put together from constants, each with its position and shift."""

    value: Value
    words: dict[int, int]
    alternatives: list[dict[str, int]]
    is_offset: bool


def _words(value: Value) -> dict[int, int] | None:
    """IREE splits a 64-bit number into two constants."""
    match op := value.owner:
        case hal.InterfaceConstantLoad(values=None) if 0 <= op.position < _MOST_CONSTANTS:
            return {op.position: 0}
        case arith.ExtUI() | arith.IndexCastUI() | arith.IndexCast():
            return _words(op.operands[0])
        case arith.OrI():
            low, high = map(_words, op.operands)
            return low and high and low | high
        case arith.ShLI() if constant_int(op.operands[1]) == _WORD:
            return dict.fromkeys(_words(op.operands[0]) or (), _WORD) or None
    return None


def _number(value: Value, words: dict[int, int]) -> _Number:
    alternatives: list[dict[str, int]] = [{}]
    names = [value]
    for use in value.uses:
        if isinstance(use.op, util.AssumeInt):
            alternatives = use.op.facts(use.index) or alternatives
            names.append(use.op.results[use.index])
    users = [user for name in names for user in name.users]
    is_offset = any(
        isinstance(u, hal.InterfaceBindingSubspan) and u.byte_offset in names for u in users
    )
    return _Number(value, words, alternatives, is_offset)


def _nearest(wanted: int, facts: dict[str, int]) -> int:
    step = facts.get("udiv") or 1
    number = -(-max(wanted, facts.get("umin", 0)) // step) * step
    return min(number, facts.get("umax", number) // step * step)


class PushConstants:
    def __init__(self, functions: Iterable[Op]) -> None:
        self._numbers: list[_Number] = []
        self._defaults: dict[int, int] = {}
        for op in (op for function in functions for op in function.walk()):
            if isinstance(op, hal.InterfaceConstantLoad) and 0 <= op.position < _MOST_CONSTANTS:
                casts = [user for user in op.result.users if isinstance(user, arith.Bitcast)]
                is_float = not op.values and any(each.result.type is ir.F32 for each in casts)
                self._defaults[op.position] = _ONE_AND_A_HALF if is_float else op.default_number
            for result in op.results:
                is_assumed = any(isinstance(user, util.AssumeInt) for user in result.users)
                if (result.type is ir.INDEX or is_assumed) and (words := _words(result)):
                    self._numbers.append(_number(result, words))

    def choose(self, turn: int, size: Callable[[Value], int], are_equal: bool) -> list[int]:
        """Each `turn` takes the next of the alternatives, which stand for a kernel's call sites."""
        sizes = {each.value: size(each.value) for each in self._numbers if not each.is_offset}
        if are_equal:
            sizes = dict.fromkeys(sizes, max(sizes.values(), default=0))
        chosen = dict(self._defaults)
        # An assumption on a constant outweighs a use of it that has none.
        for each in sorted(self._numbers, key=lambda each: any(each.alternatives)):
            facts = each.alternatives[turn % len(each.alternatives)]
            number = _nearest(sizes.get(each.value, 0), facts)
            chosen |= {place: number >> shift & 2**_WORD - 1 for place, shift in each.words.items()}
        return [chosen.get(position, 0) for position in range(max(chosen, default=-1) + 1)]
