"""The effects of the gpu dialect. Barriers have no entry, so that no access moves across one."""

from collections.abc import Iterable

from pyqopt.analysis.effects import Effect, Read, effects, speculatable
from pyqopt.dialects import gpu


@effects.of(gpu.AcrossLanes)
def exchange_effects(op: gpu.AcrossLanes) -> Iterable[Effect]:
    """It depends on which lanes run, so it stays in its block; unused, it can go."""
    return (Read(None, "lanes"),)


@speculatable.of(gpu.AcrossLanes)
def exchange_is_speculatable(op: gpu.AcrossLanes) -> bool:
    return False
