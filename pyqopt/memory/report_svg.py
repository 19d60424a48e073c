"""A memory report as a drawing of address against time, one card for each arena.

Cards bring their own background and use no style sheet, so any page shows them alike.
"""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import count

from pyqopt.memory import report_wording as wording
from pyqopt.memory.report_data import ArenaReport, BufferReport

_WIDTH, _MARGIN, _CARD_GAP = 880, 24, 16
_PLOT_LEFT, _PLOT_RIGHT, _PLOT_TOP, _PLOT_BOTTOM = 104, 770, 92, 412
_KEY_TOP, _KEY_ROW_HEIGHT, _MOST_KEY_ROWS = 478, 20, 16
#: Text is monospaced so that its width is known without measuring a font.
_FONTS = "ui-monospace, SFMono-Regular, Menlo, Consolas, 'DejaVu Sans Mono', monospace"
_FONT_SIZE, _CHARACTER_WIDTH = 12, 0.61

_PAPER, _INK, _MUTED, _RULE = "#ffffff", "#1f2328", "#59636e", "#d8dee4"
_RED, _PALE_RED, _GREEN = "#cf222e", "#ffe3e3", "#1a7f37"
#: (fill, outline). Red is kept for the limit.
_COLOURS = (
    ("#bfdbfe", "#2563eb"),
    ("#fde68a", "#b45309"),
    ("#ddd6fe", "#6d28d9"),
    ("#a7f3d0", "#047857"),
    ("#a5f3fc", "#0e7490"),
    ("#fed7aa", "#c2410c"),
    ("#d9f99d", "#4d7c0f"),
    ("#f5d0fe", "#a21caf"),
)


def render_svg(arenas: Sequence[ArenaReport]) -> str:
    cards = [_Card(arena).draw() for arena in arenas]
    if not cards:
        cards = [([_text(_MARGIN, 36, wording.NOTHING_PLANNED)], 64)]
    body, top = [], 0
    for elements, height in cards:
        paper = _rect(0.5, 0.5, _WIDTH - 1, height - 1, fill=_PAPER, stroke=_RULE, rx=8)
        body += [f'<g transform="translate(0 {top})">', paper, *elements, "</g>"]
        top += height + _CARD_GAP
    height = top - _CARD_GAP
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}" '
        f'viewBox="0 0 {_WIDTH} {height}" font-family="{_FONTS}" font-size="{_FONT_SIZE}">'
    )
    document = "\n".join([opening, "<title>Memory map</title>", *body, "</svg>\n"])
    return document.encode("ascii", "xmlcharrefreplace").decode()


class _Card:
    def __init__(self, arena: ArenaReport) -> None:
        self.arena = arena
        self.highest_address = max(arena.bytes_used, arena.total_bytes or 0, arena.limit or 0, 1)
        # Moments at which something changes are spaced evenly, so a long loop hides nothing.
        moments = sorted({time for b in arena.buffers for time in (b.start, b.end)})
        spacing = (_PLOT_RIGHT - _PLOT_LEFT) / max(len(moments) - 1, 1)
        self.x = {time: _PLOT_LEFT + rank * spacing for rank, time in enumerate(moments)}

    def y(self, address: int) -> float:
        return _PLOT_BOTTOM - (_PLOT_BOTTOM - _PLOT_TOP) * (address / self.highest_address)

    def draw(self) -> tuple[list[str], int]:
        """The card's elements and its height."""
        elements, y = list(self._heading()), _PLOT_TOP - 2 * _KEY_ROW_HEIGHT + 8
        if self.arena.buffers:
            elements += [*self._axes(), *self._buffers(), *self._levels(), *self._key()]
            y = _KEY_TOP + _KEY_ROW_HEIGHT * min(len(self.arena.buffers), _MOST_KEY_ROWS + 1)
        for title, rows in wording.outside(self.arena):
            y += _KEY_ROW_HEIGHT + 14
            elements += _unplanned_section(y, title, rows)
            y += _KEY_ROW_HEIGHT * len(rows) + 2
        return elements, y + _MARGIN

    def _heading(self) -> Iterator[str]:
        arena, verdict = self.arena, wording.verdict(self.arena)
        room = _WIDTH - 3 * _MARGIN - _text_width(verdict, 13)
        title = _shorten(wording.heading(arena), room, 15)
        yield _text(_MARGIN, 34, title, font_size=15, font_weight="bold")
        yield _text(_MARGIN, 55, wording.usage(arena), _MUTED)
        colour = _GREEN if arena.fits else _RED
        yield _text(_WIDTH - _MARGIN, 34, verdict, colour, "end", font_size=13, font_weight="bold")

    def _axes(self) -> Iterator[str]:
        if self.arena.limit is not None and self.arena.limit < self.highest_address:
            excess = self.y(self.arena.limit) - _PLOT_TOP
            yield _rect(_PLOT_LEFT, _PLOT_TOP, _PLOT_RIGHT - _PLOT_LEFT, excess, fill=_PALE_RED)
        used, total = self.arena.bytes_used, self.arena.total_bytes or 0
        if total > used:
            top, height = self.y(total), self.y(used) - self.y(total)
            width = _PLOT_RIGHT - _PLOT_LEFT
            yield _rect(_PLOT_LEFT, top, width, height, fill=_RULE, fill_opacity=0.6, stroke=_MUTED)
            if height > _FONT_SIZE + 3:
                label = f"outside the arena \N{MIDDLE DOT} {total - used:,}"
                yield _text(_PLOT_LEFT + width / 2, top + height / 2 + 4, label, _INK, "middle")
        yield _text(_PLOT_LEFT - 8, _PLOT_TOP - 14, "address", _MUTED, "end")
        for address in range(0, self.highest_address + 1, _tick_step(self.highest_address)):
            y = self.y(address)
            yield _line(_PLOT_LEFT, y, _PLOT_RIGHT, y, _RULE if address else _MUTED)
            label = f"{address:,}" if self.highest_address < 10**9 else f"{address:.2g}"
            yield _text(_PLOT_LEFT - 8, y + 4, label, _MUTED, "end")
        free_from = 0.0
        for time, x in self.x.items():
            half_width = _text_width(str(time)) / 2 + 8
            if x - half_width >= free_from:
                free_from = x + half_width
                yield _line(x, _PLOT_BOTTOM, x, _PLOT_BOTTOM + 5, _MUTED)
                yield _text(x, _PLOT_BOTTOM + 19, str(time), _MUTED, "middle")
        middle = (_PLOT_LEFT + _PLOT_RIGHT) / 2
        yield _text(middle, _PLOT_BOTTOM + 38, "time (not to scale)", _MUTED, "middle")

    def _buffers(self) -> Iterator[str]:
        # Small buffers are drawn last: their outline is all that shows of them.
        for index, buffer in self._largest_first():
            fill, outline = _COLOURS[index % len(_COLOURS)]
            x, y = self.x[buffer.start], self.y(buffer.top)
            width, height = self.x[buffer.end] - x, self.y(buffer.offset) - y
            yield f"<g><title>{escape(_tooltip(buffer))}</title>"
            yield _rect(x, y, width, height, fill=fill, stroke=outline, rx=2)
            yield from _label(buffer, x + width / 2, y + height / 2, width, height)
            yield "</g>"

    def _levels(self) -> Iterator[str]:
        """Lines at the bytes used and at the limit, named in the right margin."""
        arena = self.arena
        levels = [(arena.bytes_used, "used", _INK, "2 3")]
        if arena.limit is not None:
            levels.append((arena.limit, "limit", _RED, "7 4"))
        free_from = 0.0
        for address, name, colour, dashes in sorted(levels, reverse=True):
            y = self.y(address)
            yield _line(
                _PLOT_LEFT, y, _PLOT_RIGHT + 6, y, colour, stroke_dasharray=dashes, stroke_width=1.5
            )
            label_y = max(y, free_from)
            free_from = label_y + 30
            yield _text(_PLOT_RIGHT + 12, label_y - 3, name, colour, font_weight="bold")
            yield _text(_PLOT_RIGHT + 12, label_y + 11, f"{address:,}", colour)

    def _key(self) -> Iterator[str]:
        yield from _key_row(_KEY_TOP, ("buffer", "type", "offset", "size", "source"), _MUTED)
        yield _line(_MARGIN, _KEY_TOP + 6, _WIDTH - _MARGIN, _KEY_TOP + 6, _RULE)
        y = _KEY_TOP + 2
        for index, buffer in sorted(self._largest_first()[:_MOST_KEY_ROWS]):
            y += _KEY_ROW_HEIGHT
            fill, outline = _COLOURS[index % len(_COLOURS)]
            yield _rect(_MARGIN, y - 10, 11, 11, fill=fill, stroke=outline, rx=2)
            name, type_ = wording.printable(buffer.name), wording.printable(buffer.type)
            cells = name, type_, f"{buffer.offset:,}", f"{buffer.size:,}", wording.source(buffer)
            yield from _key_row(
                y, cells, _RED if wording.is_over_limit(buffer, self.arena) else _INK
            )
        if (left_out := len(self.arena.buffers) - _MOST_KEY_ROWS) > 0:
            yield _text(_MARGIN + 20, y + _KEY_ROW_HEIGHT, f"and {left_out:,} more", _MUTED)

    def _largest_first(self) -> list[tuple[int, BufferReport]]:
        return sorted(enumerate(self.arena.buffers), key=lambda entry: -entry[1].size)


def _label(buffer: BufferReport, x: float, y: float, width: float, height: float) -> list[str]:
    """As much of the name and size as fits in a box centred on (x, y)."""
    name, size = wording.printable(buffer.name), f"{buffer.size:,}"
    line_height = _FONT_SIZE + 3
    for lines in ([name, size], [f"{name} \N{MIDDLE DOT} {size}"], [name]):
        if (2 * len(lines) - 1) * line_height <= height and max(
            map(_text_width, lines)
        ) + 6 <= width:
            first = y + 4 - (len(lines) - 1) * line_height / 2
            return [
                _text(x, first + row * line_height, line, _INK, "middle")
                for row, line in enumerate(lines)
            ]
    return []


def _key_row(y: float, cells: tuple[str, str, str, str, str], colour: str) -> Iterator[str]:
    name, type_, offset, size, source = cells
    yield _text(_MARGIN + 20, y, _shorten(name, 120), colour)
    yield _text(174, y, _shorten(type_, 220), colour)
    yield _text(484, y, offset, colour, "end")
    yield _text(576, y, size, colour, "end")
    # The end of a position says the most: the file's own name and the line.
    yield _text(600, y, _shorten(source[::-1], _WIDTH - _MARGIN - 600)[::-1], colour)


def _unplanned_section(y: float, title: str, rows: list[tuple[str, ...]]) -> Iterator[str]:
    yield _text(_MARGIN, y, _shorten(title, _WIDTH - 2 * _MARGIN), font_weight="bold")
    yield _line(_MARGIN, y + 6, _WIDTH - _MARGIN, y + 6, _RULE)
    for number, (name, size, type_, source, why) in enumerate(rows, 1):
        yield f"<g><title>{escape(f'{name}: {type_}')}\n{escape(why)}</title>"
        yield from _key_row(y + 2 + number * _KEY_ROW_HEIGHT, (name, type_, "", size, source), _INK)
        yield "</g>"


def _tooltip(buffer: BufferReport) -> str:
    what = wording.printable(f"{buffer.name}: {buffer.type}")
    where = f"{buffer.size:,} bytes at {buffer.offset:,}, live {wording.lifetime(buffer)}"
    return f"{what}\n{where}\n{wording.source(buffer)}".rstrip()


def _tick_step(highest: int) -> int:
    """The least of 1, 2, 5, 10, 20 ... that divides the axis into at most eight."""
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return int(next(step for step in steps if 8 * step >= highest))


def _text_width(text: str, font_size: int = _FONT_SIZE) -> float:
    return len(text) * font_size * _CHARACTER_WIDTH


def _shorten(text: str, width: float, font_size: int = _FONT_SIZE) -> str:
    characters = max(int(width / (font_size * _CHARACTER_WIDTH)), 1)
    return text if len(text) <= characters else text[: characters - 1] + "\N{HORIZONTAL ELLIPSIS}"


def _attributes(**values: str | float) -> str:
    return " ".join(
        f'{name.replace("_", "-")}="{round(value, 2) if isinstance(value, float) else value}"'
        for name, value in values.items()
    )


def _text(
    x: float, y: float, text: str, colour: str = _INK, anchor: str = "start", **style: str | float
) -> str:
    attributes = _attributes(x=x, y=y, fill=colour, text_anchor=anchor, **style)
    return f"<text {attributes}>{escape(text)}</text>"


def _rect(x: float, y: float, width: float, height: float, **style: str | float) -> str:
    return f"<rect {_attributes(x=x, y=y, width=width, height=height, **style)}/>"


def _line(x1: float, y1: float, x2: float, y2: float, colour: str, **style: str | float) -> str:
    return f"<line {_attributes(x1=x1, y1=y1, x2=x2, y2=y2, stroke=colour, **style)}/>"
