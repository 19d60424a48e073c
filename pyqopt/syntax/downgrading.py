"""Makes a copy of the IR that prints as another version of MLIR reads it."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pyqopt import ir
from pyqopt.ir import Attribute, Block, IRMapping, LocationAttr, Op, Type, Value
from pyqopt.syntax.options import IREE, PrintOptions, Version
from pyqopt.syntax.version_rules import Newer, Rules, downgrades, iree_spellings, not_in_19

_RULES: dict[Version, Rules[Callable[[Op], None]]] = {19: downgrades, IREE: iree_spellings}

_NEW_FLOATS = re.compile(r"(?:\b|(?<=x))(f4E2M1FN|f6E2M3FN|f6E3M2FN|f8E3M4|f8E8M0FNU)\b")


@contextmanager
def downgraded(root: Op, options: PrintOptions) -> Iterator[Op]:
    """A copy of `root` for `options.version`, good only for printing. `root` is left as it is."""
    rules = _RULES.get(options.version)
    if rules is None:
        raise ValueError(f"MLIR {options.version} cannot be printed; 19, 22 and '{IREE}' can")
    mapping: IRMapping = {}
    parent_op = Block(ops=[root.clone(mapping)])
    try:
        for value, copy in mapping.items():
            if isinstance(value, Value):
                copy.name = value.name
        checked: set[Attribute] = set()
        for op in parent_op.terminator.walk():
            if options.version == 19:
                _check_contents(op, checked)
                _drop_ranges(op, options.debug_info)
            for rule in rules.get(op.name):
                rule(op)
        yield parent_op.terminator
    finally:
        # The copy of a nested op uses values of the original's surroundings.
        for op in parent_op.ops:
            op.erase()


def _check_contents(op: Op, checked: set[Attribute]) -> None:
    if isinstance(op, Newer):
        raise not_in_19(op)
    arguments = [each for region in op.regions for b in region.blocks for each in b.arguments]
    for held in (*op.results, *arguments, *op.properties.values(), *op.attributes.values()):
        if isinstance(held, ir.DenseResourceAttr):
            name = ir.bare_or_quoted(held.resource.name)
            if name != held.resource.name:
                raise not_in_19(op, f"the resource name {name}")
        type = held if isinstance(held, Type) else getattr(held, "type", None)
        if type is not None and type not in checked:
            checked.add(type)
            if found := _NEW_FLOATS.search(str(type)):
                raise not_in_19(op, f"the type '{found[1]}'")


def _drop_ranges(op: Op, prints_locations: bool) -> None:
    for held in (op.properties, op.attributes):
        held.update({key: _without_ranges(value) for key, value in held.items()})
    if not prints_locations:
        return
    op.loc = _start_of(op.loc.resolve())
    for region in op.regions:
        for block in region.blocks:
            block.argument_locs = [_start_of(loc.resolve()) for loc in block.argument_locs]


def _without_ranges(attribute: Attribute) -> Attribute:
    if isinstance(attribute, ir.ArrayAttr):
        return ir.ArrayAttr(map(_without_ranges, attribute.items))
    if isinstance(attribute, ir.DictionaryAttr):
        entries = dict(attribute.entries)
        return ir.DictionaryAttr({key: _without_ranges(each) for key, each in entries.items()})
    return _start_of(attribute) if isinstance(attribute, LocationAttr) else attribute


def _start_of(loc: LocationAttr) -> LocationAttr:
    """MLIR 19 has places in files, but no ranges."""
    if isinstance(loc, ir.FileLoc):
        return ir.FileLoc(loc.file, loc.line, loc.column)
    if isinstance(loc, ir.NameLoc):
        return ir.NameLoc(loc.name, _start_of(loc.child))
    if isinstance(loc, ir.CallSiteLoc):
        return ir.CallSiteLoc(_start_of(loc.callee), _start_of(loc.caller))
    if isinstance(loc, ir.FusedLoc):
        return ir.FusedLoc(map(_start_of, loc.parts), loc.metadata)
    return loc
