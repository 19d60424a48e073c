"""Effects of the bufferization dialect. Its deallocations may free any alias, so have no entry."""

from collections.abc import Iterable

from pyqopt.analysis.effects import Allocate, Effect, Read, Write, effects, speculatable
from pyqopt.dialects import bufferization


@effects.of(bufferization.AllocTensor)
def alloc_tensor_effects(op: bufferization.AllocTensor) -> Iterable[Effect]:
    """The buffer has no value yet, so the op is neither merged with a twin nor erased."""
    return (Allocate(),)


@effects.of(bufferization.Clone)
def clone_effects(op: bufferization.Clone) -> Iterable[Effect]:
    return Read(op.input), Write(op.output), Allocate(op.output)


@effects.of(bufferization.MaterializeInDestination)
def materialize_effects(op: bufferization.MaterializeInDestination) -> Iterable[Effect]:
    return () if op.results else (Write(op.dest),)


@effects.of(bufferization.ToTensor)
def to_tensor_effects(op: bufferization.ToTensor) -> Iterable[Effect]:
    return (Read(op.buffer),)


@speculatable.of(bufferization.ToBuffer)
def is_never_written(op: bufferization.ToBuffer) -> bool:
    """Each run gives the tensor's contents afresh, whatever was stored in the last buffer."""
    return op.read_only
