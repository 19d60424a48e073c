"""--mlir-timing and --mlir-pass-statistics."""

from __future__ import annotations

import time
from collections import Counter

from pyqopt.cli.messages import write_styled
from pyqopt.ir import Op
from pyqopt.rewrite.manager import Instrument
from pyqopt.rewrite.passes import Pass


def _show(title: str, lines: list[str]) -> None:
    rule = f"==={'-' * 73}===\n"
    heading = f"{rule}{f'... {title} report ...':^79}".rstrip() + f"\n{rule}"
    write_styled([(heading, "bold"), *((f"{line}\n", "") for line in lines)])


def _title(step: Pass) -> str:
    return f"{type(step).__name__} ({step.name})"


class Timing(Instrument):
    """A pass's time includes verifying after it. Put this first among the instruments."""

    def __init__(self) -> None:
        self._began = self._mark = time.perf_counter()
        self._seconds: dict[Pass | str, float] = {}

    def charge(self, account: Pass | str) -> None:
        """Add the time since the last call to `account`."""
        now = time.perf_counter()
        self._seconds[account] = self._seconds.get(account, 0) + now - self._mark
        self._mark = now

    def before_pipeline(self, root: Op) -> None:
        self.charge("Parser")

    def before_pass(self, step: Pass, op: Op) -> None:
        self._mark = time.perf_counter()

    def after_pass(self, step: Pass, op: Op) -> None:
        self.charge(step)

    def after_failure(self, step: Pass, op: Op) -> None:
        self.charge(step)

    def after_pipeline(self, root: Op) -> None:
        self._mark = time.perf_counter()

    def after_printing(self) -> None:
        self.charge("Output")

    def after_run(self) -> None:
        total = time.perf_counter() - self._began
        rows = [(a if isinstance(a, str) else _title(a), s) for a, s in self._seconds.items()]
        rows += [("Rest", total - sum(self._seconds.values())), ("Total", total)]
        lines = [
            f"  Total Execution Time: {total:.4f} seconds",
            "",
            "  ----Wall Time----  ----Name----",
        ]
        lines += [f"  {seconds:8.4f} ({seconds / total:6.1%})  {name}" for name, seconds in rows]
        _show("Execution time", lines)


class Statistics(Instrument):
    """Counts the ops that each pass made and erased."""

    def __init__(self) -> None:
        self._before: set[Op] = set()
        self._counts: dict[Pass, Counter[str]] = {}

    def before_pass(self, step: Pass, op: Op) -> None:
        self._before = set(op.walk())

    def after_pass(self, step: Pass, op: Op) -> None:
        after = set(op.walk())
        self._counts.setdefault(step, Counter()).update(
            {"ops-created": len(after - self._before), "ops-erased": len(self._before - after)}
        )

    def after_run(self) -> None:
        lines = []
        for step, counts in self._counts.items():
            lines += [_title(step), *(f"  (S) {count} {name}" for name, count in counts.items())]
        _show("Pass statistics", lines)
