"""A public function under test, followed from the original through each pass."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from pyqopt import ir
from pyqopt.dialects import func
from pyqopt.interp.calls import qualified_name
from pyqopt.interp.check.inputs import TAMENESS_LEVELS, Inputs
from pyqopt.interp.check.trial import Mismatch, Trial
from pyqopt.interp.faults import Fault, OutOfBudget, Stop, Unsupported
from pyqopt.interp.machine import Settings
from pyqopt.ir import Op

_ORIGINAL_STEPS = 300_000
"""The budget of the original on one input; a later version gets all of `Settings.max_steps`."""
_ENOUGH_STEPS = 15_000
"""Once two inputs have taken this many, no more are added; one must take eight times as many."""
_MOST_FAILURES = {Fault: 16, OutOfBudget: 3, Unsupported: 3}


def dependencies(function: Op, symbols: ir.Symbols) -> list[Op]:
    """The function, and the symbols that it names directly or through others."""
    found, seen = [function], {function}
    for symbol in found:
        for op in symbol.walk():
            for reference in ir.symbol_references(op):
                named = symbols.lookup(op, reference)
                if named is not None and named not in seen:
                    seen.add(named)
                    found.append(named)
    return found


def fingerprint(root: Op) -> list[Any]:
    """Equal for two ops only if they are the same IR."""
    numbers: dict[Any, int] = {}

    def number(item: Any) -> int:
        return numbers.setdefault(item, len(numbers))

    return [
        (
            op.name,
            op.parent is not None and op is not root and number(op.parent),
            [number(item) for item in (*op.operands, *op.successors)],
            [(number(result), result.type) for result in op.results],
            op.segments,
            op.properties.copy(),
            op.attributes.copy(),
            [
                [(number(b), [(number(a), a.type) for a in b.arguments]) for b in region.blocks]
                for region in op.regions
            ],
        )
        for op in root.walk()
    ]


def failure_reason(error: Exception) -> str:
    return error.message if isinstance(error, Stop) else f"the interpreter failed with {error!r}"


class Subject:
    """`original` is a copy that no pass touches, and `function` the op that passes work on."""

    def __init__(
        self, original: func.Func, function: func.Func, settings: Settings, seed: int
    ) -> None:
        self.name = qualified_name(function)
        self.function = function
        self.loc = function.loc
        self.skip_reason: str | None = None
        """Why the latest version has not been compared with the original."""
        self.trials: list[Trial] = []
        self._settings = settings
        try:
            self._choose_trials(original, seed)
        except Exception as error:
            self.trials, self.skip_reason = [], failure_reason(error)

    def _choose_trials(self, original: func.Func, seed: int) -> None:
        """Inputs on which the original is defined. One that fails is retried in tamer forms."""
        symbols, limit = ir.Symbols(), min(self._settings.max_steps, _ORIGINAL_STEPS)
        inputs = Inputs(dependencies(original, symbols), symbols, seed)
        settings, failures, known_good = replace(self._settings, max_steps=limit), [], 0
        for number in range(inputs.count):
            for tameness in _tameness_order(known_good):
                try:
                    trial = Trial(original, inputs.make(number, tameness), settings)
                    if not (self.trials or trial.shows_something):
                        raise Fault("its outputs are empty or undefined")
                    self.trials.append(trial)
                    known_good = tameness or known_good
                    break
                except Stop as stop:
                    failures.append(stop)
                    if sum(type(f) is type(stop) for f in failures) >= _MOST_FAILURES[type(stop)]:
                        return self._conclude(failures)
            if _are_enough(self.trials):
                break
        return self._conclude(failures)

    def _conclude(self, failures: list[Stop]) -> None:
        if not self.trials:
            unsupported = [stop for stop in failures if isinstance(stop, Unsupported)]
            self.skip_reason = (unsupported or failures[1:] or failures)[0].message

    def compare(self, check_leaks: bool = False) -> Mismatch | None:
        """Run the present version. If that cannot be done, `skip_reason` says why."""
        self.skip_reason = None
        for count, trial in enumerate(self.trials, 1):
            try:
                if mismatch := trial.compare(self.function, self._settings.max_steps, check_leaks):
                    return mismatch
            except Exception as error:
                self.skip_reason = failure_reason(error)
                if isinstance(error, OutOfBudget):
                    break
            # Lowering makes a function slower. Inputs go for good, or a later pass could be
            # blamed for what only they show.
            if count > 1 and _are_enough(self.trials[:count]):
                del self.trials[count:]
        return None


def _are_enough(trials: list[Trial]) -> bool:
    return sum(trial.steps for trial in trials) > _ENOUGH_STEPS * (1 if len(trials) > 1 else 8)


def _tameness_order(known_good: int) -> Iterator[int]:
    yield from dict.fromkeys([0, known_good, *range(TAMENESS_LEVELS)])
