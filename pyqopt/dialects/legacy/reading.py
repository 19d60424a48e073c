"""What the parser falls back on where text is not MLIR 22."""

from itertools import chain

from pyqopt.dialects.legacy.rules import Parse, parses, upgrades
from pyqopt.ir import Diagnostic, Op
from pyqopt.syntax import Parser


def is_op_name(name: str) -> bool:
    """Whether another version has an op of this name, which `upgrade` will replace."""
    return bool(upgrades.get(name))


def parser_for(name: str) -> Parse | None:
    """The custom form of an op that MLIR 22 does not have under this name."""
    if not parses.get(name):
        return None
    first, *others = parses.get(name)

    def parse(p: Parser) -> Op:
        p.needs_upgrade = True
        start, scope = p.pos, p.scope
        try:
            return first(p)
        except Diagnostic:
            if p.scope is scope and (op := _first_that_fits(p, others, start)):
                return op
            raise

    return parse


def reparse(p: Parser, name: str, start: int) -> Op | None:
    """Read an op again from the token `start`, in the first other form that fits."""
    return _first_that_fits(p, parses.get(name), start)


def _first_that_fits(p: Parser, forms: list[Parse], start: int) -> Op | None:
    scope = p.scope
    for parse in forms:
        p.pos, p.entry_arguments = start, ()
        try:
            op = parse(p)
        except Diagnostic:
            if p.scope is not scope:
                raise  # The form did fit: the fault is in one of its regions.
        else:
            p.needs_upgrade = True
            return op
    return None


def upgrade(roots: list[Op]) -> bool:
    """Rewrite these ops and all inside them as MLIR 22 has them, and say whether any changed."""
    changed = False
    for op in chain.from_iterable([root.walk() for root in roots]):
        for rule in upgrades.get(op.name):
            if op.parent is not None:
                changed |= rule(op)
    return changed
