"""Runs functions before and after each pass, and names the pass that changes their meaning."""

from __future__ import annotations

from pyqopt import ir
from pyqopt.interp.calls import as_module
from pyqopt.interp.check.instrument import SemanticsCheck, Tally
from pyqopt.interp.machine import Settings
from pyqopt.rewrite.manager import PassManager
from pyqopt.rewrite.pipeline import Nested, parse_steps

__all__ = ["SemanticsCheck", "Tally", "check_pipeline"]


def check_pipeline(
    program: ir.Op | str,
    pipeline: str,
    *,
    strict: bool = True,
    seed: int = 0,
    check_leaks: bool = False,
    settings: Settings | None = None,
    quick: bool = False,
) -> Tally:
    """Run passes, as in "cse,func.func(canonicalize)", on a module, which is changed in place.

    Raises the first error as a diagnostic: a pass failed or changed a function's meaning; if
    `strict`, a function was skipped; if `check_leaks`, the final IR leaks. Nothing is saved.
    `quick` leaves out the inputs aimed at constants and state, for runs over many programs.
    """
    check = SemanticsCheck(
        settings or Settings(),
        strict=strict,
        seed=seed,
        check_leaks=check_leaks,
        saves=False,
        quick=quick,
    )
    manager = PassManager(Nested("any", parse_steps(pipeline)), instruments=[check])
    with ir.collect_diagnostics() as diagnostics:
        manager.run(as_module(program))
    for diagnostic in diagnostics:
        if diagnostic.severity == "error":
            raise diagnostic
    return check.tally
