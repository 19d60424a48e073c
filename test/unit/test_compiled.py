"""Rules for the modules that mypyc compiles, checked on either build."""

import ast
from importlib import import_module

from support.commands import ROOT


def hot_modules():
    setup = ast.parse((ROOT / "setup.py").read_text())
    table = next(node.value for node in setup.body if isinstance(node, ast.Assign))
    packages = ast.literal_eval(table).items()
    return [f"pyqopt.{package}.{name}" for package, names in packages for name in names.split()]


def test_no_compiled_class_extends_an_interpreted_one():
    hot = hot_modules()
    members = [member for name in hot for member in vars(import_module(name)).values()]
    classes = {each for each in members if isinstance(each, type) and each.__module__ in hot}
    assert len(classes) > 20
    clashes = [
        (each, base)
        for each in classes
        for base in each.__bases__
        if base.__module__.startswith("pyqopt.") and base.__module__ not in hot
    ]
    assert clashes == []
