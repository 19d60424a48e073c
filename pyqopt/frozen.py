"""Imports a compiled build's modules from two files: mypyc's library, and an image of bytecode.

A small run imports 150 modules, and opening a file for each would take a quarter of its time.
"""

import marshal
import mmap
import os
import sys
from importlib.machinery import (
    EXTENSION_SUFFIXES,
    ExtensionFileLoader,
    ModuleSpec,
    SourceFileLoader,
)
from types import CodeType, ModuleType

IMAGE = "pyqopt/frozen.marshal"
"""It holds the offset of the top package's `Index`, an `Index` and the code of each module below,
and then that `Index`."""
HEADER = 4

Index = dict[str, int]
"""The modules directly in a package. Each has its offset, negated for a package, or `COMPILED`."""
COMPILED = 0
_LIBRARY = f"pyqopt/hot__mypyc{EXTENSION_SUFFIXES[0]}"
_offsets: Index = {}
"""Those of the packages imported so far."""


class _Loader(SourceFileLoader):
    data: memoryview

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        module = ModuleType(spec.name)
        module.__file__ = self.path
        return module

    def get_code(self, name: str) -> CodeType:
        record: tuple[Index, CodeType] = marshal.loads(self.data)
        _offsets.update(record[0])
        return record[1]


class _Finder:
    def __init__(self, site: str) -> None:
        self.site = site
        with open(os.path.join(site, IMAGE), "rb", buffering=0) as file:
            self.image = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        _offsets.update(marshal.loads(self.image[int.from_bytes(self.image[:HEADER]) :]))

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        offset = _offsets.get(name)
        if offset is None:
            return None
        if offset == COMPILED:
            file = f"{self.site}{os.sep}{_LIBRARY}"
            return ModuleSpec(name, ExtensionFileLoader(name, file), origin=file)
        stem = f"{self.site}{os.sep}{name.replace('.', os.sep)}"
        loader = _Loader(name, f"{stem}{os.sep}__init__.py" if offset < 0 else f"{stem}.py")
        loader.data = self.image[abs(offset) :]
        spec = ModuleSpec(name, loader, origin=loader.path)
        spec.submodule_search_locations = [stem] if offset < 0 else None
        return spec


_SITE = os.path.dirname(os.path.dirname(__file__))
if os.path.exists(os.path.join(_SITE, IMAGE)):
    sys.meta_path.insert(0, _Finder(_SITE))
