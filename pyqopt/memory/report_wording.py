"""Text that the table and the drawing share."""

from pyqopt.memory.report import ArenaReport, BufferReport

NOTHING_PLANNED = "No buffers were planned."


def printable(text: str) -> str:
    """Spell out characters that would drive a terminal, reorder text or break XML."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def heading(arena: ArenaReport) -> str:
    return printable(f"{arena.function} in {arena.memory_space}")


def usage(arena: ArenaReport) -> str:
    limit = "no limit" if arena.limit is None else f"limit {arena.limit:,}"
    return f"{arena.bytes_used:,} bytes used, peak live {arena.peak_live_bytes:,}, {limit}"


def verdict(arena: ArenaReport) -> str:
    if arena.limit is None:
        return ""
    if arena.fits:
        return f"fits, {arena.limit - arena.bytes_used:,} free"
    return f"does not fit, {arena.bytes_used - arena.limit:,} over"


def lifetime(buffer: BufferReport) -> str:
    return f"[{buffer.start}, {buffer.end})"


def source(buffer: BufferReport) -> str:
    return printable(str(buffer.source)) if buffer.source else ""


def is_over_limit(buffer: BufferReport, arena: ArenaReport) -> bool:
    return arena.limit is not None and buffer.top > arena.limit
