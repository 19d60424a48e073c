"""The attributes that describe the Snitch target and how an op is to be tiled for it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pyqopt.ir import DialectAttr, IntegerAttr, Op, registry
from pyqopt.syntax import Parser, text_parser

L1 = DialectAttr("quidditch_snitch.l1_encoding")
"""The memory space of the cluster's scratchpad."""

DMA_SPECIALIZATION = "quidditch_snitch.dma_specialization"
"""On a function: the symbol of its twin for the DMA core."""

COMPILATION_FAILED = "quidditch_snitch.xdsl_compilation_failed"
"""On a function that could not be compiled."""

_CONFIG = "quidditch_snitch.lowering_config"
_LISTS = ("workgroup_tiles", "l1_tiles", "l1_tiles_interchange")


class LoweringConfig(NamedTuple):
    """Tile sizes by loop, where 0 or a missing entry means untiled.

    The interchange lists loops, outermost first. `extra` holds keys that forks of Quidditch
    add, each with the text of its value.
    """

    workgroup_tiles: tuple[int, ...] = ()
    l1_tiles: tuple[int, ...] = ()
    l1_tiles_interchange: tuple[int, ...] = ()
    dual_buffer: bool = False
    extra: tuple[tuple[str, str], ...] = ()

    @property
    def attribute(self) -> DialectAttr:
        """The attribute, normalised: no trailing zeros, and no interchange of untiled loops."""
        l1_tiles = _without_trailing_zeros(self.l1_tiles)
        lists = (
            _without_trailing_zeros(self.workgroup_tiles),
            l1_tiles,
            [loop for loop in self.l1_tiles_interchange if loop < len(l1_tiles)],
        )
        entries = [(key, str(items)) for key, items in zip(_LISTS, lists, strict=True) if items]
        entries += [("dual_buffer", "true")] * self.dual_buffer
        body = ", ".join(f"{key} = {text}" for key, text in (*entries, *self.extra))
        return DialectAttr(_CONFIG, f"<{body}>")

    @property
    def fault(self) -> str | None:
        """Why this is not a valid configuration."""
        if any(tile < 0 for tile in (*self.workgroup_tiles, *self.l1_tiles)):
            return "tile sizes must not be negative"
        if sorted(self.l1_tiles_interchange) != list(range(len(self.l1_tiles_interchange))):
            return "'l1_tiles_interchange' must be a permutation"
        return None


def _without_trailing_zeros(tiles: Sequence[int]) -> list[int]:
    kept = list(tiles)
    while kept and kept[-1] == 0:
        kept.pop()
    return kept


def _parse_config(p: Parser) -> LoweringConfig:
    known: dict[str, Any] = {}
    extra: dict[str, str] = {}

    def parse_entry() -> None:
        key = p.keyword()
        if key in known or key in extra:
            raise p.error(f"duplicate key '{key}'", p.pos - 1)
        p.expect("=")
        if key in _LISTS:
            known[key] = tuple(p.listed("[]", p.integer))
        elif key == "dual_buffer":
            known[key] = p.keyword("true", "false") == "true"
        else:
            extra[key] = str(p.attribute())

    start = p.pos
    p.listed("<>", parse_entry)
    config = LoweringConfig(**known, extra=tuple(extra.items()))
    if fault := config.fault:
        raise p.error(fault, start)
    return config


registry.body_parsers[f"#{_CONFIG}"] = lambda p: _parse_config(p).attribute.body
registry.body_parsers[f"#{L1.name}"] = lambda p: ""

_configs: dict[DialectAttr, LoweringConfig] = {}


def lowering_config(op: Op) -> LoweringConfig | None:
    """The op's `lowering_config`, if it has one for Snitch."""
    attribute = op.attributes.get("lowering_config")
    if not isinstance(attribute, DialectAttr) or attribute.name != _CONFIG:
        return None
    if attribute not in _configs:
        _configs[attribute] = _parse_config(text_parser(attribute.body))
    return _configs[attribute]


def compute_cores(op: Op) -> int | None:
    """How many compute cores the nearest target at or around `op` has, if it says."""
    from pyqopt.dialects.hal import target_configuration

    count = target_configuration(op).get("compute_cores")
    return count.value if isinstance(count, IntegerAttr) and count.value > 0 else None
