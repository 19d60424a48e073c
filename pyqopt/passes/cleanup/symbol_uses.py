"""Which symbols an op refers to, for the passes that erase the others."""

import re
from collections.abc import Iterator

from pyqopt import ir
from pyqopt.ir import Attribute, Op, SymbolRefAttr, Symbols

_NAME = r'@(?:"([^"]*)"|([\w$.]+))'


def require_symbol_table(root: Op, pass_title: str) -> None:
    if not root.has(ir.SymbolTable):
        raise root.error(
            f" was scheduled to run under {pass_title}, but does not define a symbol table"
        )


def referenced_symbols(op: Op, symbols: Symbols) -> Iterator[Op]:
    """What the op's own attributes name. `@a::@b` names both `a` and `b`."""
    for reference in _references([*op.properties.values(), *op.attributes.values()]):
        for length in range(len(reference.nested) + 1):
            found = symbols.lookup(op, SymbolRefAttr(reference.root, reference.nested[:length]))
            if found is not None:
                yield found


def _references(attributes: list[Attribute]) -> Iterator[SymbolRefAttr]:
    """A dialect's attribute is only text here, so whatever looks like a reference counts."""
    for attribute in attributes:
        match attribute:
            case SymbolRefAttr():
                yield attribute
            case ir.ArrayAttr(items):
                attributes += items
            case ir.DictionaryAttr(entries):
                attributes += [value for _, value in entries]
            case ir.DistinctAttr(referenced):
                attributes.append(referenced)
            case ir.DialectAttr(body=body, aliases=aliases):
                attributes += [value for _, value in aliases]
                for path in re.finditer(f"{_NAME}(?:::{_NAME})*", body) if "@" in body else ():
                    root, *nested = [quoted or bare for quoted, bare in re.findall(_NAME, path[0])]
                    yield SymbolRefAttr(root, nested)
