"""Prints a shard as its lines of the whole file."""

from __future__ import annotations

from itertools import chain

from pyqopt import ir
from pyqopt.cli.workers import OnePiece, Worker
from pyqopt.syntax import Printer, PrintOptions, parse_attribute
from pyqopt.syntax.aliases import DEFERRED_MARK, AliasingPrinter
from pyqopt.syntax.naming import generic_counts


def print_shard(worker: Worker, root: ir.Op, options: PrintOptions) -> str:
    """The first shard prints the aliases and opens the module, and the last one closes it."""
    # The module's attributes come before its body, or in generic form after it.
    if not (worker.is_last if options.generic else worker.is_first):
        root.attributes.clear()
    printer = Printer(root, options, _first_numbers(worker, root, options))
    printer.defer_aliases()
    text = "".join(printer.pieces(printer.op(root)))
    start = 0 if worker.is_first else text.index("\n")
    end = len(text) if worker.is_last else text.rindex("\n")
    parts = text[start:end].split(DEFERRED_MARK)

    whole = _settle_aliases(worker, printer.deferred, options)
    names = [whole.without_new_aliases(attribute) for attribute, _ in printer.deferred]
    parts[1::2] = [names[int(number)] for number in parts[1::2]]
    definitions = whole.alias_definitions()[0] if worker.is_first else ""
    return "".join(whole.pieces("".join([definitions, *parts, "\n\n" * worker.is_last])))


def _first_numbers(worker: Worker, root: ir.Op, options: PrintOptions) -> tuple[int, int]:
    """Generic form numbers values and arguments through the file, the last function first."""
    if not options.generic:
        return 0, 0
    later = worker.share(generic_counts(root))[worker.index + 1 :]
    return sum(values for values, _ in later), sum(arguments for _, arguments in later)


def _settle_aliases(
    worker: Worker, deferred: list[tuple[ir.Attribute, bool]], options: PrintOptions
) -> AliasingPrinter:
    """A printer that has met the aliased attributes of all shards, in the order of the file."""
    own = {attribute: str(attribute) for attribute, is_aliased in deferred if is_aliased}
    texts = dict.fromkeys(chain(*worker.share([*own.values()])))
    aliased = {text: parse_attribute(text) for text in texts}
    if any(aliased[text] is not attribute for attribute, text in own.items()):
        raise OnePiece("an attribute does not read back as itself")
    whole = AliasingPrinter(options)
    whole.types(aliased.values())
    if whole.settle_aliases():
        whole.types(aliased.values())
    return whole
