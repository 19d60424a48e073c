"""The effects of amdgpu's ops. Barriers and waits have no entry, and so may do anything."""

from collections.abc import Iterable

from pyqopt.analysis.effects import Effect, Read, Write, effects
from pyqopt.dialects import amdgpu


@effects.of(amdgpu.GatherToLds)
def gather_effects(op: amdgpu.GatherToLds) -> Iterable[Effect]:
    return Read(op.source), Write(op.dest)


@effects.of(amdgpu.TransposeLoad)
def transpose_load_effects(op: amdgpu.TransposeLoad) -> Iterable[Effect]:
    return Read(op.source), Read(None, "lanes")
