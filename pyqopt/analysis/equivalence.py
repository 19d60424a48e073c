"""Keys that are equal exactly when ops compute the same thing. Locations do not count."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from pyqopt.ir import Commutative, Op, Region


def signature(op: Op) -> tuple[object, ...]:
    """Everything about an op but its operands, successors and regions."""
    properties, attributes, results = op.properties, op.attributes, op.results
    return (
        type(op),
        results[0].type if len(results) == 1 else tuple(op.result_types),
        frozenset(properties.items()) if properties else None,
        frozenset(attributes.items()) if attributes else None,
        op.segments,
    )


def _operands_key(op: Op, operands: Sequence[Hashable]) -> Hashable:
    if Commutative in op.traits and len(operands) == 2:
        return frozenset(operands)
    return tuple(operands)


def shallow_key(op: Op) -> Hashable:
    """Equal for ops that differ at most in their regions. Not for ops with successors."""
    return signature(op), _operands_key(op, op.operands)


def regions_key(op: Op) -> Hashable:
    """Equal for ops whose regions are the same, up to the names of what they define."""
    numbers: dict[object, int] = {}
    for inner in op.walk():
        if inner is not op:
            for result in inner.results:
                numbers[result] = len(numbers)
        for region in inner.regions:
            for block in region.blocks:
                for defined in (block, *block.arguments):
                    numbers[defined] = len(numbers)
    return _numbered(op.regions, numbers)


def _numbered(regions: Sequence[Region], numbers: dict[object, int]) -> Hashable:
    key: list[Hashable] = []
    for region in regions:
        key.append(len(region.blocks))
        for block in region.blocks:
            key.append(tuple(block.argument_types))
            for op in block.ops:
                operands = _operands_key(op, [numbers.get(each, each) for each in op.operands])
                successors = tuple([numbers[each] for each in op.successors])
                key.append((signature(op), operands, successors, _numbered(op.regions, numbers)))
    return tuple(key)
