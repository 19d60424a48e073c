"""--help, --list-passes and the help of one pass."""

from __future__ import annotations

import inspect
import sys

import click

from pyqopt.cli.flags import FLAGS, Flag
from pyqopt.rewrite.passes import find_pass, pass_names

_SUMMARY = """Read MLIR from FILE or standard input, run passes on it, and print the result.

Give passes as flags, in order (--canonicalize --cse, --pass="option=1"), or with
--pass-pipeline. Every flag takes one dash or two.
"""


def _spelling(flag: Flag) -> str:
    names = f"-{flag.short}, --{flag.name}" if flag.short else f"--{flag.name}"
    if not flag.value:
        return names
    return f"{names}={flag.value}" if flag.bare is None else f"{names}[={flag.value}]"


def command_help() -> str:
    page = click.HelpFormatter(max_width=100)
    page.write_usage("pyqopt", "[FLAGS] [FILE]")
    page.write_paragraph()
    with page.indentation():
        page.write_text(_SUMMARY)
    with page.section("Flags"):
        page.write_dl([(_spelling(flag), flag.help) for flag in FLAGS])
    with page.section("Passes"):
        page.write_dl([(f"--{name}", summary) for name, summary in _summaries()])
    return page.getvalue()


def pass_help(name: str) -> str:
    pass_class = find_pass(name)
    page = click.HelpFormatter(max_width=100)
    page.write_usage(
        "pyqopt", f'--{name}="OPTION=VALUE ..."' if pass_class.options else f"--{name}"
    )
    page.write_paragraph()
    with page.indentation():
        page.write_text(inspect.getdoc(pass_class) or "")
    rows = []
    for key, option in pass_class.options.items():
        default = "" if option.default is None else f"={option.spell(option.default)}"
        rows.append((key + default, option.description))
    if rows:
        with page.section("Options, with their defaults"):
            page.write_dl(rows)
    return page.getvalue()


def _summaries() -> list[tuple[str, str]]:
    return [(name, (inspect.getdoc(find_pass(name)) or "").split("\n")[0]) for name in pass_names()]


def list_passes() -> None:
    if not sys.stdout.isatty():
        width = max(map(len, pass_names()))
        click.echo("\n".join(f"{name:{width}}  {summary}" for name, summary in _summaries()))
        return
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table("Pass", "What it does", box=None)
    for name, summary in _summaries():
        table.add_row(Text(name, "bold"), Text(summary))
    Console().print(table)
