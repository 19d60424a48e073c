"""The gpu dialect in other versions."""

from pyqopt import ir
from pyqopt.dialects import gpu
from pyqopt.ir import Attr, Attribute, Op, field
from pyqopt.syntax import Parser
from pyqopt.syntax.enums import EnumAttr
from pyqopt.syntax.version_rules import Newer, attribute_forms, downgrades, endings, upgrades
from pyqopt.versions.changes import hints_after_19
from pyqopt.versions.edits import recast, variant

_SCOPE = gpu.BARRIER_SCOPE

_DIMENSION_IN_ANGLES: type[EnumAttr] = type(
    "Dim", (gpu.DIMENSION.attribute,), {"syntax": EnumAttr.syntax}
)
"""`#gpu.dim<x>`, which is printed again as it was written."""

attribute_forms.of(gpu.DIMENSION.name, newer=True)(_DIMENSION_IN_ANGLES.parse_body)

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
