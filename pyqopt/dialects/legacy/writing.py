"""Makes a copy of the IR that prints as an older MLIR reads it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pyqopt.dialects.legacy.rules import downgrades
from pyqopt.ir import Block, Op, Value
from pyqopt.syntax.metadata import attach_metadata, metadata_of


@contextmanager
def downgraded(root: Op) -> Iterator[Op]:
    """A copy of `root` for MLIR 19, good only for printing. `root` is left as it is."""
    mapping: dict[Any, Any] = {}
    holder = Block(ops=[root.clone(mapping)])
    try:
        for value, copy in mapping.items():
            if isinstance(value, Value):
                copy.name = value.name
        for op in holder.terminator.walk():
            for rule in downgrades.get(op.name):
                if op.parent is not None:
                    rule(op)
        attach_metadata(holder.terminator, metadata_of(root))
        yield holder.terminator
    finally:
        # The copy of a nested op uses values of the original's surroundings.
        for op in holder.ops:
            op.erase()
