"""How a dialect declares its types and attributes: MLIR's `TypeDef` and `AttrDef`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar, Self, dataclass_transform

from pyqopt.ir import Diagnostic, DialectAttr, DialectType
from pyqopt.ir.asm_printer import AsmPrinter
from pyqopt.ir.diagnostics import DeclarationError
from pyqopt.ir.dialect import dialect_for
from pyqopt.ir.dialect_attributes import Aliases, DialectSymbol
from pyqopt.ir.fields import REQUIRED
from pyqopt.syntax.codecs import ValueSyntax
from pyqopt.syntax.lexer import Source
from pyqopt.syntax.parser import Parser

if TYPE_CHECKING:
    from pyqopt.syntax.parameter_formats import ParameterFormat

_RESERVED = frozenset(
    "name body fields aliases syntax sigil parameters print verify replace intern".split()
)


class Parameter:
    """One declared parameter. Without a `syntax` of its own, its annotation gives one."""

    def __init__(self, syntax: ValueSyntax | None, default: object) -> None:
        self.syntax = syntax
        self.default = default
        self.annotation: object = None


def parameter(syntax: ValueSyntax, *, default: object = REQUIRED) -> Any:
    """Say how a parameter is written, where its annotation does not."""
    if not (hasattr(syntax, "parse") and hasattr(syntax, "print")):
        raise DeclarationError(f"`parameter` takes a codec such as INT or SHAPE, not {syntax!r}")
    return Parameter(syntax, default)


@dataclass_transform(eq_default=False, frozen_default=True, field_specifiers=(parameter,))
class Definition(DialectSymbol):
    """The annotations of a subclass are its parameters, and `syntax` says what follows its name.

    Irregular syntax gets a hand-written `parse_body` and `print_body`.
    """

    parameters: ClassVar[dict[str, Parameter]] = {}
    syntax: ClassVar[str] = ""
    has_other_forms: ClassVar[bool] = False
    """Whether releases differ so much that a body that does not parse is kept as text."""
    _format: ClassVar[ParameterFormat | None]

    def __init_subclass__(cls, name: str = "") -> None:
        super().__init_subclass__()
        cls.parameters, cls._format = dict(cls.parameters), None
        for key, annotation in cls.__annotations__.items():
            if isinstance(annotation, str) or key in _RESERVED:
                why = "has a reserved name" if key in _RESERVED else "postpones its annotation"
                raise DeclarationError(f"the parameter '{key}' of {cls.__name__} {why}")
            if getattr(annotation, "__origin__", None) is not ClassVar:
                given = vars(cls).get(key, REQUIRED)
                declared = given if isinstance(given, Parameter) else Parameter(None, given)
                declared.annotation = annotation
                cls.parameters[key] = declared
        setattr(cls, "__match_args__", tuple(cls.parameters))  # noqa: B010
        if "name" in vars(cls):
            raise DeclarationError(f'write the name as `class {cls.__name__}(..., name="...")`')
        if name:
            if "." not in name or not name.partition(".")[0].isidentifier():
                raise DeclarationError(f"'{name}' is not a name of the form 'dialect.mnemonic'")
            cls.name = name
            dialect_for(name.partition(".")[0]).add_attribute(cls.sigil + name, cls)

    def __new__(cls, *values: object, **named: object) -> Self:
        given = dict(zip(cls.parameters, values, strict=False), **named)
        fields = [given.get(key, each.default) for key, each in cls.parameters.items()]
        is_complete = all(each is not REQUIRED for each in fields)
        if not is_complete or len(given.keys() & cls.parameters) != len(values) + len(named):
            raise TypeError(f"{cls.__name__} takes the arguments {', '.join(cls.parameters)}")
        return cls.intern(*[tuple(each) if isinstance(each, list) else each for each in fields])

    def replace(self, **changes: object) -> Self:
        """The same, with some parameters changed."""
        return type(self)(**dict(zip(self.parameters, self.fields, strict=True)) | changes)

    def verify(self) -> None:
        """Raise `ValueError` if the parameters that were read do not go together."""

    @classmethod
    def _declared_format(cls) -> ParameterFormat:
        if cls._format is None:
            from pyqopt.syntax.parameter_formats import ParameterFormat

            cls._format = ParameterFormat(cls)
        return cls._format

    @classmethod
    def parse_body(cls, p: Parser) -> Self:
        """What follows the name."""
        if cls.syntax or cls.parameters:
            return cls(**cls._declared_format().parse(p))
        if p.accept("<"):
            p.expect(">")
        return cls()

    def print_body(self, out: AsmPrinter) -> str:
        return self._declared_format().print(self, out) if self.syntax or self.parameters else ""

    @classmethod
    def parse_checked(cls, p: Parser) -> Self:
        start = p.pos
        try:
            parsed = p.opening_angles(lambda: cls.parse_body(p))
            parsed.verify()
        except ValueError as fault:
            raise p.error(str(fault), start) from None
        return parsed

    @classmethod
    def from_text(cls, body: str, aliases: Aliases = ()) -> DialectSymbol:
        p = Parser(Source(cls.with_body(cls.name, body)), allow_unregistered=True)
        p.aliases.update(aliases)
        parsed = p.attribute()
        if p.token or not isinstance(parsed, DialectSymbol):
            raise Diagnostic(p.loc_at(p.pos), "expected the end of the attribute")
        return parsed


class TypeDef(Definition, DialectType):
    """The base of declared types: `class Array(TypeDef, name="llvm.array")`."""


class AttrDef(Definition, DialectAttr):
    """The base of declared attributes: `class Mask(AttrDef, name="gpu.mask")`."""
