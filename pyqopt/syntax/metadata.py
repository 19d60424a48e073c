"""The `{-# ... #-}` section at the end of a file."""

from __future__ import annotations

from collections.abc import Iterable

from pyqopt.ir import Op, Resource, bare_or_quoted
from pyqopt.ir.asm_printer import AsmPrinter
from pyqopt.ir.core import Metadata


def print_metadata(
    root: Op, resources: Iterable[Resource], out: AsmPrinter, longest: int | None
) -> str:
    """The section, without the values that take more than `longest` characters."""

    def fits(length: int) -> bool:
        return longest is None or length <= longest

    blobs = {
        each.name: f'"0x{each.alignment.to_bytes(4, "little").hex().upper()}'
        f'{out.hex_digits(each.data)}"'
        for each in resources
        if each.data is not None and fits(2 * len(each.data) + 12)
    }
    sections: Metadata = {"dialect_resources": {"builtin": blobs}}
    for title, owners in (root.metadata or {}).items():
        for owner, entries in owners.items():
            kept = {key: text for key, text in entries.items() if fits(len(text))}
            sections.setdefault(title, {})[owner] = kept
    text = _print_entries(sections, "  ")
    return text and f"\n{{-#\n{text}\n#-}}\n"


def _print_entries(entries: dict[str, object] | Metadata, indent: str) -> str:
    lines = []
    for key, value in entries.items():
        if isinstance(value, dict):
            inner = _print_entries(value, indent + "  ")
            value = inner and f"{{\n{inner}\n{indent}}}"
        if value:
            lines.append(f"{indent}{bare_or_quoted(key)}: {value}")
    return ",\n".join(lines)
