"""The gpu dialect in other versions."""

from pyqopt import ir
from pyqopt.dialects import gpu
from pyqopt.ir import Attr, Attribute, Op, field
from pyqopt.syntax import Parser
from pyqopt.syntax.version_rules import Newer, downgrades, endings, not_in_19, upgrades
from pyqopt.versions.changes import angles_after_22, hints_after_19, lacking_in_19
from pyqopt.versions.edits import recast, variant

_SCOPE = gpu.BARRIER_SCOPE

_GRID_INDICES = (gpu.ThreadId, gpu.BlockId, gpu.BlockDim, gpu.GridDim, gpu.GlobalId)

angles_after_22(gpu.DIMENSION, "dimension", *(each.name for each in _GRID_INDICES))
angles_after_22(gpu.REDUCTION, "op", gpu.SubgroupReduce.name, gpu.AllReduce.name)
angles_after_22(gpu.SHUFFLE_MODE, "mode", gpu.Shuffle.name)
angles_after_22(gpu.BROADCAST, "broadcast_type", gpu.SubgroupBroadcast.name)
lacking_in_19(gpu.Rotate.name, gpu.SubgroupBroadcast.name, gpu.Ballot.name)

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


@downgrades.of(gpu.SubgroupReduce.name)
def refuse_clusters(op: gpu.SubgroupReduce) -> None:
    if op.cluster_size is not None:
        raise not_in_19(op, "clusters")
    op.properties.pop("cluster_stride", None)
