"""Released names that have moved or been renamed. Importing `pyqopt` keeps them working."""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import TYPE_CHECKING, cast

from pyqopt import ir
from pyqopt.ir.dialect import load_module
from pyqopt.syntax import DialectEnum, codecs

if TYPE_CHECKING:
    from importlib.abc import Loader

_MOVED_MODULES = {
    "pyqopt.passes.canonicalize": "pyqopt.rewrite",
    "pyqopt.passes.bufferize.rules": "pyqopt.bufferize.rules",
    "pyqopt.passes.bufferize.buffers": "pyqopt.bufferize.buffers",
    "pyqopt.passes.iree.bufferize": "pyqopt.passes.iree.comprehensive_bufferize",
    "pyqopt.passes.planning.l1": "pyqopt.passes.snitch.l1",
    "pyqopt.dialects.dispatch_tensors": "pyqopt.dialects.iree_tensor_ext",
    "pyqopt.dialects.legacy": "pyqopt.versions",
}


class _MovedModule(ModuleType):
    """Stands under the old name, and loads nothing until it is used."""

    def __getattr__(self, name: str) -> object:
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(load_module(_MOVED_MODULES[self.__name__]), name)


class _MovedModules:
    """A finder and loader, so that every form of `import` finds an old name in its package."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, cast("Loader", self)) if name in _MOVED_MODULES else None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _MovedModule(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        pass


class DialectFlags(DialectEnum):
    """A `DialectEnum` of flags, with commas between them."""

    def __init__(
        self, name: str, cases: Sequence[str], everything: str = "", separator: str = ", "
    ) -> None:
        super().__init__(name, cases, everything, separator)


def _of(op_class: type[ir.Op], /, *leading: object, **named: object) -> object:
    """`build` by its former name. Slice ops took their three lists as keywords."""
    if "offsets" not in named:
        return getattr(op_class, "build")(*leading, **named)  # noqa: B009
    lists = [named.pop(name) for name in ("offsets", "sizes", "strides")]
    fields = vars(load_module("pyqopt.dialects.slices"))["slice_fields"](*lists)
    return op_class(*leading, **fields, **named)


def _renamed_method(owner: type, old: str, new: str) -> None:
    setattr(owner, old, property(lambda self: getattr(self, new)))


# Before the finder of files, and in a compiled build after `frozen`'s, which settles most imports.
sys.meta_path.insert(1, _MovedModules())
vars(codecs).update(
    DialectEnum=DialectEnum, DialectFlags=DialectFlags, SpelledCodec=codecs.SyntaxCodec
)
_renamed_method(ir.Attribute, "spell", "print")
_renamed_method(ir.Attribute, "spell_short", "print_short")
_renamed_method(ir.AffineMap, "spell_bare", "print_bare")
_renamed_method(ir.DenseAttr, "spell_literal", "print_literal")
_renamed_method(ir.DenseStringsAttr, "spell_literal", "print_literal")
_renamed_method(ir.AffineExpr, "spell", "print")
setattr(ir.Op, "of", classmethod(_of))  # noqa: B010
