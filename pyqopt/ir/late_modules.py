"""Parts of a dialect that most runs do not use, and so do not import.

Making an op's class takes as long as parsing several ops, and a small run is mostly that.
"""

import sys
from collections.abc import Sequence
from types import ModuleType

from pyqopt.ir.dialect import load_module, waiting_semantics


def _squeezed(name: str) -> str:
    return name.replace("_", "").lower()


class LateModules:
    """Modules of a dialect's package that load when first named, in the IR or as an attribute.

    Each keyword is a module, and its value lists the names that the package exports from it.
    """

    def __init__(self, package: str, **modules: str) -> None:
        self.package = package
        self.modules = modules
        self._homes = {name: module for module, names in modules.items() for name in names.split()}

    def _load(self, module: str) -> ModuleType | None:
        return load_module(f"{self.package}.{module}")

    def declare_like_named(self, op_name: str) -> bool:
        """Load the class that is named as the op is, if there is one."""
        mnemonic = _squeezed(op_name.partition(".")[2])
        homes = [module for name, module in self._homes.items() if name.lower() == mnemonic]
        return any(map(self._load, homes))

    def declare(self, op_name: str | None) -> None:
        """The dialect's `declare_on_demand`."""
        if op_name is None or not self.declare_like_named(op_name):
            for module in self.modules:
                self._load(module)

    def member(self, name: str) -> object:
        """The package's `__getattr__`."""
        if name not in self._homes:
            raise AttributeError(f"module '{self.package}' has no attribute '{name}'")
        found = getattr(self._load(self._homes[name]), name)
        setattr(sys.modules[self.package], name, found)
        return found


def load_with(package: str, **modules: Sequence[str]) -> None:
    """Have modules of a semantics package load only once their ops are declared.

    Each keyword is a module, and its value lists the late modules of the dialect with its ops.
    One of another dialect is written as in "tensor.pad".
    """
    own = package.replace(".semantics.", ".dialects.").rpartition(".")[0]
    for module, homes in modules.items():
        waiting_semantics[f"{package}.{module}"] = [
            f"{own.rpartition('.')[0] if '.' in home else own}.{home}" for home in homes
        ]
