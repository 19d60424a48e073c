"""The globals that hold constant tensors."""

from __future__ import annotations

from pyqopt import ir
from pyqopt.bufferize.state import State
from pyqopt.dialects import memref
from pyqopt.ir import Attribute, Diagnostic, MemRefType, Op

_Key = tuple[Attribute | None, MemRefType, int | None]


class Constants:
    """Equal constants share a global, which may be one that the module already had."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._names: dict[Op, dict[_Key, str]] = {}
        self._suffix = 0

    def global_for(self, user: Op, contents: Attribute, type: MemRefType) -> str:
        module = ir.nearest_symbol_table(user)
        if module is None:
            raise Diagnostic(user.loc, "there is no module to hold the constant")
        symbols = self._state.symbols
        names = self._names.get(module)
        if names is None:
            names = self._names[module] = {
                (op.initial_value, op.type, op.alignment): op.sym_name
                for op in symbols.table(module).values()
                if isinstance(op, memref.Global) and op.constant
            }
        alignment = self._state.options.buffer_alignment or None
        key = contents, type, alignment
        if key not in names:
            name = stem = f"__constant_{'x'.join(map(str, type.shape))}x{type.element}"
            while name in symbols.table(module):
                name = f"{stem}_{self._suffix}"
                self._suffix += 1
            new = memref.Global(name, type, contents, "private", True, alignment).with_loc(user.loc)
            names[key] = symbols.insert(module, new, module.regions[0].block.first)
        return names[key]
