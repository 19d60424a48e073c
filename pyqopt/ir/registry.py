"""Finds dialects by name and loads them on first use, so that `ir` and `syntax` import none."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pyqopt.ir.core import Op

_ops: dict[str, type[Op]] = {}
_dialects_with_ops: set[str] = set()

body_parsers: dict[str, Callable[[Any], str]] = {}
"""By name, such as "#gpu.thread": checks the `<...>` of a dialect's attribute or type.

It is given a parser over the body, and returns the body as it should print.
"""

late_declarations: dict[str, Callable[[str | None], None]] = {}
"""By dialect: declares the op of this name, or with None every op, that its import left out."""

alias_stems: dict[str, Callable[[Any], str]] = {}
"""By the name of a dialect's attribute: gives the alias under which a printed file defines it."""


def _catalogue() -> Any:
    return import_module("pyqopt.dialects")


def other_versions() -> Any:
    """The package that knows how other versions of MLIR spell things."""
    return import_module("pyqopt.dialects.legacy")


def is_renumbered(name: str) -> bool:
    """Whether an op's generic form can be valid in an older MLIR too, with another meaning."""
    return name in _catalogue().RENUMBERED_OPS


def register_op(op_class: type[Op]) -> None:
    _ops[op_class.name] = op_class
    _dialects_with_ops.add(op_class.dialect)


def load_dialect(dialect: str) -> None:
    module = _catalogue().DIALECTS.get(dialect)
    if module:
        import_module(module)


def find_op(name: str) -> type[Op] | None:
    if name not in _ops:
        dialect = name.partition(".")[0]
        load_dialect(dialect)
        if name not in _ops and dialect in late_declarations:
            late_declarations[dialect](name)
    return _ops.get(name)


def dialect_names() -> list[str]:
    return sorted({*_catalogue().DIALECTS, *_dialects_with_ops})


def verify_dialect_attributes(op: Op, entries: Iterable[tuple[str, Any]], place: str) -> None:
    """Let dialects check the attributes named after them; `place` is "op" or "argument"."""
    for key, value in entries:
        dialect, dot, _ = key.partition(".")
        if dot and dialect in _catalogue().CHECKS_ATTRIBUTES:
            import_module(_catalogue().DIALECTS[dialect]).verify_attribute(op, key, value, place)


def is_known_dialect(dialect: str) -> bool:
    """Whether its attributes and types need no --allow-unregistered-dialect."""
    return (
        dialect in _catalogue().DIALECTS
        or is_open_dialect(dialect)
        or (dialect in _dialects_with_ops)
    )


def is_open_dialect(dialect: str) -> bool:
    """Whether it has ops that are not declared here, and that pass in generic form."""
    return dialect in _catalogue().OPEN_DIALECTS or dialect.startswith("iree")


def all_ops() -> dict[str, type[Op]]:
    """Every declared op; this loads every dialect."""
    for dialect in _catalogue().DIALECTS:
        load_dialect(dialect)
    for declare in late_declarations.values():
        declare(None)
    return dict(sorted(_ops.items()))
