"""Builds the pass manager that a command line asks for."""

from __future__ import annotations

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
    return PassManager(
        pipeline,
        PassContext(print_options.version),
        verify_each=arguments.is_on("verify-each", default=True),
        instruments=instruments,
    )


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
