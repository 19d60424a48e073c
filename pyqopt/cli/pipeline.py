"""Builds the pass manager that a command line asks for."""

from __future__ import annotations

import gc
import sys

from pyqopt import plugins
from pyqopt.cli.arguments import Arguments, unknown_flag
from pyqopt.ir.diagnostics import UsageError
from pyqopt.rewrite.manager import Instrument, PassManager
from pyqopt.rewrite.passes import PassContext, is_pass_name, pass_names
from pyqopt.rewrite.pipeline import Nested, make_steps, parse_pipeline
from pyqopt.syntax import LATEST_VERSION, PrintOptions


def pass_manager(arguments: Arguments, print_options: PrintOptions) -> PassManager:
    pipeline = pipeline_of(arguments)
    if arguments.is_on("dump-pass-pipeline"):
        anchor = pipeline.anchor if arguments.text("pass-pipeline") else "builtin.module"
        count = len(pipeline.passes())
        print(
            f"Pass Manager with {count} passes:\n{Nested(anchor, pipeline.steps)}", file=sys.stderr
        )
    verify_each = arguments.is_on("verify-each", default=True)
    # Halfway through a pipeline there may be ops that an older MLIR cannot be given.
    instruments = _observers(arguments, pipeline, print_options.replace(version=LATEST_VERSION))
    if path := arguments.text("mlir-pass-pipeline-crash-reproducer"):
        from pyqopt.cli.reproducer import Reproducer

        is_local = arguments.is_on("mlir-pass-pipeline-local-reproducer")
        instruments.append(Reproducer(path, pipeline, verify_each, is_local))
    if path := arguments.text("mlir-generate-reproducer"):
        from pyqopt.cli.reproducer import GeneratedReproducer

        instruments.append(GeneratedReproducer(path, pipeline, verify_each, is_local=False))
    context = PassContext(print_options.version)
    if arguments.text("verify-semantics"):
        # A plug-in's evaluator may keep state or print.
        forks = not (plugins.loaded or arguments.is_on("mlir-disable-threading"))
        instruments.append(semantics_check(arguments, context, forks=forks))
    return PassManager(pipeline, context, verify_each=verify_each, instruments=instruments)


def _observers(
    arguments: Arguments, pipeline: Nested, print_options: PrintOptions
) -> list[Instrument]:
    observers: list[Instrument] = []
    if arguments.is_on("mlir-timing") or arguments.is_on("mlir-pass-statistics"):
        from pyqopt.cli import measures

        if arguments.is_on("mlir-timing"):
            is_list = arguments.text("mlir-timing-display") == "list"
            is_json = arguments.text("mlir-output-format") == "json"
            observers.append(measures.Timing(pipeline, is_list, is_json))
        if arguments.is_on("mlir-pass-statistics"):
            is_list = arguments.text("mlir-pass-statistics-display") == "list"
            observers.append(measures.Statistics(pipeline, is_list))
    if any("print-ir-" in flag for flag in arguments.flags):
        from pyqopt.cli import dumps

        observers.append(dumps.Dumps(arguments, print_options))
        observers += [dumps.Diffs(print_options)] if arguments.is_on("print-ir-diff") else []
    return observers


def semantics_check(
    arguments: Arguments, context: PassContext, saves: bool = True, forks: bool = False
) -> Instrument:
    from pyqopt.cli.workers import core_count, run_apart
    from pyqopt.interp import Settings
    from pyqopt.interp.check import SemanticsCheck

    cores = arguments.number("compute-cores")
    if cores is not None and cores < 1:
        raise UsageError(f"--compute-cores takes a positive integer, not '{cores}'")
    # Unlike the IR, the memory of a finished run is garbage.
    gc.enable()
    settings = Settings() if cores is None else Settings(compute_cores=cores)
    strict = arguments.text("verify-semantics") == "strict"
    apart = run_apart if forks and core_count() > 1 else None
    check = SemanticsCheck(settings, strict=strict, saves=saves, run_apart=apart)
    check.nothing_judged = context.nothing_judged
    return check


def pipeline_of(arguments: Arguments) -> Nested:
    for name, _ in arguments.passes:
        if not is_pass_name(name):
            raise unknown_flag(name, pass_names())
    text = arguments.text("pass-pipeline")
    if text is None:
        return Nested("any", [step for each in arguments.passes for step in make_steps(*each)])
    if arguments.passes:
        raise UsageError("'-pass-pipeline' option can't be used with individual pass options")
    return parse_pipeline(text)
