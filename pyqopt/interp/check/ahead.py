"""Runs the slow trials of a function ahead of their turn, each in a process of its own.

Only agreement is taken from there. A trial that ends in any other way runs again in its turn, so
the verdict and its messages do not depend on the number of cores.
"""

from __future__ import annotations

import gc
import time
from collections.abc import Callable, Sequence
from functools import partial

from pyqopt.interp.check.trial import Mismatch, Trial

Compare = Callable[[Trial, int], Mismatch | None]
"""Runs one version on a trial's input, within so many steps."""

_Agreement = tuple[int, bool, bool]
"""The trial's `steps` and `has_cluster` after a run that agreed, and whether to run it ahead."""

RunApart = Callable[[Sequence[Callable[[], _Agreement | None]]], Sequence[_Agreement | None]]
"""Calls each function in a forked process. It gives what they return, or nothing if one fails."""

_MOST_PROCESSES, _LEAST_SECONDS, _MOST_BYTES = 4, 0.04, 2**27


class Ahead:
    """What a trial cost on one version decides whether it runs ahead on the next."""

    def __init__(self, run_apart: RunApart | None) -> None:
        self._run_apart = run_apart
        self._chosen: list[tuple[Trial, int]] = []
        self._agreed: dict[Trial, _Agreement | None] = {}
        self._compare: Compare

    def start(self, compare: Compare) -> None:
        """Go on to a new version."""
        chosen, self._chosen = self._chosen[:_MOST_PROCESSES], []
        self._compare, self._agreed = compare, {}
        if self._run_apart and len(chosen) > 1:
            outcomes = self._run_apart([partial(self._run_in_child, *each) for each in chosen])
            self._agreed = dict(zip([trial for trial, _ in chosen], outcomes, strict=False))

    def compare(self, trial: Trial, steps: int) -> Mismatch | None:
        """What the function given to `start` would give."""
        mismatch = None
        if agreement := self._agreed.get(trial):
            trial.steps, trial.has_cluster, is_chosen = agreement
        else:
            mismatch, is_chosen = self._run(trial, steps)
        if is_chosen:
            self._chosen.append((trial, steps))
        return mismatch

    def _run(self, trial: Trial, steps: int) -> tuple[Mismatch | None, bool]:
        started, baselines = time.process_time(), trial.baseline_count
        mismatch = self._compare(trial, steps)
        is_slow = time.process_time() - started >= _LEAST_SECONDS
        # A baseline that a child makes is lost with it, so the parent has to make it once.
        is_settled = trial.baseline_count == baselines
        return mismatch, is_slow and is_settled and trial.bytes_used < _MOST_BYTES

    def _run_in_child(self, trial: Trial, steps: int) -> _Agreement | None:
        # A collection would touch, and so copy, every page of the parent.
        gc.freeze()
        mismatch, is_chosen = self._run(trial, steps)
        return None if mismatch else (trial.steps, trial.has_cluster, is_chosen)
