"""Released names that have moved or been renamed. Importing `pyqopt` keeps them working."""

import sys
from collections.abc import Sequence
from types import ModuleType

from pyqopt import ir
from pyqopt.ir.dialect import load_module
from pyqopt.syntax import DialectEnum, codecs

_MOVED_MODULES = {
    "pyqopt.passes.canonicalize": "pyqopt.rewrite",
    "pyqopt.passes.bufferize.rules": "pyqopt.bufferize.rules",
    "pyqopt.passes.bufferize.buffers": "pyqopt.bufferize.buffers",
    "pyqopt.dialects.dispatch_tensors": "pyqopt.dialects.iree_tensor_ext",
    "pyqopt.dialects.legacy": "pyqopt.versions",
}


class _MovedModule(ModuleType):
    """Stands in `sys.modules` under the old name, and loads nothing until it is used."""

    def __getattr__(self, name: str) -> object:
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(load_module(_MOVED_MODULES[self.__name__]), name)


def _dialect_flags(
    name: str, cases: Sequence[str], everything: str = "", separator: str = ", "
) -> DialectEnum:
    return DialectEnum(name, cases, everything, separator)


def _renamed_method(owner: type, old: str, new: str) -> None:
    setattr(owner, old, property(lambda self: getattr(self, new)))


sys.modules.update({name: _MovedModule(name) for name in _MOVED_MODULES})
vars(codecs).update(
    DialectEnum=DialectEnum, DialectFlags=_dialect_flags, SpelledCodec=codecs.SyntaxCodec
)
_renamed_method(ir.Attribute, "spell", "print")
_renamed_method(ir.AffineExpr, "spell", "print")
