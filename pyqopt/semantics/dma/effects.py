"""What transfers touch. They go on doing so until their wait, whose effects are unknown."""

from collections.abc import Iterable

from pyqopt.analysis.effects import Effect, Read, Write, effects
from pyqopt.dialects import dma


@effects.of(dma.StartTransfer)
def transfer_effects(op: dma.StartTransfer) -> Iterable[Effect]:
    return Read(op.source), Write(op.dest)


@effects.of(dma.StartZeroMemTransfer)
def zero_transfer_effects(op: dma.StartZeroMemTransfer) -> Iterable[Effect]:
    return (Write(op.filled),)
