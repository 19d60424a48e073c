"""Look-ups by name, across all dialects."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from pyqopt.ir.dialect import dialects, find_dialect

if TYPE_CHECKING:
    from pyqopt.ir.core import Op
    from pyqopt.ir.interned import Attribute

body_parsers: dict[str, Callable[..., str]] = {}
"""Checks the text of a type or attribute that a plug-in does not declare with a class.

The key is a name such as "!fx.q". The function is given a parser over the `<...>`, and returns
that text as it should print.
"""


def find_op(name: str) -> type[Op] | None:
    dialect = dialects.get(name.partition(".")[0])
    return None if dialect is None else dialect.find_op(name)


def all_ops() -> dict[str, type[Op]]:
    """Every declared op; this loads every dialect."""
    return dict(sorted(op for each in list(dialects.values()) for op in each.all_ops().items()))


def dialect_names() -> list[str]:
    """The dialects with declarations."""
    return sorted(name for name, each in dialects.items() if each.package or each.ops)


def is_known_dialect(name: str) -> bool:
    """Whether its attributes and types need no --allow-unregistered-dialect."""
    return find_dialect(name) is not None


def is_open_dialect(name: str) -> bool:
    """Whether it has ops that are not declared here, and that pass in generic form."""
    dialect = find_dialect(name)
    return dialect is not None and dialect.allows_unknown_ops


def renumbered_ops() -> list[str]:
    return [name for each in dialects.values() for name in each.renumbered]


def verify_dialect_attributes(op: Op, entries: Iterable[tuple[str, Attribute]], place: str) -> None:
    """Let dialects check the attributes named after them; `place` is "op" or "argument"."""
    for key, value in entries:
        name, dot, _ = key.partition(".")
        if dot and name in dialects and (verify := dialects[name].load().verify_attribute):
            verify(op, key, value, place)
