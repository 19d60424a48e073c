"""Imports run one way, wherever they stand and however they are written."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from support.commands import ROOT, environment
from support.imports import UNKNOWN, cycles, imports_of, reached, read_sources

import pyqopt

# Each imports only those before it. So `memory` knows no IR, the engines from `analysis` to
# `interp` never import `semantics`, and only `__main__` imports `cli`.
LAYERS = """frozen freezer stock memory ir arithmetic syntax dialects versions analysis rewrite
    bufferize plugins interp semantics passes reduce targets api compat __init__ cli
    __main__""".split()

# The only ways up, all by string.
LAZY_NAMES = {"pyqopt", "pyqopt.compat"}
DIALECT_LIST = "pyqopt.dialects"
LOADERS = {
    "pyqopt.ir.dialect",
    # These hand it a package that a `Dialect` names.
    "pyqopt.ir.interface",
    "pyqopt.ir.late_modules",
    "pyqopt.rewrite.passes",
    "pyqopt.rewrite.patterns",
    "pyqopt.syntax.version_rules",
}

SOURCES = read_sources(Path(pyqopt.__file__).parent)


@pytest.fixture(scope="module")
def imports():
    return imports_of(SOURCES)


def layer_of(module):
    return [*module.split("."), "__init__"][1]


def topic_of(module):
    return module.split(".")[2] if module.startswith("pyqopt.passes.") else None


def is_on_demand(each):
    if each.kind != "string" or layer_of(each.target) == "cli":
        return False
    return each.module in {*LAZY_NAMES, DIALECT_LIST} or (
        each.module in LOADERS and each.target == UNKNOWN
    )


def fault_of(each):
    if is_on_demand(each):
        return None
    if each.target == UNKNOWN:
        return "a computed name"
    if LAYERS.index(layer_of(each.target)) > LAYERS.index(layer_of(each.module)):
        return "upward"
    if topic_of(each.target) and topic_of(each.module) not in (None, topic_of(each.target)):
        return "another topic"
    return None


def faults(imports):
    return [f"{each}: {fault}" for each in imports if (fault := fault_of(each))]


def run_time_cycles(imports):
    return cycles(each for each in imports if each.kind != "typing" and not is_on_demand(each))


def misplaced_entries(imports, *plugins):
    """An entry is found if it is in the module that the loader imports, or a part that it loads."""
    script = ROOT / "test" / "support" / "registrations.py"
    # The script patches classes, which works only on the source and not on a compiled build.
    source = environment(PYTHONPATH=str(ROOT))
    entries = json.loads(subprocess.check_output([sys.executable, script, *plugins], env=source))
    assert len(entries) > 500
    reach = reached(each for each in imports if each.kind == "top")

    def is_in(module, home):
        # Two dialects may share a module of `versions`, which both import.
        is_part = module.startswith((f"{home}.", "pyqopt.versions."))
        return module == home or (is_part and module in reach.get(home, ()))

    return [
        f"{module} registers {key}"
        for module, key, homes in entries
        if not any(is_in(module, home) for home in homes)
    ]


def test_every_module_has_a_layer():
    assert {name.split(".")[1] for name in SOURCES} <= set(LAYERS)


def test_imports_run_one_way(imports):
    assert faults(imports) == []


def test_no_modules_import_each_other_at_run_time(imports):
    assert run_time_cycles(imports) == []


def test_entries_are_where_the_loader_looks(imports, tmp_path):
    (tmp_path / "plant.py").write_text(
        "from pyqopt.analysis.effects import effects\n"
        "from pyqopt.dialects import arith\n"
        "from pyqopt.rewrite import canonicalize\n"
        "from pyqopt.syntax.version_rules import upgrades\n"
        "effects.of(arith.AddI), canonicalize.on(arith.SubI), upgrades.of('arith.muli')\n"
    )
    planted = [f"pyqopt.planted registers {key}" for key in ("AddI", "SubI", "arith.muli")]
    assert misplaced_entries(imports, tmp_path / "plant.py") == planted


def planted(**texts):
    """The imports of a package that is empty but for these modules; `__` stands for a dot."""
    sources = dict.fromkeys(SOURCES, "")
    return imports_of(sources | {f"pyqopt.{k.replace('__', '.')}": v for k, v in texts.items()})


@pytest.mark.parametrize(
    "text",
    [
        "import pyqopt.semantics.tensor.effects",
        "from pyqopt import semantics",
        "from pyqopt import run_pipeline",
        "from pyqopt.semantics.tensor import effects as e",
        "from ..semantics import tensor",
        "class A:\n def f(self):\n  try: import pyqopt.semantics\n  finally: pass",
        "if TYPE_CHECKING:\n import pyqopt.semantics",
        "importlib.import_module('pyqopt.semantics')",
        "import_module(name='pyqopt.semantics')",
        "import_module('..semantics', __package__)",
        "from importlib import import_module as get\nget(name)",
        "load_module(f'pyqopt.{layer}')",
        "__import__('pyqopt.' + layer)",
        "ir.Interface[int]('pyqopt.semantics')",
        "Interface(name)",
        "PatternSet('pyqopt.semantics.tensor')",
        "NAME = 'pyqopt.semantics.tensor'",
    ],
)
def test_each_way_up_is_seen(text):
    assert faults(planted(rewrite__plant=text))


@pytest.mark.parametrize(
    ("module", "text", "fault"),
    [
        ("memory__plant", "from pyqopt.ir import Op", "upward"),
        ("api", "def f(): from pyqopt.cli import opt", "upward"),
        ("compat", "load_module('pyqopt.cli.opt')", "upward"),
        ("ir__dialect", "load_module('pyqopt.syntax')", "upward"),
        ("interp__plant", "import pyqopt.semantics.arith", "upward"),
        ("passes__gpu__plant", "def f(): from pyqopt.passes import iree", "another topic"),
        ("passes__gpu__plant", "load_module('pyqopt.passes.iree')", "another topic"),
        ("passes__gpu__plant", "import pyqopt.passes.gpu.mappings, pyqopt.semantics", None),
        ("analysis__plant", "Interface[int]('effects')", None),
    ],
)
def test_each_rule_is_applied(module, text, fault):
    assert {fault_of(each) for each in planted(**{module: text})} - {None} == {fault} - {None}


@pytest.mark.parametrize(
    ("back", "count"),
    [
        ("from pyqopt.ir.a import f", 1),
        ("def f(): from . import a", 1),
        ("import_module('pyqopt.ir.a')", 1),
        ("if TYPE_CHECKING:\n import pyqopt.ir.a", 0),
    ],
)
def test_a_cycle_is_seen(back, count):
    found = run_time_cycles(planted(ir__a="import pyqopt.ir.b", ir__b=back))
    assert found == [("pyqopt.ir.a", "pyqopt.ir.b")] * count
