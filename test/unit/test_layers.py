"""Imports run one way."""

import ast
from pathlib import Path

import pytest

import pyqopt

PACKAGE = Path(pyqopt.__file__).parent
LAYERS = """memory ir arithmetic syntax dialects versions analysis rewrite bufferize interp
    semantics passes api cli""".split()
MAY_IMPORT = {layer: " ".join(LAYERS[:index]) for index, layer in enumerate(LAYERS)}
MAY_IMPORT["interp"] += " plugins"
MAY_IMPORT["cli"] += " plugins __version__"
del MAY_IMPORT["api"]


def imported_layers(path):
    """Imports inside functions count too."""
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                package, _, rest = (prefix + alias.name).partition(".")
                if package == "pyqopt" and rest:
                    yield rest.partition(".")[0]


def test_every_package_has_a_place():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(MAY_IMPORT)


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_a_layer_imports_only_those_below(layer):
    allowed = {layer, *MAY_IMPORT[layer].split()}
    upward = [
        f"{path.relative_to(PACKAGE)} imports {imported}"
        for path in sorted((PACKAGE / layer).rglob("*.py"))
        for imported in imported_layers(path)
        if imported not in allowed
    ]
    assert upward == []
