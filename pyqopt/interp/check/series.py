"""How many inputs a function gets. Cost is counted in steps, so that every run decides alike."""

from __future__ import annotations

from collections.abc import Iterator

from pyqopt.interp.check.trial import Trial

_ENOUGH_STEPS = 15_000
"""Once two usual inputs have taken this many, no more are added; one must take eight times that."""
_SETUP_STEPS = 40
"""What it takes to make an input and compare the outputs, beside the run itself."""
_INPUT_ELEMENTS_PER_STEP = 256
_CLUSTER_WEIGHT = 10
"""A step on a Snitch cluster is slower: each access is watched, and cores take turns."""


def are_enough(trials: list[Trial]) -> bool:
    return sum(trial.steps for trial in trials) > _ENOUGH_STEPS * (1 if len(trials) > 1 else 8)


def cost(trial: Trial) -> int:
    arrays = [data.array for data in trial.input.arguments if data]
    arrays += trial.input.bindings.contents.values()
    size = sum(array.size for array in arrays)
    # An array tries many numbers at once, so fewer inputs do.
    setups = 1 + min(sum(array.size > 1 for array in arrays), 2)
    steps = trial.steps * (_CLUSTER_WEIGHT if trial.has_cluster else 1)
    return steps + setups * _SETUP_STEPS + size // _INPUT_ELEMENTS_PER_STEP


class Series:
    """Trials that are made when they are first needed, until a budget is spent.

    `attempts` gives a trial, or the steps lost on an input that the original refused. Up to
    `least` trials may overdraw the budget.
    """

    def __init__(self, attempts: Iterator[Trial | int], budget: int, least: int = 1) -> None:
        self._attempts, self._budget, self._least = attempts, budget, least
        self._trials: list[Trial] = []

    def __iter__(self) -> Iterator[tuple[Trial, bool]]:
        """Each trial, and whether it is new. Those that a slower version cannot afford go."""
        kept: list[Trial] = []
        spent, known = 0, len(self._trials)
        for number, attempt in enumerate(self._old_and_new()):
            if isinstance(attempt, int):
                spent += attempt + _SETUP_STEPS
            else:
                original_cost = cost(attempt) if number >= known else 0
                yield attempt, number >= known
                spent += max(cost(attempt), original_cost)
                kept += [] if attempt.is_too_slow else [attempt]
            if spent > self._budget and (len(kept) >= self._least or spent > 4 * self._budget):
                break
        self._trials, self._attempts = kept, iter(())

    def _old_and_new(self) -> Iterator[Trial | int]:
        yield from self._trials.copy()
        for attempt in self._attempts:
            if isinstance(attempt, Trial):
                self._trials.append(attempt)
            yield attempt
