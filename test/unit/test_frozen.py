"""A compiled build imports from one file of bytecode, and the lexer's patterns are stored."""

import re
import shutil
import subprocess
import sys

import pytest
from support.commands import KERNEL, ROOT, environment

from pyqopt.freezer import compile_without_types, freeze
from pyqopt.syntax.lexer import TABLES
from pyqopt.syntax.precompiled import restore


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A frozen package that has been moved since, as pip moves a wheel's files."""
    built, moved = tmp_path_factory.mktemp("built"), tmp_path_factory.mktemp("moved") / "site"
    ignore = shutil.ignore_patterns("__pycache__", "targets", "snitch", "lower")
    shutil.copytree(ROOT / "pyqopt", built / "pyqopt", ignore=ignore)
    shutil.copytree(ROOT / "grammar", built / "pyqopt" / "grammar")
    freeze(str(built))
    return built.rename(moved)


def python(site, *words):
    command, env = [sys.executable, "-B", "-P", *words], environment(PYTHONPATH=str(site))
    return subprocess.run(command, env=env, cwd=site.parent, capture_output=True, text=True)


def test_the_sources_are_not_read(site):
    (site / "pyqopt" / "passes" / "cleanup" / "canonicalize.py").write_text("not Python")
    frozen, plain = (python(top, "-m", "pyqopt", KERNEL, "--canonicalize") for top in (site, ROOT))
    assert (frozen.returncode, frozen.stdout) == (0, plain.stdout)


def test_modules_know_their_files(site):
    script = (
        "import inspect, pkgutil; from pyqopt.dialects import scf, func\n"
        "print(scf.__file__, *scf.__path__, func.__file__, hasattr(func, '__path__'))\n"
        "print('loops' in [each.name for each in pkgutil.iter_modules(scf.__path__)])\n"
        "print(inspect.getsource(scf.trip_count).split()[1].partition('(')[0])"
    )
    folder = site / "pyqopt" / "dialects"
    files = [folder / "scf" / "__init__.py", folder / "scf", folder / "func.py"]
    printed = python(site, "-c", script).stdout.split()
    assert printed == [*map(str, files), "False", "True", "trip_count"]


def test_a_traceback_shows_the_source(site):
    script = (
        "import traceback; from pyqopt import ir\n"
        "try: ir.IntegerAttr(1, ir.F32)\n"
        "except AssertionError: traceback.print_exc()"
    )
    assert "assert isinstance(type" in python(site, "-c", script).stderr


def test_only_what_a_type_checker_reads_is_left_out():
    source = b"""
from __future__ import annotations
from collections.abc import Sequence
from functools import singledispatch
from typing import TYPE_CHECKING, Any, cast as as_type

if TYPE_CHECKING:
    import no_such_module
else:
    is_running = True

class Declared:
    field: Missing

@singledispatch
def kind(value: Any) -> Any:
    return as_type(str, "other")

@kind.register
def _(value: Sequence) -> str:
    return "sequence"
"""
    module = {}
    exec(compile_without_types(source, "example.py"), module)
    assert [module["kind"](each) for each in ([], 1)] == ["sequence", "other"]
    assert module["Declared"].__annotations__ == {"field": "Missing"}
    assert module["is_running"]
    assert not {"annotations", "Any", "TYPE_CHECKING"} & module.keys()


@pytest.mark.parametrize("name", ["splitter", "shape", "classifier"])
def test_a_stored_pattern_is_the_compiled_one(name):
    stored = restore(TABLES[name])
    compiled = re.compile(stored.pattern, re.ASCII)
    assert (stored, stored.groups, stored.groupindex) == (
        compiled,
        compiled.groups,
        compiled.groupindex,
    )
