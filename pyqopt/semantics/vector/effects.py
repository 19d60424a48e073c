"""What the vector ops do to memory."""

from collections.abc import Iterable

from pyqopt.analysis.effects import Effect, Read, Write, effects, speculatable
from pyqopt.dialects import vector
from pyqopt.ir import MemRefType

_Reader = vector.TransferRead | vector.Load | vector.MaskedRead | vector.Gather
_Writer = vector.TransferWrite | vector.Store | vector.MaskedWrite | vector.Scatter


@effects.of(vector.TransferRead, vector.Load, vector.MaskedRead, vector.Gather)
def read_effects(op: _Reader) -> Iterable[Effect]:
    return (Read(op.base),) if isinstance(op.base.type, MemRefType) else ()


@effects.of(vector.TransferWrite, vector.Store, vector.MaskedWrite, vector.Scatter)
def write_effects(op: _Writer) -> Iterable[Effect]:
    return (Write(op.base),) if isinstance(op.base.type, MemRefType) else ()


@speculatable.of(vector.Transfer, vector.Gather, vector.Scatter)
def is_on_tensor(op: vector.Transfer | vector.Gather | vector.Scatter) -> bool:
    return not isinstance(op.base.type, MemRefType)


@effects.of(vector.Print)
def print_effects(op: vector.Print) -> Iterable[Effect]:
    return (Write(None, "output"),)
