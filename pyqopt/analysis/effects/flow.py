"""A dispatch tensor is memory. The entries are on base classes, so iree_tensor_ext shares them."""

from collections.abc import Iterable

from pyqopt.analysis.effects import Effect, Read, Write, effects
from pyqopt.dialects.dispatch_tensors import TensorLoad, TensorStore, dispatch_tensor


@effects.of(TensorLoad)
def load_effects(op: TensorLoad) -> Iterable[Effect]:
    binding = dispatch_tensor(op.source.type)
    return () if binding and binding.access == "readonly" else (Read(op.source),)


@effects.of(TensorStore)
def store_effects(op: TensorStore) -> Iterable[Effect]:
    return (Write(op.target),)
