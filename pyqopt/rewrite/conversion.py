"""Dialect conversion: patterns that change types, and a driver that never rolls back."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial
from typing import Any, TypeVar, cast

from pyqopt.ir import Attribute, Op, Type, Value
from pyqopt.ir.compiled import mypyc_attr
from pyqopt.ir.fields import REQUIRED
from pyqopt.ir.schema import store_property
from pyqopt.rewrite.converter import Converter
from pyqopt.rewrite.folding import constant_op, try_fold
from pyqopt.rewrite.legality import Illegal, check_legality
from pyqopt.rewrite.patterns import Pattern, PatternSet
from pyqopt.rewrite.rewriter import Listener, Rewriter
from pyqopt.rewrite.structural import structural
from pyqopt.rewrite.type_converter import TypeConverter

SomePattern = TypeVar("SomePattern", bound=Callable[[Any, Any], None])


@mypyc_attr(allow_interpreted_subclasses=True)
class Conversion:
    """Patterns, the types that they convert, and what must be gone afterwards.

    `illegal` lists dialects by name, classes of ops and of types, and tests on an op. Whatever
    else no pattern takes stays, behind unrealized casts. Unless `is_structural` is off, functions,
    calls, control flow and containers take the converted types with no pattern of their own.
    With `is_folding`, an op that has a pattern is folded first, as in MLIR; so is any op of a
    dialect that passes the test `folded_dialects`.
    """

    def __init__(
        self,
        types: TypeConverter | None = None,
        *,
        illegal: Iterable[Illegal] = (),
        is_structural: bool = True,
        is_folding: bool = False,
        folded_dialects: Callable[[str], bool] | None = None,
    ) -> None:
        self.types = types or TypeConverter()
        self.illegal = list(illegal)
        self.is_structural = is_structural
        self.is_folding = is_folding
        self.folded_dialects = folded_dialects
        self.patterns = PatternSet()

    def on(self, *op_classes: type) -> Callable[[SomePattern], SomePattern]:
        """A decorator that adds a pattern. It converts the op, or makes no edit."""

        def add(pattern: SomePattern) -> SomePattern:
            self.patterns.on(*op_classes)(cast(Pattern, pattern))
            return pattern

        return add

    def one_to_one(
        self, table: Mapping[type[Op], type[Op]], *, dropping: Collection[str] = ()
    ) -> None:
        """Each op becomes one of another class, with its operands and results in the same order.

        A property goes to the field of the same name. An op that has one with no such field is
        not converted, unless `dropping` names it.
        """
        for source, target in table.items():
            self.on(source)(partial(_convert_to, target, dropping))

    def __add__(self, other: Conversion) -> Conversion:
        """Both at once, under the types of the first."""
        both = Conversion(
            self.types,
            illegal=self.illegal + other.illegal,
            is_structural=self.is_structural or other.is_structural,
            is_folding=self.is_folding and other.is_folding,
            folded_dialects=self.folded_dialects or other.folded_dialects,
        )
        both.patterns = self.patterns + other.patterns
        return both

    def apply(self, root: Op, rw: Rewriter, types: TypeConverter | None = None) -> None:
        """Convert what is inside `root`, or raise. `types` replaces the conversion's own."""
        converter = Converter(root, types or self.types, rw.listeners)
        self.apply_with(converter)
        rw.edits += converter.edits

    def apply_with(self, rw: Converter) -> None:
        """Like `apply`, for patterns that take a subclass of `Converter`."""
        _Driver(self, rw).run()
        check_legality(rw.root, self.illegal)


class _Driver(Listener):
    """Visits each op once, parents first, and what a pattern makes right after that pattern."""

    def __init__(self, conversion: Conversion, rw: Converter) -> None:
        self.conversion = conversion
        self.rw = rw
        self.known: set[Op] = set()
        self.made: list[Op] = []
        self._patterns: dict[type[Op], list[Pattern]] = {}

    def inserted(self, op: Op) -> None:
        if self._is_candidate(op) and op not in self.rw.casts and op not in self.known:
            self.known.add(op)
            self.made.append(op)

    def _is_candidate(self, op: Op) -> bool:
        return self.conversion.is_structural or bool(self._patterns_for(op))

    def _patterns_for(self, op: Op) -> list[Pattern]:
        found = self._patterns.get(type(op))
        if found is None:
            found = self._patterns[type(op)] = self.conversion.patterns.matching(op)
        return found

    def _candidates(self) -> list[Op]:
        ops = list(self.rw.root.walk())
        samples = {type(op): op for op in ops}
        is_folded = self.conversion.folded_dialects
        wanted = {
            op_class
            for op_class, op in samples.items()
            if self._is_candidate(op) or (is_folded is not None and is_folded(op.dialect))
        }
        return [op for op in ops if type(op) in wanted]

    def run(self) -> None:
        rw, root = self.rw, self.rw.root
        ops = self._candidates()
        if self.conversion.is_folding and self._fold(ops):
            ops = self._candidates()
        self.known.update(ops)
        rw.listeners.insert(0, self)
        # With each op go the classes of those that it came from. The patterns of such a class do
        # not take it again, so a pattern may make an op of its own class, and the driver ends.
        pending: list[tuple[Op, tuple[type, ...]]] = [(op, ()) for op in reversed(ops)]
        while pending:
            op, origins = pending.pop()
            if op is root:
                self._convert_structure(op)
            elif op.parent is not None and type(op) not in origins:
                if not (origins and self.conversion.is_folding and self._fold([op])):
                    self._convert(op)
            if self.made:
                origins += (type(op),)
                pending += [(new, origins) for new in reversed(self.made)]
                self.made.clear()
        rw.listeners.remove(self)
        rw.remove_casts()

    def _fold(self, ops: list[Op]) -> bool:
        """Whether any is replaced. As in MLIR, each fold sees the others' ops as they were."""
        rw, folds = self.rw, []
        for op in ops:
            entries = try_fold(op) if op is not rw.root else None
            while entries is not None and not entries:
                rw.modified(op)
                entries = try_fold(op)
            if entries:
                folds.append((op, entries))
        edits = rw.edits
        for op, entries in reversed(folds):
            pairs = zip(entries, op.result_types, strict=True)
            if all(self._is_usable(entry, type, op) for entry, type in pairs):
                rw.before(op)
                Rewriter.replace(rw, op, rw.materialize(entries, op.result_types, op.dialect))
        return rw.edits != edits

    def _is_usable(self, entry: Value | Attribute, type: Type, op: Op) -> bool:
        """A value must not have been folded away, and a constant must be convertible in turn."""
        if isinstance(entry, Value):
            return entry.op is None or entry.op.parent is not None
        return self._is_candidate(constant_op(entry, type, op.dialect))

    def _convert(self, op: Op) -> None:
        rw = self.rw
        rw.op = op
        if self.conversion.is_structural and not op.block.is_entry:
            rw.convert_block(op.block)
        patterns = self._patterns_for(op)
        for pattern in patterns if patterns and rw.prepare(op) else ():
            edits = rw.edits
            rw.before(op)
            pattern(op, rw)
            if rw.edits != edits:
                return
        self._convert_structure(op)

    def _convert_structure(self, op: Op) -> None:
        if self.conversion.is_structural and (convert := structural.get(op)):
            self.rw.op = op
            if op.parent is not None:
                self.rw.before(op)
            convert(op, self.rw)


def _properties_for(
    target: type[Op], dropping: Collection[str], op: Op, rw: Converter
) -> dict[str, Attribute] | None:
    """None if `target` cannot say what the op's properties do."""
    properties: dict[str, Attribute] = {}
    for field in op.schema.properties.values():
        new, value = target.schema.fields.get(field.name), getattr(op, field.name)
        if field.name in dropping or value is None:
            continue
        if new is None or new.kind != "attr":
            if field.key in op.properties and value != field.default:
                return None
            continue
        try:
            store_property(new, properties, rw.type(value) if isinstance(value, Type) else value)
        except ValueError:
            return None
    for key, field in target.schema.properties.items():
        stored = properties.get(key)
        if field.default is REQUIRED if stored is None else not field.codec.accepts(stored):
            return None
    return properties


def _convert_to(target: type[Op], dropping: Collection[str], op: Op, rw: Converter) -> None:
    properties = _properties_for(target, dropping, op, rw)
    if properties is None:
        return
    for successor in op.successors:
        rw.convert_block(successor)
    types, regions = rw.types.all(op.result_types), [region.take() for region in op.regions]
    segments = op.segments if target.schema.is_segmented else ()
    new = target.create(op.operands, types, properties, regions, op.successors, segments)
    new.attributes = op.attributes.copy()
    rw.convert_operands(rw.insert(new))
    for region in regions:
        for block in region.blocks:
            rw.convert_block(block)
    rw.replace(op, new)
