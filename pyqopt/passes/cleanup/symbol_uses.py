"""Which symbols an op refers to, for the passes that erase the others."""

from collections.abc import Iterator

from pyqopt import ir
from pyqopt.ir import Op, SymbolRefAttr, Symbols


def require_symbol_table(root: Op, pass_title: str) -> None:
    if not root.has(ir.SymbolTable):
        raise root.error(
            f" was scheduled to run under {pass_title}, but does not define a symbol table"
        )


def referenced_symbols(op: Op, symbols: Symbols) -> Iterator[Op]:
    """What the op's own attributes name. `@a::@b` names both `a` and `b`."""
    for reference in ir.symbol_references(op):
        for length in range(len(reference.nested) + 1):
            found = symbols.lookup(op, SymbolRefAttr(reference.root, reference.nested[:length]))
            if found is not None:
                yield found
