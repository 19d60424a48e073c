"""Lends a shard copies of the symbols that it names and other shards define."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from graphlib import CycleError, TopologicalSorter
from itertools import chain

from pyqopt import ir
from pyqopt.analysis.reachability import reachable
from pyqopt.cli.workers import OnePiece, Worker
from pyqopt.dialects.functions import FunctionLike
from pyqopt.syntax import Source, parse_source, print_ir

Uses = Mapping[str, list[str]]
"""For each symbol of a module, in order, the names that occur in it."""


def needed_symbols(uses: Uses, names: Iterable[str]) -> set[str]:
    """Those of `names` that are defined, what these name, and so on."""
    return {name for name in reachable(names, lambda each: uses.get(each, ())) if name in uses}


def add_stand_ins(worker: Worker, root: ir.Op, with_callees: bool) -> list[ir.Op]:
    """Put them before and after the shard's own ops, in the order of the file.

    A function is lent as a declaration; or `with_callees`, whole and with all that it names.
    """
    if with_callees and not all(map(_is_plain_function, root.children)):
        raise OnePiece("a pass that reads callees may also read or add other symbols")
    own = ir.Symbols().table(root)
    shards = worker.share({name: _names_in(op) for name, op in own.items()})
    uses = {name: named for shard in shards for name, named in shard.items()}
    if len(uses) < sum(map(len, shards)):
        raise OnePiece("a symbol is defined twice")
    wanted = [
        (needed_symbols(uses, shard) if with_callees else {*chain(*shard.values())}) - shard.keys()
        for shard in shards
    ]
    asked = set[str]().union(*wanted)
    if with_callees:
        _refuse_recursion({name: uses.get(name, []) for name in asked})
    lent = worker.share({n: _copy(op, with_callees) for n, op in own.items() if n in asked})

    def borrow(lenders: list[dict[str, str]]) -> list[ir.Op]:
        names = wanted[worker.index]
        return parse_ops([text for each in lenders for name, text in each.items() if name in names])

    earlier, later = borrow(lent[: worker.index]), borrow(lent[worker.index + 1 :])
    block = root.regions[0].block
    for ops, anchor in (earlier, block.first), (later, None):
        for op in ops:
            block.insert(op, anchor)
    return earlier + later


def parse_ops(texts: list[str]) -> list[ir.Op]:
    """The ops that `print_op` has given these texts for, in no block."""
    if not texts:
        return []
    module = parse_source(Source("\n".join(["module {", *texts, "}"])), allow_unregistered=True)
    return [op.detach() for op in module.children]


def print_op(op: ir.Op) -> str:
    return print_ir(op, generic=True, local_scope=True)


def drop_body(function: FunctionLike) -> None:
    function.body.take()
    if not function.may_declare_public:
        function.sym_visibility = "private"


def _is_plain_function(op: ir.Op) -> bool:
    return isinstance(op, FunctionLike) and not any(each.has(ir.SymbolTable) for each in op.walk())


def _refuse_recursion(uses: Uses) -> None:
    """Where callees cannot go first, what becomes of one may depend on callers in any shard."""
    try:
        TopologicalSorter(uses).prepare()
    except CycleError:
        raise OnePiece("a callee in another shard leads to recursion") from None


def _names_in(symbol: ir.Op) -> list[str]:
    users = [op for op in symbol.walk() if isinstance(op, ir.SymbolUser) or not op.is_registered]
    return [reference.root for op in users for reference in ir.symbol_references(op)]


def _copy(op: ir.Op, with_body: bool) -> str:
    if isinstance(op, FunctionLike):
        if not (with_body or op.is_declaration):
            op = op.clone(regions=False)
            drop_body(op)
    elif any(region.blocks for region in op.regions):
        raise OnePiece("another shard names a symbol that has a body and is no function")
    return print_op(op)
