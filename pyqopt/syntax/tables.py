"""The grammar's LALR tables, cached on disk so that a warm start need not import Lark."""

from __future__ import annotations

import marshal
import os
from binascii import crc32
from typing import TYPE_CHECKING

from pyqopt.syntax.precompiled import ENGINE

if TYPE_CHECKING:
    from pyqopt.syntax.moves import Tables

_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))


def _grammar_folder() -> str:
    """It lies inside an installed package, and beside the package in a checkout."""
    installed = os.path.join(_PACKAGE, "grammar")
    return (
        installed
        if os.path.isdir(installed)
        else os.path.join(os.path.dirname(_PACKAGE), "grammar")
    )


def grammar_text() -> str:
    with open(os.path.join(_grammar_folder(), "mlir.lark"), "rb") as file:
        return file.read().decode()


def _cache_paths(name: str) -> list[str]:
    """Building a wheel fills the first, so that a read-only install starts warm too."""
    user_cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return [os.path.join(_grammar_folder(), name), os.path.join(user_cache, "pyqopt", name)]


def load_tables() -> Tables:
    grammar = grammar_text()
    key = f"{marshal.version} {ENGINE} {grammar}"
    for name in ("table_compiler.py", "precompiled.py"):
        with open(os.path.join(_PACKAGE, "syntax", name), "rb") as writer:
            key += _checksum(writer.read()).hex()
    paths = _cache_paths(f"tables-{_checksum(key.encode()).hex()}.marshal")
    for path in paths:
        try:
            with open(path, "rb") as file:
                checksum, data = file.read(4), file.read()
            if checksum == _checksum(data):
                stored_key, stored = marshal.loads(data)
                if stored_key == key:
                    tables: Tables = stored
                    return tables
        except (OSError, EOFError, ValueError, TypeError):
            continue
    from pyqopt.syntax.table_compiler import compile_tables

    tables = compile_tables(grammar)
    _store(marshal.dumps((key, dict(tables))), paths)
    return tables


def _checksum(data: bytes) -> bytes:
    """A checksum, since damaged tables could still load and then misread the input."""
    return crc32(data).to_bytes(4)


def _store(data: bytes, paths: list[str]) -> None:
    """Use the first place that can be written. The rename keeps concurrent starts safe."""
    for path in paths:
        partial = f"{path}.{os.getpid()}"
        try:
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(partial, "wb") as file:
                file.write(_checksum(data) + data)
            os.replace(partial, path)
            return
        except OSError:
            continue
