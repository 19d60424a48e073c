"""The `pyqopt` command."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NoReturn

import pyqopt
from pyqopt import ir
from pyqopt.cli.arguments import Arguments, UsageError
from pyqopt.cli.files import read_source, write_output
from pyqopt.cli.flags import SPLIT_MARKER
from pyqopt.cli.job import Job
from pyqopt.cli.messages import Reporter
from pyqopt.syntax import Source


def main() -> NoReturn:
    # The IR is full of cycles and lives to the end: collecting or freeing it only costs time.
    gc.disable()
    status = run(sys.argv[1:])
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


def run(words: Sequence[str]) -> int:
    """Run the command with these arguments, and give its exit status."""
    try:
        arguments = Arguments(words)
        return 0 if _answer_query(arguments) or _optimize(arguments) else 1
    except UsageError as error:
        print(f"pyqopt: error: {error}", file=sys.stderr)
        return 1


def _answer_query(arguments: Arguments) -> bool:
    """Serve a flag that needs no input, if there is one."""
    if arguments.is_on("version"):
        print(f"pyqopt {pyqopt.__version__}")
    elif arguments.is_on("show-dialects"):
        print(f"Available Dialects: {','.join(ir.registry.dialect_names())}")
    elif arguments.is_on("list-passes") or arguments.is_on("help"):
        from pyqopt.cli import help

        if arguments.is_on("help"):
            print(help.command_help(), end="")
        else:
            help.list_passes()
    else:
        return False
    return True


def _optimize(arguments: Arguments) -> bool:
    if len(arguments.files) > 1:
        raise UsageError(f"expected one input file, but got: {' '.join(arguments.files)}")
    job = Job(arguments)
    try:
        return _process_file(job, arguments)
    finally:
        for instrument in job.manager.instruments if job.manager else ():
            instrument.after_run()


def _process_file(job: Job, arguments: Arguments) -> bool:
    source = read_source(arguments.files[0] if arguments.files else "-")
    reporter = Reporter(source)
    output_marker = arguments.text("output-split-marker")
    separator = f"{SPLIT_MARKER if output_marker is None else output_marker}\n"
    outputs: list[Iterable[str]] = []
    succeeded = True
    for chunk in _chunks(source, arguments.text("split-input-file")):
        with ir.collect_diagnostics() as diagnostics:
            pieces = job.process(chunk)
        if checking := arguments.text("verify-diagnostics"):
            from pyqopt.cli.expectations import mismatches

            diagnostics = mismatches(chunk, diagnostics, checking == "only-expected")
        for diagnostic in diagnostics:
            reporter.report(diagnostic)
            succeeded &= diagnostic.severity != "error"
        outputs += [[separator] if outputs else [], pieces or []]
    destination = arguments.text("output") or "-"
    if succeeded or destination == "-":
        write_output(destination, chain.from_iterable(outputs))
    if job.memory_report:
        job.memory_report.write()
    return succeeded


def _chunks(source: Source, marker: str | None) -> Iterator[Source]:
    """The pieces between markers, which keep the line numbers of the file."""
    text, start, line = source.text, 0, 1
    end = text.find(marker) if marker else -1
    while marker and end >= 0:
        after = end + len(marker)
        # A longer rule of dashes is only a comment.
        if not text.startswith("-", after):
            yield Source(text[start:end], source.name, line)
            line += text.count("\n", start, end)
            start = after
        end = text.find(marker, after)
    yield Source(text[start:], source.name, line)
