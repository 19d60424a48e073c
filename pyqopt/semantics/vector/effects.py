"""What the vector ops do to memory."""

from collections.abc import Iterable

from pyqopt.analysis.effects import Effect, Read, Write, effects, speculatable
from pyqopt.dialects import vector
from pyqopt.ir import MemRefType


@effects.of(vector.TransferRead, vector.Load)
def read_effects(op: vector.TransferRead | vector.Load) -> Iterable[Effect]:
    return (Read(op.base),) if isinstance(op.base.type, MemRefType) else ()


@effects.of(vector.TransferWrite, vector.Store)
def write_effects(op: vector.TransferWrite | vector.Store) -> Iterable[Effect]:
    return (Write(op.base),) if isinstance(op.base.type, MemRefType) else ()


@speculatable.of(vector.Transfer)
def is_on_tensor(op: vector.Transfer) -> bool:
    return not isinstance(op.base.type, MemRefType)


@effects.of(vector.Print)
def print_effects(op: vector.Print) -> Iterable[Effect]:
    return (Write(None, "output"),)
