"""The vector dialect in other versions."""

from pyqopt import ir
from pyqopt.dialects import arith, vector
from pyqopt.dialects.vector.values import POISON_INDEX
from pyqopt.ir import Op, Operand, OptOperand, Result, Value, VectorType, field, inferred
from pyqopt.syntax import Parser, split_mixed
from pyqopt.syntax.codecs import BOOL, INT, INTS
from pyqopt.syntax.version_rules import clauses, downgrades, forms, not_in_19, synonyms, upgrades
from pyqopt.versions.changes import former, keyword_clauses, properties_after_19
from pyqopt.versions.edits import insert_before, integers_in, replace
from pyqopt.versions.reduction_kinds import OLD_WORDS

_ACCESSES = [vector.Load.name, vector.Store.name]
_POSITION = "`[` ($position^ `:` type($position))? `]` attr-dict"

synonyms.of(vector.Reduction.name, "vector.kind")(OLD_WORDS)
clauses.of(*_ACCESSES)(keyword_clauses("=", alignment=INT, nontemporal=BOOL))
properties_after_19(_ACCESSES, "alignment")


@forms.of(vector.Extract.name)
def parse_extract_without_result_type(p: Parser) -> Op:
    source, position, attributes = p.operand(), p.mixed(), p.attr_dict()
    p.expect(":")
    type = p.type_of(VectorType)
    if p.token == "from" or len(position) > type.rank:
        raise p.error("expected the source's type alone")
    shape, scalable = type.shape[len(position) :], type.scalable[len(position) :]
    result = VectorType(shape, type.element, scalable) if shape else type.element
    op = vector.Extract(p.resolve(source, type), *split_mixed(position), result)
    return op.with_attributes(attributes)


@upgrades.of(vector.Extract.name, vector.Insert.name)
def rename_position(op: Op) -> bool:
    position = integers_in(op.get_attr("position"))
    if position is None or "static_position" in op.properties:
        return False
    op.attributes.pop("position", None)
    op.properties.pop("position", None)
    op.properties["static_position"] = INTS.encode(position)
    return True


@downgrades.of(vector.Extract.name, vector.Insert.name)
def refuse_poison(op: vector.Extract | vector.Insert) -> None:
    if POISON_INDEX in op.static_position:
        raise not_in_19(op, "a poison index")


@upgrades.of(vector.TransferRead.name, vector.TransferWrite.name)
def add_in_bounds(op: vector.TransferRead | vector.TransferWrite) -> bool:
    """Up to MLIR 18 the list may be absent, and then promises nothing."""
    permutation = op.properties.get("permutation_map")
    if "in_bounds" in op.properties or not isinstance(permutation, ir.AffineMap):
        return False
    op.in_bounds = (False,) * len(permutation.results)
    return True


@downgrades.of(vector.TransferRead.name)
def mark_broadcasts_in_bounds(op: vector.TransferRead) -> None:
    """A broadcast cannot leave the buffer, and MLIR 19 wants to be told so."""
    pairs = zip(op.in_bounds, op.source_dims, strict=True)
    op.in_bounds = tuple(is_inside or dim is None for is_inside, dim in pairs)


class _Splat(Op):
    input: Operand = field(type=ir.element_of("result"))
    result: Result[VectorType]
    syntax = "$input attr-dict `:` type($result)"


@former("vector.splat", _Splat)
def to_broadcast(op: _Splat) -> None:
    replace(op, vector.Broadcast(op.input, op.result.type))


class _ExtractElement(Op):
    source: Operand[VectorType]
    position: OptOperand = field(ir.SIGNLESS_OR_INDEX)
    result: Result = inferred(ir.element_of("source"))
    syntax = f"$source {_POSITION} `:` type($source)"


class _InsertElement(Op):
    source: Operand = field(type=ir.element_of("result"))
    dest: Operand = field(type=ir.like("result"))
    position: OptOperand = field(ir.SIGNLESS_OR_INDEX)
    result: Result[VectorType]
    syntax = f"$source `,` $dest {_POSITION} `:` type($result)"


def _as_indices(op: _ExtractElement | _InsertElement) -> tuple[list[Value], tuple[int, ...]]:
    position = op.position
    if position is not None and position.type is not ir.INDEX:
        position = insert_before(op, arith.IndexCastUI(position, ir.INDEX)).result
    return split_mixed([] if position is None else [position])


@former("vector.extractelement", _ExtractElement)
def to_extract(op: _ExtractElement) -> None:
    replace(op, vector.Extract(op.source, *_as_indices(op), op.result.type))


@former("vector.insertelement", _InsertElement)
def to_insert(op: _InsertElement) -> None:
    replace(op, vector.Insert(op.source, op.dest, *_as_indices(op)))
