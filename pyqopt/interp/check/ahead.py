"""Runs the slow trials of a function ahead of their turn, each in a process of its own.

Only an agreement that left the trial as it was is taken from there. Any other trial runs again in
its turn, so the verdict and its messages do not depend on the number of cores.
"""

from __future__ import annotations

import gc
import signal
import time
from collections.abc import Callable, Sequence
from functools import partial

from pyqopt.interp.check.trial import Mismatch, Trial

Compare = Callable[[Trial, int], Mismatch | None]
"""Runs one version on a trial's input, within so many steps."""

_Agreement = tuple[int, bool, int, float]
"""The trial's `steps`, `has_cluster` and `peak_bytes` after a run that agreed, and its seconds."""

RunApart = Callable[[Sequence[Callable[[], _Agreement | None]]], Sequence[_Agreement | None]]
"""Calls each function in a forked process. It gives what they return, or nothing if one fails."""

_MOST_PROCESSES, _LEAST_SECONDS, _MOST_BYTES = 4, 0.04, 2**27
_SPARE_SECONDS, _MOST_SLOWDOWN = 0.5, 5
"""A child is stopped if it is much slower than on the last version, which may never end."""


class Ahead:
    """What a trial cost on one version decides whether it runs ahead on the next."""

    def __init__(self, run_apart: RunApart | None) -> None:
        self._run_apart = run_apart
        self._chosen: list[tuple[Trial, int, float]] = []

    def start(self, compare: Compare) -> Compare:
        """Go on to a new version. The function given back answers as `compare` would."""
        chosen, self._chosen = self._chosen[:_MOST_PROCESSES], []
        agreed: dict[Trial, _Agreement | None] = {}
        if self._run_apart and len(chosen) > 1:
            outcomes = self._run_apart([partial(_run_in_child, compare, *each) for each in chosen])
            agreed = dict(zip([trial for trial, _, _ in chosen], outcomes, strict=False))

        def compare_in_turn(trial: Trial, steps: int) -> Mismatch | None:
            mismatch = None
            if agreement := agreed.get(trial):
                trial.steps, trial.has_cluster, trial.peak_bytes, seconds = agreement
            else:
                mismatch, seconds = _timed(compare, trial, steps)
            if seconds >= _LEAST_SECONDS and trial.peak_bytes < _MOST_BYTES:
                self._chosen.append((trial, steps, seconds))
            return mismatch

        return compare_in_turn


def _timed(compare: Compare, trial: Trial, steps: int) -> tuple[Mismatch | None, float]:
    started = time.process_time()
    return compare(trial, steps), time.process_time() - started


def _run_in_child(
    compare: Compare, trial: Trial, steps: int, last_seconds: float
) -> _Agreement | None:
    # A collection would touch, and so copy, every page of the parent.
    gc.freeze()
    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_PROF, _SPARE_SECONDS + _MOST_SLOWDOWN * last_seconds)
    before = trial.additions
    mismatch, seconds = _timed(compare, trial, steps)
    if mismatch or trial.additions != before:
        return None
    return trial.steps, trial.has_cluster, trial.peak_bytes, seconds
