"""Builders for operations, blocks, regions and a file's metadata."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pyqopt import ir
from pyqopt.ir import Attribute, Block, Diagnostic, LocationAttr, Op, Region, Type, registry
from pyqopt.ir.locations import TokenLoc
from pyqopt.ir.unknown import RAW_PROPERTIES
from pyqopt.syntax.build_elements import define_resource, read_blob
from pyqopt.syntax.formats import parser_for
from pyqopt.syntax.parser import Argument, CustomForm, Parser, SortedAttributes
from pyqopt.syntax.reader import rule

ResultName = int | tuple[int, int]
"""The token of a name, with a count if it names a group of results."""


@rule
def file(p: Parser, items: None) -> Block:
    if p.token:
        raise p.expected("operation name in quotes")
    p.check_blocks_defined()
    p.check_values_defined()
    return p.scope.block or Block()


@rule
def result_group(p: Parser, name: int, count: int) -> ResultName:
    if p.integer_at(count) < 1:
        raise p.error("expected named operation to have at least 1 result", count)
    return name, p.integer_at(count)


@rule
def generic_operation(
    p: Parser,
    results: list[ResultName] | None,
    name: int,
    operand_tokens: list[int] | None,
    successors: list[int] | None,
    properties: Attribute | None,
    regions: list[Region] | None,
    attributes: ir.DictionaryAttr | None,
    type: Type,
    location: LocationAttr | None,
) -> None:
    if not isinstance(type, ir.FunctionType):
        raise p.error("expected function type", p.pos - 1)
    op_class = p.generic_classes.get(p.tokens[name]) or _generic_class(p, name)
    inputs, count = type.inputs, len(operand_tokens) if operand_tokens else 0
    if count != len(inputs):
        plural = "" if count == 1 else "s"
        raise p.error(f"expected {count} operand type{plural} but had {len(inputs)}", p.pos - 1)
    operands: list[ir.Value] = []
    for token in operand_tokens or ():
        value = p.values.get(p.tokens[token]) or p.value_at(token)
        if value.type is not inputs[len(operands)]:
            p.resolve(value, inputs[len(operands)])
        operands.append(value)
    key = (op_class, properties, attributes)
    parts = p.sorted_attributes.get(key)
    if parts is None:
        parts = p.sorted_attributes[key] = _sort_attributes(
            p, name, op_class, properties, attributes
        )
    inherent, discardable, segments = parts
    blocks = [p.block_at(token) for token in successors] if successors else ()
    op = op_class.create(operands, type.results, inherent, regions or (), blocks, segments)
    if discardable:
        op.attributes.update(discardable)
    op.loc = location or TokenLoc(p.source, name)
    _finish(p, op, results)


def _generic_class(p: Parser, token: int) -> type[Op]:
    name = p.name_at(token)
    if not name or "\0" in name:
        raise p.error("operation name is empty or has a null character", token)
    op_class = ir.op_class(name)
    dialect = op_class.dialect
    if name in registry.renumbered_ops() or (not op_class.is_registered and _has_upgrade(name)):
        p.needs_upgrade = True
    elif not (op_class.is_registered or p.allow_unregistered or registry.is_open_dialect(dialect)):
        if registry.is_known_dialect(dialect):
            from pyqopt.syntax.hints import about_unknown_op

            raise p.error(
                f"unregistered operation '{name}' found in dialect ('{dialect}') that does not "
                f"allow unknown operations{about_unknown_op(name)}",
                token,
            )
        raise p.error(
            "operation being parsed with an unregistered dialect. If this is intended, please use "
            "-allow-unregistered-dialect with the MLIR tool used",
            token,
        )
    p.generic_classes[p.tokens[token]] = op_class
    return op_class


def _has_upgrade(name: str) -> bool:
    from pyqopt.syntax.version_rules import upgrades

    return bool(upgrades.get(name))


def _sort_attributes(
    p: Parser,
    name: int,
    op_class: type[Op],
    properties: Attribute | None,
    attributes: ir.DictionaryAttr | None,
) -> SortedAttributes:
    """Older tools put all three in `{...}`."""
    inherent: dict[str, Attribute] = {}
    if isinstance(properties, ir.DictionaryAttr) and (properties.entries or op_class.is_registered):
        inherent.update(properties.entries)
    elif properties is not None:
        if op_class.is_registered:
            raise p.error(f"invalid properties {properties}: expected DictionaryAttr", name)
        inherent[RAW_PROPERTIES] = properties
    declared = op_class.schema.properties
    discardable: dict[str, Attribute] = {}
    for key, value in attributes.entries if attributes else ():
        (inherent if key in declared else discardable).setdefault(key, value)
    segments: tuple[int, ...] = ()
    if op_class.schema.is_segmented:
        for key in ("operandSegmentSizes", "operand_segment_sizes"):
            sizes = inherent.pop(key, None) or discardable.pop(key, None)
            if isinstance(sizes, ir.DenseArrayAttr):
                segments = sizes.values
            elif isinstance(sizes, ir.DenseAttr) and sizes.type.shape < (99,):
                segments = tuple(int(size.value) for size in sizes.elements())
    if op_class.is_registered and not all(key in declared for key in inherent):
        p.needs_upgrade = True
    return inherent, discardable, segments


@rule
def custom_form(p: Parser, name: int) -> Op:
    outer_dialect, outer_name = p.default_dialect, p.op_name
    p.op_name = name
    known = p.custom_forms.get((outer_dialect, p.tokens[name]))
    p.default_dialect, parse, declared_name = known or _custom_class(p, name)
    scope = p.scope
    try:
        op = parse(p)
    except Diagnostic:
        # Once a region has been read, the op is past the point where versions differ.
        if not declared_name or p.scope is not scope or p.last_region_end > name:
            raise
        from pyqopt.syntax.upgrading import reparse

        other = reparse(p, declared_name, name + 1)
        if other is None:
            raise
        op = other
    p.default_dialect, p.op_name = outer_dialect, outer_name
    op.loc = TokenLoc(p.source, name)
    return op


def _custom_class(p: Parser, token: int) -> CustomForm:
    name = p.tokens[token]
    prefixes = [""] if "." in name else [f"{p.default_dialect}.", "builtin.", "func."]
    op_class = next(filter(None, (registry.find_op(prefix + name) for prefix in prefixes)), None)
    if op_class is None:
        from pyqopt.syntax.upgrading import parser_of_other_version

        former = parser_of_other_version(p, name)
        if former is not None:
            return "", former, ""
        from pyqopt.syntax.hints import about_unknown_op

        raise p.error(f"custom op '{name}' is unknown{about_unknown_op(name)}", token).hint(
            p.loc_at(token),
            "any dialect can be read in generic form: give --mlir-print-op-generic to the tool "
            "that wrote this file, and --allow-unregistered-dialect to pyqopt",
        )
    parse = parser_for(op_class)
    if parse is None:
        raise p.error(f"custom op '{name}' has no custom assembly form", token)
    known = op_class.default_dialect, parse, op_class.name
    p.custom_forms[p.default_dialect, name] = known
    return known


@rule
def custom_operation(
    p: Parser, results: list[ResultName] | None, op: Op, location: LocationAttr | None
) -> None:
    if location is not None:
        op.loc = location
    _finish(p, op, results)


def _finish(p: Parser, op: Op, names: list[ResultName] | None) -> None:
    """Add the op to the current block, and bind its results' names."""
    scope = p.scope
    if scope.block is None:
        scope.block = scope.region.add_block(Block())
    scope.block.insert(op)
    if not names:
        return
    token = names[0]
    if len(names) == 1 == len(op.results) and isinstance(token, int):
        _bind(p, token, op.results[0])
        return
    groups = [(name, 1) if isinstance(name, int) else name for name in names]
    total = sum(count for _, count in groups)
    if not op.results:
        raise p.error("cannot name an operation with no results", groups[0][0])
    if total != len(op.results):
        raise p.error(
            f"operation defines {len(op.results)} results but was provided {total} to bind",
            groups[0][0],
        )
    results = iter(op.results)
    for token, count in groups:
        _bind(p, token, next(results))
        for number in range(1, count):
            p.define(f"{p.tokens[token]}#{number}", next(results), token)


def _bind(p: Parser, token: int, value: ir.Value) -> None:
    name = value.name = p.tokens[token]
    if "#" in name:
        raise p.error("result number not allowed in a definition", token)
    if name in p.values or p.undefined_values:
        p.define(name, value, token)
    else:
        p.values[name] = value
        p.scope.names.append(name)


def _add_arguments(p: Parser, block: Block, arguments: Sequence[Argument]) -> None:
    for argument in arguments:
        if argument.type is None:
            raise p.error("this region argument has no type", argument.token)
        _bind(p, argument.token, block.add_argument(argument.type, argument.loc))


@rule
def region_start(p: Parser) -> None:
    scope = p.open_region()
    if p.entry_arguments:
        if p.kind == "BLOCK_ID":
            raise p.error("invalid block name in region with named arguments")
        scope.block = scope.region.add_block(Block())
        _add_arguments(p, scope.block, p.entry_arguments)
        p.entry_arguments = ()


@rule
def region(p: Parser, start: None, body: None) -> Region:
    return p.close_region()


@rule
def block_argument(p: Parser, name: int, type: Type, location: LocationAttr | None) -> Argument:
    return Argument(name, type, location or TokenLoc(p.source, name))


@rule
def block_label(p: Parser, name: int, arguments: list[Argument] | None = None) -> None:
    _add_arguments(p, p.start_block(name), arguments or ())


MetadataEntry = tuple[int, Any]


@rule
def metadata_entry(p: Parser, name: int, value: int | list[MetadataEntry] | None) -> MetadataEntry:
    return name, [] if value is None else value


@rule
def metadata(p: Parser, sections: list[MetadataEntry] | None) -> None:
    """Builtin blobs go to their resources; other entries are kept as text."""
    for section, groups in sections or ():
        title = p.name_at(section)
        if title not in ("dialect_resources", "external_resources"):
            raise p.error(f"unknown key '{title}' in file metadata dictionary", section)
        for group, entries in _nested_entries(p, groups):
            owner = p.name_at(group)
            is_dialect = title == "dialect_resources"
            if is_dialect and not (registry.is_known_dialect(owner) or p.allow_unregistered):
                raise p.error(f"dialect '{owner}' is unknown", group)
            for key, value in _nested_entries(p, entries):
                if not isinstance(value, int):
                    raise p.error("expected a string or a boolean", key)
                if is_dialect and owner == "builtin":
                    define_resource(p, key, value)
                else:
                    kept = p.metadata.setdefault(title, {}).setdefault(owner, {})
                    kept[p.name_at(key)] = _resource_text(p, key, value, is_dialect)


def _resource_text(p: Parser, key: int, value: int, must_be_blob: bool) -> str:
    if must_be_blob or p.text_at(value).startswith('"0x'):
        return f'"0x{read_blob(p, key, value).hex().upper()}"'
    return p.tokens[value] if p.tokens[value][0] != '"' else ir.quote(p.name_at(value))


def _nested_entries(p: Parser, value: int | list[MetadataEntry]) -> list[MetadataEntry]:
    if isinstance(value, int):
        raise p.error("expected '{'", value)
    return value
