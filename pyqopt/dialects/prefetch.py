"""The fields and syntax that `memref.prefetch` and `affine.prefetch` share."""

from pyqopt.ir import I32, Attr, FieldGroup, field
from pyqopt.syntax import Parser, Printer
from pyqopt.syntax.codecs import BOOL, IntWhere

HINTS = "custom<Hints>($is_write, $locality_hint, $is_data_cache)"
_LOCALITY = IntWhere(I32, "minimum value is 0 whose maximum value is 3", range(4).__contains__)


class PrefetchHints(FieldGroup):
    """How an element will be used; `HINTS` is their syntax."""

    is_write: Attr[bool] = field(BOOL, key="isWrite", kw_only=True)
    locality_hint: Attr[int] = field(_LOCALITY, key="localityHint", kw_only=True)
    is_data_cache: Attr[bool] = field(BOOL, key="isDataCache", kw_only=True)


class Hints:
    """`read, locality<3>, data`"""

    @staticmethod
    def parse(p: Parser) -> tuple[bool, int, bool]:
        access = p.keyword()
        p.expect(",", "locality", "<")
        locality = p.integer()
        p.expect(">", ",")
        cache = p.keyword()
        if access not in ("read", "write"):
            raise p.error("rw specifier has to be 'read' or 'write'", p.op_name)
        if cache not in ("data", "instr"):
            raise p.error("cache type has to be 'data' or 'instr'", p.op_name)
        return access == "write", locality, cache == "data"

    @staticmethod
    def print(out: Printer, is_write: bool, locality: int, is_data_cache: bool) -> str:
        access, cache = "write" if is_write else "read", "data" if is_data_cache else "instr"
        return f"{access}, locality<{locality}>, {cache}"
