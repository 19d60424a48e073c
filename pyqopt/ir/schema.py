"""What an op class declares, and how constructor arguments map onto it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from pyqopt.ir.constraints import Constraint, TypeRule
from pyqopt.ir.diagnostics import DeclarationError
from pyqopt.ir.fields import (
    REQUIRED,
    Annotation,
    Codec,
    FieldOptions,
    InstanceCodec,
    describe_classes,
)
from pyqopt.ir.interned import Attribute, Type
from pyqopt.ir.types import INDEX, IndexType

if TYPE_CHECKING:
    from pyqopt.ir.core import Op


class Field:
    """One declared operand, result, property, region or successor, or a list of them."""

    def __init__(self, name: str, annotation: Any, options: FieldOptions) -> None:
        self.name = name
        self.annotation = annotation
        self.options = options
        self.kind: str = annotation.kind
        self.arity: str = annotation.arity
        self.key = options.key or name
        self.default: Any = options.default
        self.index = 0
        self.is_leading = True
        """Whether it and the earlier fields of its kind are single, so `index` finds it."""
        self.classes: Any = getattr(annotation, "__args__", (Attribute,))[0]
        check = options.check
        self.constraint = check if isinstance(check, Constraint) else None
        self.codec: Codec = check if isinstance(check, Codec) else _ANY
        if self.kind == "attr" and check is None:
            self.codec = InstanceCodec(self.classes)
        self.rule = options.type if isinstance(options.type, TypeRule) else None
        self.fixed_type = options.type if isinstance(options.type, Type) else None
        if self.classes is IndexType:
            self.fixed_type = INDEX
        self.implied = options.implied
        unwritten = self.implied or self.fixed_type or self.rule
        self.type_in_syntax = unwritten if isinstance(unwritten, Type) else None
        """Its type where custom syntax leaves that out; or else the next two give it."""
        self.types_from = unwritten.source if isinstance(unwritten, TypeRule) else ""
        self.derive = unwritten.derive if isinstance(unwritten, TypeRule) else None
        self.copies_type_of: Field | None = None
        self.accepted: set[Attribute] = set()
        """The types, or for a property the attributes, that have passed its check."""

    def accepts(self, type: Type) -> bool:
        if self.fixed_type is not None:
            return type is self.fixed_type
        if not isinstance(type, self.classes):
            return False
        return self.constraint is None or bool(self.constraint.accepts(type))

    @property
    def description(self) -> str:
        if self.fixed_type is not None:
            return str(self.fixed_type)
        return self.constraint.description if self.constraint else describe_classes(self.classes)

    @property
    def default_attribute(self) -> Attribute | None:
        """What a property holds when it has its default value; None if that means absent."""
        if self.default is REQUIRED or self.default is None:
            return None
        return self.codec.encode(self.default)


_ANY = Codec()


class Schema:
    """The fields of one op class, in the order declared, base classes first."""

    def __init__(self, fields: Sequence[Field] = ()) -> None:
        self.fields = {field.name: field for field in fields}
        self._in_order = list(fields)
        groups: dict[str, list[Field]] = {
            kind: [] for kind in ("operand", "result", "attr", "region", "successor")
        }
        for field in fields:
            group = groups[field.kind]
            field.index = len(group)
            field.is_leading = field.arity == "one" and (not group or group[-1].is_leading)
            group.append(field)
        self.groups = groups
        self.grouped: set[str] = set()
        """The fields that come from a `FieldGroup`."""
        self.operands, self.results = groups["operand"], groups["result"]
        self.regions, self.successors = groups["region"], groups["successor"]
        self.properties = {field.key: field for field in groups["attr"]}
        self.positional = [field.name for field in fields if field.options.in_constructor]
        self.ruled = [field for field in fields if field.rule]
        for field in self.ruled:
            source = self.fields.get(field.rule.source) if field.rule else None
            if field.rule and source and not field.rule.derive and source.kind != "attr":
                field.copies_type_of = source if field.is_leading and source.is_leading else None
        self.is_segmented = sum(field.arity != "one" for field in self.operands) > 1
        self.stored_defaults = {
            field.key: field.codec.encode(field.default)
            for field in groups["attr"]
            if field.options.stored
        }

    @classmethod
    def declared_by(cls, op_class: type[Op]) -> Schema:
        """Collect the fields of a new op class."""
        schemas: list[Schema] = [getattr(base, "schema", _EMPTY) for base in op_class.__bases__]
        inherited = [schema for schema in schemas if schema.fields]
        own: dict[str, tuple[object, FieldOptions]] = {}
        # mypyc would take a plain access for that of an instance's attribute.
        for name, annotation in getattr(op_class, "__annotations__", {}).items():
            if isinstance(annotation, str):
                raise DeclarationError(f"{op_class.__name__} cannot postpone its annotations")
            origin = getattr(annotation, "__origin__", annotation)
            if isinstance(origin, type) and issubclass(origin, Annotation):
                if name in _RESERVED:
                    raise DeclarationError(f"a field of {op_class.__name__} cannot be '{name}'")
                own[name] = annotation, vars(op_class).get(name) or FieldOptions()
        if not own and len(inherited) < 2:
            return inherited[0] if inherited else _EMPTY
        declared = {
            field.name: (field.annotation, field.options)
            for base in reversed(inherited)
            for field in base.fields.values()
        }
        declared.update(own)
        grouped = {name for base in inherited for name in base.grouped}
        if any(vars(base).get("starts_group") for base in op_class.__bases__):
            grouped.update(own)
        names = sorted(declared, key=grouped.__contains__)
        schema = cls([Field(name, *declared[name]) for name in names])
        schema.grouped = grouped
        # A group's fields are keywords only to a type checker, which would put them first.
        schema.positional += [name for name in names if name in grouped - {*schema.positional}]
        return schema

    def check(self, op_name: str) -> None:
        """Refuse the fields of a named op that could not be read or verified."""
        for field in self.fields.values():
            fault = ""
            if field.rule and field.rule.source not in self.fields:
                fault = f"takes its type from '{field.rule.source}', which is not a field"
            elif field.classes in (int, str, bool, float):
                if field.kind != "attr":
                    fault = "needs a class of types, such as `ir.IntegerType`"
                elif field.options.check is None:
                    fault = "needs a codec, as in `Attr[int] = field(INT)`"
            if fault:
                raise DeclarationError(f"the field '{field.name}' of '{op_name}' {fault}")

    def span(self, field: Field, op: Op) -> tuple[int, int]:
        """Where a field's entries lie in the op's operands, results, regions or successors."""
        if field.kind == "operand" and self.is_segmented:
            start = sum(op.segments[: field.index])
            return start, start + op.segments[field.index]
        group = self.groups[field.kind]
        surplus = len(getattr(op, field.kind + "s")) - len(group)
        start = field.index
        if any(earlier.arity != "one" for earlier in group[:start]):
            start += surplus
        return start, start + 1 + (0 if field.arity == "one" else surplus)

    def bind(
        self, op_name: str, args: Sequence[object], named: dict[str, object]
    ) -> dict[str, object]:
        """Match constructor arguments to fields, and fill in defaults and derived types."""
        given = named.copy()
        for index in range(min(len(args), len(self.positional))):
            given[self.positional[index]] = args[index]
        if len(given) != len(args) + len(named) or any(key not in self.fields for key in named):
            raise TypeError(f"'{op_name}' takes the arguments {', '.join(self.positional)}")
        for field in self._in_order:
            name = field.name
            if name in given:
                continue
            if field.default is not REQUIRED:
                given[name] = field.default
            elif field.kind != "result" or field.options.in_constructor:
                raise TypeError(f"'{op_name}' needs the argument {name}")
        for field in self.results:
            if field.name not in given:
                given[field.name] = self._derived_type(field, given)
        return given

    def encode(self, given: dict[str, object]) -> dict[str, Attribute]:
        """The properties of a new op, from what `bind` gave."""
        properties: dict[str, Attribute] = {}
        for field in self.groups["attr"]:
            value = given[field.name]
            if value is not field.default:
                store_property(field, properties, value)
            elif field.key in self.stored_defaults:
                properties[field.key] = self.stored_defaults[field.key]
        return properties

    def _derived_type(self, field: Field, given: dict[str, Any]) -> object:
        if field.rule is None:
            return field.fixed_type
        source = self.fields[field.rule.source]
        entries = as_list(source, given[source.name])
        types = entries if source.kind == "result" else [entry.type for entry in entries]
        if field.rule.derive:
            types = [field.rule.derive(type) for type in types]
        return types if field.arity == "many" else next(iter(types), None)


_EMPTY = Schema()


def as_list(field: Field, value: Any) -> list[Any]:
    """What a field holds, as a list whatever its arity."""
    if field.arity == "many":
        return list(value)
    return [] if value is None and field.arity == "optional" else [value]


def joined(fields: list[Field], given: dict[str, Any], sizes: list[int] | None = None) -> list[Any]:
    """What is given for all of `fields`, in one list. `sizes` gains the length of each part."""
    entries: list[Any] = []
    for field in fields:
        count, value = len(entries), given[field.name]
        if field.arity == "many":
            entries.extend(value)
        elif value is not None or field.arity == "one":
            entries.append(value)
        if sizes is not None:
            sizes.append(len(entries) - count)
    return entries


def store_property(field: Field, properties: dict[str, Attribute], value: object) -> None:
    if value is None or (value == field.default and not field.options.stored):
        properties.pop(field.key, None)
    else:
        properties[field.key] = field.codec.encode(value)


_RESERVED = frozenset(
    "name operands results regions successors segments properties attributes parent prev next "
    "order children loc traits schema syntax dialect".split()
)
