"""The attributes that describe the Snitch target and how an op is to be tiled for it."""

from collections.abc import Sequence
from typing import Self

from pyqopt.ir import Attribute, IntegerAttr, Op
from pyqopt.ir.asm_printer import AsmPrinter
from pyqopt.syntax import AttrDef, Parser
from pyqopt.syntax.codecs import BOOL, INTS


class L1Encoding(AttrDef, name="quidditch_snitch.l1_encoding"):
    """The memory space of the cluster's scratchpad."""


L1 = L1Encoding()

DMA_SPECIALIZATION = "quidditch_snitch.dma_specialization"
"""On a function: the symbol of its twin for the DMA core."""

COMPILATION_FAILED = "quidditch_snitch.xdsl_compilation_failed"
"""On a function that could not be compiled."""

_SYNTAX = {
    "workgroup_tiles": INTS,
    "l1_tiles": INTS,
    "l1_tiles_interchange": INTS,
    "dual_buffer": BOOL,
}


class LoweringConfig(AttrDef, name="quidditch_snitch.lowering_config"):
    """Tile sizes by loop, where 0 or a missing entry means untiled.

    The interchange lists loops, outermost first. `extra` holds keys that forks of Quidditch
    add.
    """

    workgroup_tiles: tuple[int, ...] = ()
    l1_tiles: tuple[int, ...] = ()
    l1_tiles_interchange: tuple[int, ...] = ()
    dual_buffer: bool = False
    extra: tuple[tuple[str, Attribute], ...] = ()

    @property
    def normalized(self) -> Self:
        """With no trailing zeros, and no interchange of untiled loops."""
        l1_tiles = _without_trailing_zeros(self.l1_tiles)
        return self.replace(
            workgroup_tiles=_without_trailing_zeros(self.workgroup_tiles),
            l1_tiles=l1_tiles,
            l1_tiles_interchange=[i for i in self.l1_tiles_interchange if i < len(l1_tiles)],
        )

    def __lt__(self, other: Self) -> bool:
        """An order that breaks ties between equally good tilings."""
        return self.fields[:4] < other.fields[:4]

    def verify(self) -> None:
        if any(tile < 0 for tile in (*self.workgroup_tiles, *self.l1_tiles)):
            raise ValueError("tile sizes must not be negative")
        if sorted(self.l1_tiles_interchange) != list(range(len(self.l1_tiles_interchange))):
            raise ValueError("'l1_tiles_interchange' must be a permutation")

    @classmethod
    def parse_body(cls, p: Parser) -> Self:
        known: dict[str, object] = {}
        extra: dict[str, Attribute] = {}

        def parse_entry() -> None:
            key = p.keyword()
            if key in known or key in extra:
                raise p.error(f"duplicate key '{key}'", p.pos - 1)
            p.expect("=")
            if key in _SYNTAX:
                known[key] = _SYNTAX[key].parse(p)
            else:
                extra[key] = p.attribute()

        p.listed("<>", parse_entry)
        config = cls(extra=tuple(extra.items())).replace(**known)
        config.verify()
        return config.normalized

    def print_body(self, out: AsmPrinter) -> str:
        entries = [
            f"{key} = {syntax.print(getattr(self, key), out)}"
            for key, syntax in _SYNTAX.items()
            if getattr(self, key)
        ]
        entries += [f"{key} = {out.attribute(value)}" for key, value in self.extra]
        return f"<{', '.join(entries)}>"


def _without_trailing_zeros(tiles: Sequence[int]) -> list[int]:
    kept = list(tiles)
    while kept and kept[-1] == 0:
        kept.pop()
    return kept


def lowering_config(op: Op) -> LoweringConfig | None:
    """The op's `lowering_config`, if it has one for Snitch."""
    attribute = op.attributes.get("lowering_config")
    return attribute if isinstance(attribute, LoweringConfig) else None


def compute_cores(op: Op) -> int | None:
    """How many compute cores the nearest target at or around `op` has, if it says."""
    from pyqopt.dialects.hal import target_configuration

    count = target_configuration(op).get("compute_cores")
    return count.value if isinstance(count, IntegerAttr) and count.value > 0 else None
