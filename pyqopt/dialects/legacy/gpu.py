"""The gpu dialect in other versions."""

from pyqopt import ir
from pyqopt.dialects import gpu
from pyqopt.dialects.legacy.changes import hints_after_19
from pyqopt.dialects.legacy.edits import Newer, recast, variant
from pyqopt.dialects.legacy.rules import downgrades, endings, upgrades
from pyqopt.ir import Attr, Attribute, Op, field
from pyqopt.syntax import Parser
from pyqopt.syntax.codecs import DialectEnum

_SCOPE = DialectEnum("gpu.barrier_scope", ["subgroup", "workgroup", "cluster"])

# A barrier without the clause makes every write visible.
hints_after_19([gpu.Barrier.name], "address_spaces")


class _ScopedBarrier(Newer):
    """A barrier for other threads than those of the workgroup."""

    scope: Attr[str] = field(_SCOPE)
    address_spaces: Attr[ir.ArrayAttr | None] = field(default=None)
    syntax = "(`memfence` $address_spaces^)? `scope` $scope attr-dict"


_SCOPED_BARRIER = variant(_ScopedBarrier, gpu.Barrier.name)


def _read_scope(p: Parser) -> dict[str, Attribute]:
    return {"scope": _SCOPE.encode(_SCOPE.parse(p))}


endings.of(gpu.Barrier.name)(("scope", _read_scope))


@upgrades.of(gpu.Barrier.name, newer=True)
def set_scoped_barrier_apart(op: Op) -> bool:
    scope = op.properties.get("scope")
    if scope is None or isinstance(op, Newer):
        return False
    if scope is _SCOPE.encode("workgroup"):
        del op.properties["scope"]
    else:
        recast(op, _SCOPED_BARRIER)
    return True


@downgrades.of("gpu.thread_id", "gpu.block_id", "gpu.block_dim", "gpu.grid_dim")
def respell_dimension(op: gpu.GridIndex) -> None:
    """`#gpu.dim<x>` -> `#gpu<dim x>`."""
    op.dimension = op.dimension
