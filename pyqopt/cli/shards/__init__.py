"""Spreads a large module over the cores, with the output of one core.

`cuts` guesses where to cut the text, and no guess can make the output wrong. Each shard then goes
from text to text in a process of its own: `reading` proves the cuts, `stand_ins` lends
it the symbols of other shards, `transforming` runs the passes, and `printing` agrees on aliases and
value numbers. Whatever a shard cannot settle, any diagnostic included, raises `OnePiece`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyqopt import ir
from pyqopt.cli.shards.cuts import guess_cuts
from pyqopt.cli.shards.printing import print_shard
from pyqopt.cli.shards.reading import read_shard
from pyqopt.cli.shards.stand_ins import add_stand_ins
from pyqopt.cli.workers import OnePiece, Worker, core_count, run_together
from pyqopt.syntax import PrintOptions, Source

if TYPE_CHECKING:
    from pyqopt.rewrite.manager import PassManager

__all__ = ["OnePiece", "process_in_shards"]

_SHARD_CHARACTERS = 100_000
"""There is at most one shard for each so many characters."""
_MOST_SHARDS = 16


def process_in_shards(
    source: Source, manager: PassManager | None, options: PrintOptions, allow_unregistered: bool
) -> list[str]:
    """The pieces of the output. Nothing changes in this process, whether or not that succeeds."""
    passes = [step for _, step in manager.pipeline.passes()] if manager else []
    if not options.prints_functions_alone:
        raise OnePiece("the way of printing depends on the whole module")
    if manager and (manager.instruments or not passes):
        raise OnePiece("the passes are being watched, or a pipeline has none")
    if not all(step.is_by_function and not step.given & step.module_options for step in passes):
        raise OnePiece("a pass looks at the whole module")
    with_callees = any(step.reads_callees for step in passes)
    count = min(core_count(), _MOST_SHARDS, len(source.text) // _SHARD_CHARACTERS)
    cuts = guess_cuts(source.text, count, with_callees)

    def process(worker: Worker) -> str:
        with ir.collect_diagnostics() as diagnostics:
            try:
                root = read_shard(worker, source, cuts, allow_unregistered)
                stand_ins = add_stand_ins(worker, root, with_callees)
                ir.verify(root)
                if manager:
                    # A run without passes does not pay for importing the rewriter.
                    from pyqopt.cli.shards.transforming import transform_shard

                    transform_shard(worker, root, stand_ins, manager)
                else:
                    for op in stand_ins:
                        op.erase()
                text = print_shard(worker, root, options)
            except ir.Diagnostic as error:
                diagnostics.append(error)
        if diagnostics:
            raise OnePiece("there is a diagnostic")
        return text

    return run_together(len(cuts) - 1, process)
