"""The syntax that `memref.prefetch` and `affine.prefetch` share."""

from pyqopt.syntax import Parser, Printer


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
