"""The `symbol-dce` pass."""

from pyqopt import ir
from pyqopt.ir import Diagnostic, Op, Symbols, registry
from pyqopt.ir.symbols import symbol_name, symbol_visibility
from pyqopt.passes.cleanup.symbol_uses import referenced_symbols, require_symbol_table
from pyqopt.rewrite import Pass, Rewriter


class SymbolDce(Pass, name="symbol-dce"):
    """Erase the symbols that cannot be reached from outside.

    Symbols defined by unknown ops stay, and so does all that they refer to.
    """

    def run(self, root: Op, rw: Rewriter) -> None:
        require_symbol_table(root, "SymbolDCE")
        liveness = _Liveness(root)
        for table in root.walk():
            if table.has(ir.SymbolTable):
                for op in table.children:
                    if _is_symbol(op) and op not in liveness.live:
                        rw.erase(op)


def _is_symbol(op: Op) -> bool:
    return op.has(ir.Symbol) and symbol_name(op) is not None


class _Liveness:
    def __init__(self, root: Op) -> None:
        self.live: set[Op] = {root}
        self._root = root
        self._pending: list[Op] = []
        self._enter(root)
        symbols = Symbols()
        for op in self._pending:
            if len(op.regions) == 1 and not registry.is_known_dialect(op.dialect):
                raise Diagnostic(
                    op.loc,
                    "operation contains potentially unknown symbol table, meaning that we can't "
                    "reliable compute symbol uses",
                )
            for symbol in referenced_symbols(op, symbols):
                if root.contains(symbol):
                    self._mark(symbol)
            if op.regions:
                self._enter(op)

    def _mark(self, op: Op) -> None:
        if op not in self.live:
            self.live.add(op)
            self._pending.append(op)

    def _enter(self, parent_op: Op) -> None:
        """Mark what lives just because `parent_op` does."""
        is_table = parent_op.has(ir.SymbolTable)
        erasable = (
            ("private", "nested") if is_table and self._is_hidden(parent_op) else ("private",)
        )
        for op in parent_op.children:
            if not (is_table and _is_symbol(op) and symbol_visibility(op) in erasable):
                self._mark(op)

    def _is_hidden(self, table: Op) -> bool:
        """Whether nothing outside the root can name the symbols in `table`."""
        for op in (table, *table.ancestors()):
            if op.parent is None or not _is_symbol(op) or symbol_visibility(op) == "private":
                return True
            if op is self._root:
                break
        return False
