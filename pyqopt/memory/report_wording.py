"""Text that the table and the drawing share."""

from pyqopt.memory.report_data import (
    CONSTANTS,
    MAIN_MEMORY,
    ArenaReport,
    BufferReport,
    UnplannedBuffer,
    total_of,
)

NOTHING_PLANNED = "No buffers were planned."
UNPLANNED_HEADERS = ("buffer", "size", "type", "source", "why")


def printable(text: str) -> str:
    """Escape characters that would drive a terminal, reorder text or break XML."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def heading(arena: ArenaReport) -> str:
    return printable(f"{arena.function} in {arena.memory_space}")


def _amount(count: int | None) -> str:
    return "an unknown number of bytes" if count is None else f"{count:,} bytes"


def usage(arena: ArenaReport) -> str:
    limit = "no limit" if arena.limit is None else f"limit {arena.limit:,}"
    total = (
        "" if arena.total_bytes == arena.bytes_used else f"{_amount(arena.total_bytes)} in all, "
    )
    return f"{arena.bytes_used:,} bytes used, peak live {arena.peak_live_bytes:,}, {total}{limit}"


def verdict(arena: ArenaReport) -> str:
    total = arena.total_bytes
    if arena.limit is None:
        return ""
    if total is None:
        return "cannot be counted"
    if arena.fits:
        return f"fits, {arena.limit - total:,} free"
    return f"does not fit, {total - arena.limit:,} over"


def outside(arena: ArenaReport) -> list[tuple[str, list[tuple[str, ...]]]]:
    """What lies outside the arena: a title and rows for each memory, the arena's own first."""
    others = {buffer.memory_space for buffer in arena.unplanned} - {arena.memory_space}
    sections = []
    for space in (arena.memory_space, *sorted(others, key=lambda s: (s == CONSTANTS, s))):
        if buffers := arena.unplanned_in(space):
            place = "main memory" if space == MAIN_MEMORY else printable(space)
            title = place if space == CONSTANTS else f"unplanned in {place}"
            rows = [_unplanned_row(buffer) for buffer in buffers]
            sections.append((f"{title}: {_amount(total_of(buffers))}", rows))
        if space == arena.memory_space and arena.other_bytes:
            sections.append((f"callees: {_amount(arena.other_bytes)}", []))
    return sections


def _unplanned_row(buffer: UnplannedBuffer) -> tuple[str, ...]:
    size, copies = ("?" if n is None else f"{n:,}" for n in (buffer.size, buffer.copies))
    return (
        printable(buffer.name),
        size if buffer.copies == 1 else f"{copies} x {size}",
        printable(buffer.type),
        source(buffer),
        printable(buffer.reason),
    )


def lifetime(buffer: BufferReport) -> str:
    return f"[{buffer.start}, {buffer.end})"


def source(buffer: BufferReport | UnplannedBuffer) -> str:
    return printable(str(buffer.source)) if buffer.source else ""


def is_over_limit(buffer: BufferReport, arena: ArenaReport) -> bool:
    return arena.limit is not None and buffer.top > arena.limit
