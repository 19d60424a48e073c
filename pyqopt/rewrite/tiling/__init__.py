"""Tiling and fusion of any op that has an entry in `tilable`, for any target."""

from pyqopt.rewrite.tiling.interface import (
    Cut,
    Cuts,
    LoopTiling,
    Tiling,
    TilingResult,
    box_of,
    tilable,
    tiling_of,
)
from pyqopt.rewrite.tiling.loops import Step, tile_with_for, tile_with_forall
from pyqopt.rewrite.tiling.tiles import TileBuilder, fusable_producer

__all__ = [
    "Cut", "Cuts", "LoopTiling", "Step", "TileBuilder", "Tiling", "TilingResult", "box_of",
    "fusable_producer", "tilable", "tile_with_for", "tile_with_forall", "tiling_of",
]  # fmt: skip
