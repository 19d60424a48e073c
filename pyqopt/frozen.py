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
"""The offset of the index, the code of each module, and the index: each file's offset."""
_HEADER = 4
_COMPILED = EXTENSION_SUFFIXES[0]


def freeze(site: str) -> None:
    """Write the image of the package that lies in this folder."""
    from pathlib import Path

    image, offsets = bytearray(_HEADER), {}
    for source in sorted(Path(site, "pyqopt").rglob("*.py")):
        file = source.relative_to(site).as_posix()
        if source.with_suffix(_COMPILED).exists():
            offsets[file.removesuffix(".py") + _COMPILED] = 0
        else:
            offsets[file] = len(image)
            # A traceback finds a relative name on `sys.path`, wherever the package is installed.
            image += marshal.dumps(compile(source.read_bytes(), file, "exec", optimize=0))
    image[:_HEADER] = len(image).to_bytes(_HEADER)
    Path(site, _IMAGE).write_bytes(image + marshal.dumps(offsets))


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
        index = int.from_bytes(self.image[:_HEADER])
        self.offsets: dict[str, int] = marshal.loads(self.image[index:])

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        stem = name.replace(".", "/")
        for file in (f"{stem}.py", f"{stem}/__init__.py", stem + _COMPILED):
            if file in self.offsets:
                return self._spec(name, file)
        return None

    def _spec(self, name: str, file: str) -> ModuleSpec:
        origin = f"{self.site}/{file}"
        if file.endswith(_COMPILED):
            spec = ModuleSpec(name, ExtensionFileLoader(name, origin), origin=origin)
        else:
            loader = _Loader(name, origin)
            loader.data = self.image[self.offsets[file] :]
            spec = ModuleSpec(name, loader, origin=origin)
        if file.endswith("/__init__.py"):
            spec.submodule_search_locations = [os.path.dirname(origin)]
        return spec


_SITE = os.path.dirname(os.path.dirname(__file__))
if os.path.exists(os.path.join(_SITE, _IMAGE)):
    sys.meta_path.insert(0, _Finder(_SITE))
