"""The edits that upgrades and downgrades are made of."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from pyqopt import ir
from pyqopt.dialects.legacy.rules import downgrades, parses, upgrades
from pyqopt.ir import Attribute, Diagnostic, Op, Region, Value
from pyqopt.syntax import Parser
from pyqopt.syntax.formats import parser_for

Kind = TypeVar("Kind", bound=Op)


def insert_before(anchor: Op, op: Kind) -> Kind:
    anchor.block.insert(op.with_loc(anchor.loc), anchor)
    return op


def replace(old: Op, new: Kind) -> Kind:
    """Put `new` in the place of `old`, whose discardable attributes and result names it takes."""
    insert_before(old, new).with_attributes(old.attributes)
    for result, value in zip(old.results, new.results, strict=True):
        value.name = result.name
        result.replace_all_uses(value)
    old.erase()
    return new


def recast(
    op: Op,
    op_class: type[Kind],
    operands: Iterable[Value] | None = None,
    segments: tuple[int, ...] | None = None,
) -> Kind:
    """Replace `op` by one of another class, with the same parts but for those given."""
    regions: Sequence[Region] = [region.take() for region in op.regions] or ()
    new = op_class.create(
        op.operands if operands is None else operands,
        op.result_types,
        op.properties,
        regions,
        op.successors,
        op.segments if segments is None else segments,
    )
    if op_class.schema.is_segmented and not new.segments:
        new.segments = take_segments(new.properties) or take_segments(op.attributes)
    return replace(op, new)


def take_segments(entries: dict[str, Attribute]) -> tuple[int, ...]:
    """Remove the sizes of the operand groups from what an undeclared op holds, and give them."""
    sizes = entries.pop("operandSegmentSizes", None) or entries.pop("operand_segment_sizes", None)
    return tuple(integers_in(sizes) or ())


def integers_in(attribute: Attribute | None) -> list[int] | None:
    """The numbers in `[1, 2]`, `array<i64: 1, 2>` or `dense<[1, 2]>`; else None."""
    if isinstance(attribute, ir.DenseArrayAttr):
        return list(attribute.values) if isinstance(attribute.element, ir.IntegerType) else None
    items: Sequence[object]
    if isinstance(attribute, ir.ArrayAttr):
        items = attribute.items
    elif isinstance(attribute, ir.DenseAttr) and attribute.type.shape < (2**16,):
        items = list(attribute.elements()) if attribute.type.rank == 1 else [None]
    else:
        return None
    numbers = [item.value for item in items if isinstance(item, ir.IntegerAttr)]
    fits = all(-(2**63) <= number < 2**63 for number in numbers)
    return numbers if fits and len(numbers) == len(items) else None


def variant(op_class: type[Kind], name: str = "", **members: object) -> type[Kind]:
    """A class that prints otherwise. It is not registered, so no text is read as it."""
    name = name or op_class.name
    members |= {"name": name, "dialect": name.partition(".")[0]}
    return type(op_class.__name__, (op_class,), members)


def renamed(names: Mapping[str, str]) -> None:
    """Read each old name, in both forms, as the op with the new name."""
    for old, new in names.items():

        @parses.of(old)
        def parse(p: Parser, new: str = new) -> Op:
            current = parser_for(ir.op_class(new))
            assert current is not None
            return current(p)

        upgraded_to(old, new)


def upgraded_to(old: str, new: str) -> None:
    """Read an old name in generic form as the op with the new name."""

    @upgrades.of(old)
    def rename(op: Op) -> bool:
        recast(op, ir.op_class(new))
        return True


def not_in_19(op: Op, what: str = "") -> Diagnostic:
    """The error for an op that cannot be printed for MLIR 19, or not with `what`."""
    return op.error(f"{what and f'with {what} '}has no form that MLIR 19 reads")


def lacking_in_19(*names: str) -> None:
    """Refuse to print these ops for MLIR 19."""

    @downgrades.of(*names)
    def refuse(op: Op) -> None:
        raise not_in_19(op)


def hints_since_19(names: Iterable[str], *keys: str) -> None:
    """Leave these properties out for MLIR 19. Each only promises something, so that is safe."""

    @downgrades.of(*names)
    def drop(op: Op) -> None:
        for key in keys:
            op.properties.pop(key, None)
