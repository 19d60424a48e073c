"""pyqopt: an optimizer for MLIR, for fitting tensor programs into small memories.

`__all__` is the public surface, with the op classes of `pyqopt.dialects` and the types and
attributes of `pyqopt.ir`; see docs/python.md. Names load on first use, to keep start-up short.
"""

import gc

# Imports make no garbage, so the collector is off meanwhile, which saves 5% of a small run.
_was_collecting = gc.isenabled()
gc.disable()
try:
    from importlib import import_module
    from types import ModuleType
    from typing import TYPE_CHECKING, Any

    # These register the finder of the others, the dialects, the printer and moved names.
    from pyqopt import frozen  # noqa: F401

    # isort: split
    from pyqopt import compat, dialects, syntax  # noqa: F401
finally:
    if not gc.get_freeze_count():
        # This moves everything to the oldest generation, so the next collection skips it too.
        gc.freeze()
        gc.unfreeze()
    if _was_collecting:
        gc.enable()

__version__ = "0.1.0"

if TYPE_CHECKING:
    from pyqopt.analysis.constants import constant_int, constant_of
    from pyqopt.api import parse, run_pipeline, translate_to_c
    from pyqopt.interp.evaluators import evaluator
    from pyqopt.interp.faults import Fault
    from pyqopt.ir import (
        Attr,
        Attribute,
        Block,
        Body,
        Diagnostic,
        Dialect,
        Op,
        Operand,
        Operands,
        Pure,
        Region,
        Result,
        Results,
        Type,
        Value,
        emit,
        field,
        inferred,
        like,
        verify,
    )
    from pyqopt.plugins import load_plugin
    from pyqopt.rewrite import (
        Listener,
        Pass,
        PatternSet,
        Pipeline,
        Rewriter,
        apply_patterns,
        canonicalize,
        fold,
        option,
    )
    from pyqopt.rewrite.conversion import Conversion
    from pyqopt.rewrite.converter import Converter
    from pyqopt.rewrite.passes import PipelineError
    from pyqopt.rewrite.structural import pass_through, structural
    from pyqopt.rewrite.type_converter import TypeConverter
    from pyqopt.syntax import AttrDef, DialectEnum, TypeDef, parameter, parse_attribute, print_ir

__all__ = [
    "Attr", "AttrDef", "Attribute", "Block", "Body", "Conversion", "Converter", "Diagnostic",
    "Dialect", "DialectEnum", "Fault", "Listener", "Op", "Operand", "Operands", "Pass",
    "PatternSet", "Pipeline", "PipelineError", "Pure", "Region", "Result", "Results", "Rewriter",
    "Type", "TypeConverter", "TypeDef", "Value", "apply_patterns", "canonicalize", "constant_int",
    "constant_of", "emit", "evaluator", "field", "fold", "inferred", "like", "load_plugin",
    "option", "parameter", "parse", "parse_attribute", "pass_through", "print_ir", "run_pipeline",
    "structural", "translate_to_c", "verify",
]  # fmt: skip

_HOMES = """ir syntax analysis.constants rewrite rewrite.passes plugins api
    rewrite.structural rewrite.conversion interp interp.evaluators"""
"""The modules in which the public names are looked for, the cheapest to import first."""


def __getattr__(name: str) -> Any:
    if name in __all__:
        for home in _HOMES.split():
            members = vars(import_module(f"pyqopt.{home}"))
            # A package also lists its submodules, and `rewrite.structural` is one.
            if name in members and not isinstance(members[name], ModuleType):
                return members[name]
    raise AttributeError(f"module 'pyqopt' has no attribute '{name}'")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
