"""Runs the passes on a shard, and checks that they kept to what `Pass.is_by_function` promises."""

from __future__ import annotations

from itertools import chain

from pyqopt import ir
from pyqopt.cli.shards.stand_ins import drop_body, parse_ops, print_op
from pyqopt.cli.workers import OnePiece, Worker
from pyqopt.dialects.functions import FunctionLike
from pyqopt.rewrite.manager import PassManager
from pyqopt.rewrite.pipeline import Nested

Names = set[str | None]


def transform_shard(
    worker: Worker, root: ir.Op, stand_ins: list[ir.Op], manager: PassManager
) -> None:
    """Leaves in `root` this shard's part of what the passes would make of the whole module."""
    before, attributes = _names(root.children), root.attributes | root.properties
    old, borrowed = {*before}, {*_names(stand_ins)}
    steps = _run_steps(root, manager, old, borrowed)
    at_top, *groups = _grouped(root.children, old)
    if attributes != root.attributes | root.properties or before != _names([g[0] for g in groups]):
        raise OnePiece("the passes changed the module itself")
    declared = [(steps[ir.symbol_name(op) or ""], print_op(op)) for op in reversed(at_top)]
    for op in chain(at_top, *(group for group in groups if ir.symbol_name(group[0]) in borrowed)):
        op.erase()

    everyone, kept = zip(*worker.share((declared, _names(root.children))), strict=True)
    # In the whole module, each step in turn declares a function when it first needs it.
    in_order = sorted(chain(*everyone), key=lambda each: each[0])
    declarations = parse_ops([*dict.fromkeys(text for _, text in in_order)])
    names = [name for name in chain(_names(declarations), *kept) if name]
    if len({*names}) < len(names):
        raise OnePiece("the passes added a symbol whose name another shard has")
    block = root.regions[0].block
    for op in declarations if worker.is_first else ():
        block.insert(op, block.first)


def _run_steps(root: ir.Op, manager: PassManager, old: Names, borrowed: Names) -> dict[str, int]:
    """Gives the number of the step that declared each function at the top."""
    pipelines = [Nested(manager.pipeline.anchor, [step]) for step in manager.pipeline.steps]
    reading = [n for n, each in enumerate(pipelines) for _, p in each.passes() if p.reads_callees]
    steps: dict[str, int] = {}
    for number, pipeline in enumerate(pipelines):
        runner = PassManager(pipeline, manager.context, verify_each=manager.verify_each)
        if not runner.run(root):
            raise OnePiece("there is a diagnostic")
        if runner.idle_pipelines():
            raise OnePiece("only the whole file can show that a pipeline ran on nothing")
        for op in _grouped(root.children, old)[0]:
            if not (isinstance(op, FunctionLike) and op.is_declaration):
                raise OnePiece("the passes put more than declarations at the top")
            steps.setdefault(op.sym_name, number)
        if reading and number == reading[-1]:
            if steps:
                raise OnePiece("a borrowed body may have had a function declared out of turn")
            for op in root.children:
                if isinstance(op, FunctionLike) and op.sym_name in borrowed:
                    drop_body(op)
    if not manager.verify_each:
        ir.verify(root)
    return steps


def _names(ops: list[ir.Op]) -> list[str | None]:
    return [ir.symbol_name(op) for op in ops]


def _grouped(ops: list[ir.Op], old: Names) -> list[list[ir.Op]]:
    """The new ops at the top; then each old symbol, with the new ops that follow it."""
    groups: list[list[ir.Op]] = [[]]
    for op in ops:
        name = ir.symbol_name(op)
        if name is None or name in old:
            groups.append([])
        groups[-1].append(op)
    return groups
