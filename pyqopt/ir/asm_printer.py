"""What attributes print themselves through."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from pyqopt.ir.usage import UsageError

if TYPE_CHECKING:
    from pyqopt.ir.interned import Attribute

_LONGEST_IN_FULL = 1 << 24


def bounded(text: str, hidden_length: int = 0) -> str:
    """For what an alias stands for: those that each name the last one twice double in length."""
    if len(text) + hidden_length > _LONGEST_IN_FULL:
        raise UsageError(
            f"without aliases, an attribute is over the limit of {_LONGEST_IN_FULL >> 20} MiB"
        )
    return text


def quote(text: str) -> str:
    """A string literal. Bytes that are not UTF-8 are held in `text` as surrogate escapes."""
    if text.isascii() and text.isprintable() and '"' not in text and "\\" not in text:
        return f'"{text}"'
    escaped = "".join([_escaped(byte) for byte in text.encode("utf-8", "surrogateescape")])
    return f'"{escaped}"'


def _escaped(byte: int) -> str:
    character = chr(byte)
    if character == "\\":
        return "\\\\"
    return character if " " <= character <= "~" and character != '"' else f"\\{byte:02X}"


def bare_or_quoted(name: str) -> str:
    """A dictionary key or symbol name, in quotes only if it needs them."""
    # A dot or a dollar sign may stand wherever a digit may.
    is_bare = name.isascii() and name.replace(".", "0").replace("$", "0").isidentifier()
    return name if is_bare else quote(name)


class AsmPrinter:
    """Prints attributes in full. The printer's subclass adds aliases, caching and elision."""

    def __init__(self) -> None:
        self.hex_above = 100
        self.packs_bits = True
        """Whether one-bit elements go eight to a byte in hexadecimal form, as up to MLIR 22."""
        self._distinct_numbers: dict[Attribute, int] = {}
        self._in_full: dict[Attribute, str] = {}
        self._keys: dict[str, str] = {}

    def attribute(self, attribute: Attribute) -> str:
        return self._once(attribute) if attribute.alias_stem() else attribute.print(self)

    def _once(self, attribute: Attribute) -> str:
        if attribute not in self._in_full:
            self._in_full[attribute] = bounded(attribute.print(self))
        return self._in_full[attribute]

    def types(self, types: Iterable[Attribute]) -> str:
        return ", ".join([self.attribute(each) for each in types])

    def entry(self, key: str, value: Attribute) -> str:
        """`key = value`, as in a dictionary; a unit attribute is its key alone."""
        name = self._keys.get(key) or self._keys.setdefault(key, bare_or_quoted(key))
        text = self.attribute(value)
        return name if text == "unit" else f"{name} = {text}"

    def location(self, location: Attribute) -> str:
        """A location inside another one, which goes without `loc(...)`."""
        text = self.attribute(location)
        return text[4:-1] if text.startswith("loc(") else text

    def named_alias(self, name: str, attribute: Attribute) -> str:
        """An alias that an opaque attribute's body mentions."""
        return self._once(attribute)

    def distinct_number(self, attribute: Attribute) -> int:
        return self._distinct_numbers.setdefault(attribute, len(self._distinct_numbers))

    def hex_digits(self, data: bytes) -> str:
        return data.hex().upper()
