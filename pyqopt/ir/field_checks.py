"""The checks that follow from an op's declared fields."""

from __future__ import annotations

from collections.abc import Sequence

from pyqopt.ir.core import Op, Value
from pyqopt.ir.fields import REQUIRED
from pyqopt.ir.interned import Type
from pyqopt.ir.schema import Field, as_list


def verify_alone(op: Op) -> None:
    """Its fields and then its own `verify`, but not its traits or what is inside it."""
    verify_fields(op)
    op.verify()


def verify_fields(op: Op) -> None:
    schema = op.schema
    if schema.is_segmented:
        _verify_segments(op)
    elif len(op.operands) != len(schema.operands):
        _verify_count(op, schema.operands, len(op.operands), "operand")
    if len(op.results) != len(schema.results):
        _verify_count(op, schema.results, len(op.results), "result")
    if len(op.regions) != len(schema.regions):
        _verify_count(op, schema.regions, len(op.regions), "region")
    if len(op.successors) != len(schema.successors):
        _verify_count(op, schema.successors, len(op.successors), "successor")
    for key, field in schema.properties.items():
        attribute = op.properties.get(key)
        if attribute is None:
            if field.default is REQUIRED:
                raise op.error(f"requires attribute '{key}'")
        elif attribute not in field.accepted:
            if not field.codec.accepts(attribute):
                raise op.error(
                    f"attribute '{key}' failed to satisfy constraint: {field.codec.description}"
                )
            field.accepted.add(attribute)
    if op.operands:
        _verify_types(op, schema.operands, op.operands, op.segments)
    if op.results:
        _verify_types(op, schema.results, op.results, ())
    for field in schema.ruled:
        if not field.copies_type_of or not _has_same_type(op, field, field.copies_type_of):
            _verify_rule(op, field)


def _has_same_type(op: Op, field: Field, source: Field) -> bool:
    """The usual rule, between two single values, without building lists."""
    value = (op.operands if field.kind == "operand" else op.results)[field.index]
    other = (op.operands if source.kind == "operand" else op.results)[source.index]
    return value.type is other.type


def _verify_count(op: Op, fields: list[Field], count: int, noun: str) -> None:
    if fields and count > len(fields) and fields[-1].arity == "many":
        return
    arities = [field.arity for field in fields]
    least = arities.count("one")
    if "many" in arities:
        if count < least:
            raise op.error(f"expected {least} or more {noun}s, but found {count}")
    elif count and not fields:
        raise op.error(f"requires zero {noun}s")
    elif not least <= count <= len(fields):
        expected = f"{least} or {len(fields)}" if least < len(fields) else least
        plural = "" if expected == 1 else "s"
        raise op.error(f"expected {expected} {noun}{plural}, but found {count}")


def _verify_segments(op: Op) -> None:
    fields, segments = op.schema.operands, op.segments
    if len(segments) != len(fields):
        raise op.error(
            "'operandSegmentSizes' attribute for specifying operand segments must have "
            f"{len(fields)} elements, but got {len(segments)}"
        )
    if any(size < 0 for size in segments):
        raise op.error("'operandSegmentSizes' attribute cannot have negative elements")
    if sum(size for size in segments) != len(op.operands):
        raise op.error(
            f"operand count ({len(op.operands)}) does not match with the total size "
            f"({sum(segments)}) specified in attribute 'operandSegmentSizes'"
        )
    for field in fields:
        size = segments[field.index]
        if size != 1 and field.arity != "many" and (size or field.arity == "one"):
            allowed = "1 element" if field.arity == "one" else "0 or 1 element"
            raise op.error(f"operand group '{field.name}' requires {allowed}, but found {size}")


def _verify_types(
    op: Op, fields: list[Field], values: list[Value], segments: Sequence[int]
) -> None:
    position = 0
    for field in fields:
        if field.arity == "one":
            end = position + 1
        else:
            size = segments[field.index] if segments else len(values) - len(fields) + 1
            end = position + size
        while position < end:
            type = values[position].type
            if type not in field.accepted:
                if not field.accepts(type):
                    raise op.error(
                        f"{field.kind} #{position} must be {field.description}, but got '{type}'"
                    )
                field.accepted.add(type)
            position += 1


def _types_of(op: Op, field: Field) -> list[Type]:
    held = getattr(op, field.name)
    return [held.type] if field.arity == "one" else [e.type for e in as_list(field, held)]


def _verify_rule(op: Op, field: Field) -> None:
    rule = field.rule
    assert rule is not None
    source = op.schema.fields[rule.source]
    found, expected = _types_of(op, field), _types_of(op, source)
    if rule.derive:
        expected = [rule.derive(type) for type in expected]
    if source.arity == "one" and field.arity != "one":
        expected *= len(found)
    if found != expected:
        raise op.error(
            f"failed to verify that '{field.name}' has {rule.description}: "
            f"expected {_listed(expected)}, but got {_listed(found)}"
        )


def _listed(types: list[Type]) -> str:
    return ", ".join(f"'{type}'" for type in types) or "none"
