"""The syntax that `memref.prefetch` and `affine.prefetch` share."""

from pyqopt.ir import Attribute, MemRefType, Value
from pyqopt.syntax import Parser


def parse_tail(
    p: Parser, memref: Value, start: int
) -> tuple[tuple[bool, int, bool], dict[str, Attribute]]:
    """`, read, locality<3>, data {attributes} : type`, for the op at token `start`.

    Gives the hints (is a write, locality, is for the data cache) and the attributes.
    """
    p.expect(",")
    access = p.keyword()
    p.expect(",", "locality", "<")
    locality = p.integer()
    p.expect(">", ",")
    cache, attributes = p.keyword(), p.attr_dict()
    p.expect(":")
    p.resolve(memref, p.type_of(MemRefType))
    if access not in ("read", "write"):
        raise p.error("rw specifier has to be 'read' or 'write'", start)
    if cache not in ("data", "instr"):
        raise p.error("cache type has to be 'data' or 'instr'", start)
    return (access == "write", locality, cache == "data"), attributes


def spell_hints(is_write: bool, locality: int, is_data_cache: bool) -> str:
    access, cache = "write" if is_write else "read", "data" if is_data_cache else "instr"
    return f"{access}, locality<{locality}>, {cache}"
