"""Parses one stretch of a module's body, and proves that the whole file would be read alike.

A shard's text is the file's head, a fence, the stretch, a fence and the file's tail. A fence is an
op that no input holds. Cuts lie between lines, which no string or comment spans. So if the real
parser finds the fences as the first and the last op of the module, then the head holds no op and
ends between two, the stretch is whole ops, and the tail only closes the module.
"""

from __future__ import annotations

import os

from pyqopt import ir
from pyqopt.cli.workers import OnePiece, Worker
from pyqopt.ir.dialect_attributes import DialectSymbol
from pyqopt.ir.locations import TokenLoc
from pyqopt.syntax import Parser, Source
from pyqopt.syntax.parse_file import read_root


def read_shard(worker: Worker, source: Source, cuts: list[int], allow_unregistered: bool) -> ir.Op:
    """The file's module, unverified, with only the ops of this worker's stretch."""
    text, start, end = source.text, cuts[worker.index], cuts[worker.index + 1]
    if any(0 < cut < len(text) and text[cut - 1] != "\n" for cut in (start, end)):
        raise OnePiece("a cut is inside a line")
    name = f"fence{os.urandom(8).hex()}"
    first, last = (_fence(name, text[cut : cut + 80]) for cut in (start, end))
    shard = f"{text[: cuts[0]]}{first}\n{text[start:end]}\n{last}\n{text[cuts[-1] :]}"
    # Ops keep their lines, since a pass may write those into the IR.
    first_line = source.first_line + text.count("\n", cuts[0], start) - 1
    parser = Parser(Source(shard, source.name, first_line), allow_unregistered)
    root = read_root(parser)
    ops = root.children
    if len(ops) < 3:
        raise OnePiece("a stretch is not whole ops of the module")
    opening, closing = (_remove_fence(op, name) for op in (ops[0], ops[-1]))
    if any(opening < token < closing for token in parser.alias_tokens):
        raise OnePiece("an alias is defined between ops")
    if not all(map(_stands_alone, ops[1:-1])):
        raise OnePiece("an op in the module is no symbol, or has results")
    _check_file_wide_state(worker, parser)
    return root


def _fence(name: str, following: str) -> str:
    """It starts with the same kind of token as what follows it in the file."""
    if following.lstrip().startswith('"'):
        return f'"builtin.module"() <{{sym_name = "{name}"}}> ({{}}) : () -> ()'
    return f"builtin.module @{name} {{}}"


def _remove_fence(op: ir.Op, name: str) -> int:
    """Gives its first token. It has another kind of location if it took one from the stretch."""
    if ir.symbol_name(op) != name or not isinstance(op.loc, TokenLoc):
        raise OnePiece("a stretch is not whole ops of the module")
    op.erase()
    return op.loc.token


def _stands_alone(op: ir.Op) -> bool:
    """Whether other ops can reach it only by its name, and its place among them does not matter."""
    is_symbol = ir.symbol_name(op) is not None or op.has(ir.SymbolTable)
    return is_symbol and not (op.results or op.successors or op.has(ir.Terminator))


def _check_file_wide_state(worker: Worker, parser: Parser) -> None:
    """What the parser remembers from one op to the next must not have mattered."""
    if parser.resources or parser.metadata or parser.distinct:
        raise OnePiece("there are resources or distinct attributes")
    if parser.needs_upgrade:
        raise OnePiece("only the whole file can show which version of MLIR wrote it")
    known = parser.dialect_symbols
    if any(isinstance(each, DialectSymbol) and each.aliases for each in known.values()):
        raise OnePiece("an undeclared attribute keeps the name of an alias")
    # The first spelling of an undeclared attribute is kept, and a dialect may note, under a key
    # that is no token, what has to agree throughout a file.
    noted = {key: each for key, each in known.items() if key[0] not in "#!"}
    texts = {key: str(each) for key, each in (parser.opaque_symbols | noted).items()}
    for others in worker.share(texts):
        if any(texts.get(key, text) != text for key, text in others.items()):
            raise OnePiece("an attribute or a type is written in two ways")
