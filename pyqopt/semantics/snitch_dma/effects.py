"""The DMA engine's queue is a resource of its own."""

from collections.abc import Iterable

from pyqopt.analysis.effects import Effect, Read, effects
from pyqopt.dialects import snitch_dma


@effects.of(snitch_dma.Stat)
def stat_effects(op: snitch_dma.Stat) -> Iterable[Effect]:
    return (Read(resource="queue"),)
