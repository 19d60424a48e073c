"""Imports our modules from one file of bytecode, which a compiled build makes (see setup.py).

A small run imports 150 modules, and looking for their files would take a fifth of its time.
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

_IMAGE = "pyqopt/frozen.marshal"
"""It holds the offset of the index, the code of each module, and the index."""
_HEADER = 4

_Index = tuple[dict[str, int], set[str], set[str]]
"""Where each module's code begins, which modules are packages, and which mypyc has compiled."""


def freeze(site: str) -> None:
    """Write the image of the package that lies in this folder."""
    from pathlib import Path

    image, offsets, packages, compiled = bytearray(_HEADER), {}, set(), set()
    for source in sorted(Path(site, "pyqopt").rglob("*.py")):
        file = source.relative_to(site).as_posix()
        name = file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        if source.stem == "__init__":
            packages.add(name)
        if source.with_suffix(EXTENSION_SUFFIXES[0]).exists():
            compiled.add(name)
        else:
            offsets[name] = len(image)
            # The name is relative, as mypyc's are, since the package will be moved.
            image += marshal.dumps(compile(source.read_bytes(), file, "exec", optimize=0))
    image[:_HEADER] = len(image).to_bytes(_HEADER)
    Path(site, _IMAGE).write_bytes(image + marshal.dumps((offsets, packages, compiled)))


class _Loader(SourceFileLoader):
    data: memoryview

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        module = ModuleType(spec.name)
        module.__file__ = self.path
        return module

    def get_code(self, name: str) -> CodeType:
        code: CodeType = marshal.loads(self.data)
        return code


class _Finder:
    def __init__(self, site: str) -> None:
        self.site = site
        with open(os.path.join(site, _IMAGE), "rb", buffering=0) as file:
            self.image = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        index: _Index = marshal.loads(self.image[int.from_bytes(self.image[:_HEADER]) :])
        self.offsets, self.packages, self.compiled = index

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        stem = f"{self.site}{os.sep}{name.replace('.', os.sep)}"
        if name in self.compiled:
            file = stem + EXTENSION_SUFFIXES[0]
            return ModuleSpec(name, ExtensionFileLoader(name, file), origin=file)
        if name not in self.offsets:
            return None
        is_package = name in self.packages
        loader = _Loader(name, f"{stem}{os.sep}__init__.py" if is_package else f"{stem}.py")
        loader.data = self.image[self.offsets[name] :]
        spec = ModuleSpec(name, loader, origin=loader.path)
        spec.submodule_search_locations = [stem] if is_package else None
        return spec


_SITE = os.path.dirname(os.path.dirname(__file__))
if os.path.exists(os.path.join(_SITE, _IMAGE)):
    sys.meta_path.insert(0, _Finder(_SITE))
