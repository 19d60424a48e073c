"""Supplies what a dump lacks because it was printed out of its file, or in the middle of a pass."""

from __future__ import annotations

import re

from pyqopt import ir
from pyqopt.dialects import func, memref
from pyqopt.dialects.quidditch_snitch import L1MemoryView
from pyqopt.ir import Diagnostic, Op
from pyqopt.ir.field_checks import verify_fields
from pyqopt.syntax import Source, verify_parsed

_ALIAS = re.compile(r'"(?:[^"\\\n]++|\\.)*+"|//.*|(?<![\w%])(#[A-Za-z_][\w$-]*+)(?![.<])( = )?')
_WHOLE_VALUE = re.compile(r"(?:(?<!memory_space)(?<!map) = |\blayout\()\Z")


def make_valid(root: Op, has_passes: bool) -> None:
    """Verify a dump's IR, after mending it where that is safe. Raises a diagnostic if it is not."""
    _declare_symbols(root)
    try:
        verify_parsed(root)
    except Diagnostic:
        if not any(root.walk(L1MemoryView)):
            raise
        from pyqopt.passes.snitch.placed_views import restore_allocations

        # The ops' fields must be valid, since they show which buffers were placed.
        for op in root.walk():
            if op.is_registered and op.dialect in ("memref", "func"):
                verify_fields(op)
        functions = restore_allocations(root)
        verify_parsed(root)
        for function in functions:
            message = (
                "Quidditch was still placing this function's L1 buffers, so it does not verify; "
                "it is read as it was before that"
            )
            ir.emit(Diagnostic(function.loc, message, "remark" if has_passes else "warning"))


def with_stand_ins(source: Source) -> Source:
    """Define the aliases that the dump lacks, where their values can do without a meaning.

    Another dump's definition is no use, since each dump numbers its aliases afresh. One that is
    a layout, a map or a memory space stays undefined: a guess would change sizes.
    """
    text = source.text
    found = [each for each in _ALIAS.finditer(text) if each[1]] if "#" in text else []
    defined = {each[1] for each in found if each[2]}
    uses: dict[str, list[int]] = {}
    for each in found:
        if each[1] not in defined:
            uses.setdefault(each[1], []).append(each.start())
    definitions = []
    for name, offsets in uses.items():
        if re.fullmatch(r"#loc\d*", name):
            definitions.append(f"{name} = loc(unknown)")
        elif all(_WHOLE_VALUE.search(text, max(at - 20, 0), at) for at in offsets):
            definitions.append(f'{name} = "undefined alias {name}"')
            line = source.first_line + text.count("\n", 0, offsets[0])
            place = ir.FileLoc(source.name, line, offsets[0] - text.rfind("\n", 0, offsets[0]))
            message = f"the dump does not define '{name}'; a string stands in for it"
            ir.emit(Diagnostic(place, message, "warning"))
    if not definitions:
        return source
    # An op whose location is lost is better off with its place in the log.
    text = re.sub(r" loc\((#loc\d*)\)", lambda m: " " * len(m[0]) if m[1] in uses else m[0], text)
    return Source(f"{' '.join(definitions)}\n{text}", source.name, source.first_line - 1)


def _declare_symbols(root: Op) -> None:
    """A dump of one function names functions and globals that it does not show."""
    symbols = ir.Symbols()
    for user in list(root.walk(ir.SymbolUser)):
        declaration = _declaration_for(user)
        name = declaration and ir.symbol_name(declaration)
        if declaration and name and ir.nearest_symbol_table(user) is root:
            if symbols.lookup(user, name) is None:
                symbols.insert(root, declaration.with_loc(user.loc))


def _declaration_for(user: Op) -> Op | None:
    # The op is not verified yet, so it may lack anything.
    try:
        verify_fields(user)
    except Diagnostic:
        return None
    match user:
        case func.Call():
            type = ir.FunctionType([each.type for each in user.arguments], user.result_types)
            return func.Func(user.callee, type, sym_visibility="private")
        case func.Constant() if isinstance(user.result.type, ir.FunctionType):
            return func.Func(user.value.root, user.result.type, sym_visibility="private")
        case memref.GetGlobal():
            return memref.Global(user.symbol, user.result.type, sym_visibility="private")
    return None
