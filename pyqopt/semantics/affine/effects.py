"""The effects of the affine dialect."""

from collections.abc import Iterable

from pyqopt.analysis.effects import Effect, Read, Write, effects, speculatable
from pyqopt.dialects import affine


@effects.of(affine.Load, affine.VectorLoad)
def load_effects(op: affine.Load | affine.VectorLoad) -> Iterable[Effect]:
    return (Read(op.memref),)


@effects.of(affine.Store, affine.VectorStore)
def store_effects(op: affine.Store | affine.VectorStore) -> Iterable[Effect]:
    return (Write(op.memref),)


@speculatable.of(affine.For)
def for_ends(op: affine.For) -> bool:
    """A larger step could take the induction variable past the greatest index."""
    return op.step == 1
