"""What the parser and the verifier fall back on where text is not MLIR 22."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from pyqopt import ir
from pyqopt.ir import Attribute, Block, Diagnostic, Op
from pyqopt.syntax.definitions import Definition
from pyqopt.syntax.formats import parser_for
from pyqopt.syntax.lexer import split_body
from pyqopt.syntax.parser import Parser
from pyqopt.syntax.version_rules import (
    Clause,
    Parse,
    attribute_forms,
    clauses,
    endings,
    forms,
    renumberings,
    synonyms,
    upgrades,
)

Attempt = Callable[[], Op | None]


def attribute_of_other_version(
    p: Parser, token: int, declared: type[Definition], body: str
) -> Attribute | None:
    """What to read for an attribute's body, such as `<maxf>`, that only other versions have."""
    for words in synonyms.get(declared.name):
        if body[1:-1] in words:
            return declared(words[body[1:-1]])
    for form in attribute_forms.get(declared.name):
        with suppress(Diagnostic):
            return p.inside(token, split_body(body), partial(form, p))
    return None


def parser_of_other_version(p: Parser, word: str) -> Parse | None:
    """What reads on from a word that stands where an op begins, but names no op of MLIR 22."""
    previous = p.scope.block.last if p.scope.block else None
    if previous is not None:
        for first_word, read in endings.get(previous.name):
            if word == first_word:
                return partial(_finish_op, previous, read)
    return partial(_parse_other_op, word) if forms.get(word) else None


def _finish_op(op: Op, read: Clause, p: Parser) -> Op:
    op.properties.update(read(p))
    p.needs_upgrade = True
    return op.detach().with_attributes(p.attr_dict())


def _parse_other_op(name: str, p: Parser) -> Op:
    """If no form fits, the error is that of the first."""
    start, scope = p.pos, p.scope
    first, *others = forms.get(name)
    p.needs_upgrade = True
    try:
        return _parse_form(p, first, start)
    except Diagnostic:
        attempts = (partial(_parse_form, p, form, start) for form in others)
        is_past_region = p.scope is not scope or p.last_region_end > start
        if not is_past_region and (op := _first_that_fits(p, attempts)):
            return op
        raise


def reparse(p: Parser, name: str, start: int) -> Op | None:
    """Read an op again from the token `start`. Its own syntax has failed at the current token."""
    op_class, stop = ir.op_class(name), p.pos
    own = parser_for(op_class)
    assert own is not None
    properties: Clause = partial(_read_properties, op_class)

    def attempts() -> Iterator[Attempt]:
        for form in forms.get(name):
            yield partial(_parse_form, p, form, start)
        for words in synonyms.get(name):
            yield partial(_parse_reworded, p, own, start, words)
        for clause in [*clauses.get(name), properties]:
            yield partial(_parse_around, p, own, start, stop, clause)

    return _first_that_fits(p, attempts())


def _first_that_fits(p: Parser, attempts: Iterator[Attempt]) -> Op | None:
    scope, regions_end = p.scope, p.last_region_end
    for attempt in attempts:
        p.entry_arguments = ()
        try:
            op = attempt()
        except Diagnostic:
            if p.scope is not scope or p.last_region_end != regions_end:
                raise  # The spelling did fit, and the fault lies further on.
            continue
        if op is not None:
            p.needs_upgrade = True
            return op
    return None


def _parse_form(p: Parser, form: Parse, start: int) -> Op:
    p.pos = start
    op = form(p)
    p.is_older |= forms.is_older(form)
    return op


def _parse_reworded(p: Parser, own: Parse, start: int, words: dict[str, str]) -> Op:
    """Use the op's own syntax, with the old words before its types or regions replaced."""
    p.pos = index = start
    while (token := p.tokens[index]) not in ("", ":", "{"):
        word = token.strip('"')
        p.tokens[index] = token.replace(word, words[word]) if word in words else token
        index += 1
    op = own(p)
    p.is_older = True
    return op


def _parse_around(p: Parser, own: Parse, start: int, stop: int, clause: Clause) -> Op | None:
    """Read a clause at `stop`, then the op by its own syntax as if the clause were not there."""
    p.pos = stop
    properties = clause(p)
    end = p.pos
    if end == stop:
        return None
    # The tokens before the clause move up to cover it; later ones keep their places.
    original = p.tokens[start:end]
    p.pos = start + end - stop
    p.tokens[p.pos : end] = original[: stop - start]
    try:
        op = own(p)
    finally:
        p.tokens[start:end] = original
    op.properties.update(properties)
    return op


def _read_properties(op_class: type[Op], p: Parser) -> dict[str, Attribute]:
    """`<{a = 1}>` or `<a = 1, b>`, which later versions put before many ops' attributes."""

    def entry() -> tuple[str, Attribute]:
        return p.keyword(), p.attribute() if p.accept("=") else ir.UNIT

    properties = p.properties()
    if not properties and p.token == "<":
        properties = dict(p.listed("<>", entry))
    if not properties.keys() <= op_class.schema.properties.keys():
        raise p.error(f"'{op_class.name}' has no such property")
    return properties


def upgrade_file(p: Parser, block: Block) -> None:
    """Upgrade the ops that a parser has read."""
    is_older = any(map(upgrades.is_older, _apply_upgrades(block.ops))) or p.is_older
    in_custom_form = {name for _, name in p.custom_forms}
    names = {each.name for each in p.generic_classes.values()} - in_custom_form
    names &= {*ir.registry.renumbered_ops()}
    for renumber in {rule for name in names for rule in renumberings.get(name)}:
        renumber(p, [op for root in block.ops for op in root.walk() if op.name in names], is_older)


def upgrade(root: Op) -> bool:
    """Rewrite the ops inside `root` as MLIR 22 has them, and say whether any changed."""
    return bool(_apply_upgrades([root]))


def _apply_upgrades(roots: list[Op]) -> list[Callable[[Op], bool]]:
    """Gives the rules that applied."""
    applied: dict[Callable[[Op], bool], None] = {}
    for op in [op for root in roots for op in root.walk()]:
        for rule in upgrades.get(op.name):
            if op.parent is not None and rule(op):
                applied[rule] = None
    return list(applied)
