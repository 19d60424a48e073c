"""Builds the pass manager that a command line asks for."""

from __future__ import annotations

import gc

from pyqopt.cli.arguments import Arguments, UsageError, unknown_flag
from pyqopt.rewrite.manager import Instrument, PassManager
from pyqopt.rewrite.passes import PassContext, PipelineError, is_pass_name
from pyqopt.rewrite.pipeline import Nested, make_steps, parse_pipeline
from pyqopt.syntax import PrintOptions


def pass_manager(arguments: Arguments, print_options: PrintOptions) -> PassManager:
    try:
        pipeline = _pipeline(arguments)
    except PipelineError as error:
        raise UsageError(str(error)) from None
    instruments: list[Instrument] = []
    if arguments.text("verify-semantics"):
        instruments.append(_semantics_check(arguments))
    return PassManager(
        pipeline,
        PassContext(print_options.version),
        verify_each=arguments.is_on("verify-each", default=True),
        instruments=instruments,
    )


def _semantics_check(arguments: Arguments) -> Instrument:
    from pyqopt.interp import Settings
    from pyqopt.interp.check import SemanticsCheck

    cores = arguments.number("compute-cores")
    if cores is not None and cores < 1:
        raise UsageError(f"--compute-cores takes a positive integer, not '{cores}'")
    # Unlike the IR, the memory of a finished run is garbage.
    gc.enable()
    settings = Settings() if cores is None else Settings(compute_cores=cores)
    return SemanticsCheck(settings, strict=arguments.text("verify-semantics") == "strict")


def _pipeline(arguments: Arguments) -> Nested:
    for name, _ in arguments.passes:
        if not is_pass_name(name):
            raise unknown_flag(name)
    text = arguments.text("pass-pipeline")
    if text is None:
        return Nested("any", [step for each in arguments.passes for step in make_steps(*each)])
    if arguments.passes:
        raise UsageError("'-pass-pipeline' option can't be used with individual pass options")
    return parse_pipeline(text)
