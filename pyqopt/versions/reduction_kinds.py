"""The kinds of atomic update and parallel reduction, which MLIR 22 numbered anew.

Generic form shows only the number, so the rest of the file must tell which is meant.
"""

from collections.abc import Sequence

from pyqopt import ir
from pyqopt.dialects.reduction_kinds import REDUCTION_KIND
from pyqopt.ir import Op, Type
from pyqopt.syntax import Parser
from pyqopt.syntax.codecs import IntEnum
from pyqopt.syntax.version_rules import not_in_19, renumberings
from pyqopt.versions.edits import integers_in

OLD_KIND = IntEnum(
    "addf addi assign maximumf maxs maxu minimumf mins minu mulf muli ori andi maxnumf "
    "minnumf".split()
)
_KEYS = {"memref.atomic_rmw": "kind", "affine.parallel": "reductions"}
OLD_WORDS = {"maxf": "maximumf", "minf": "minimumf"}


def check_kinds_in_19(op: Op, kinds: Sequence[str]) -> None:
    for kind in kinds:
        if kind not in OLD_KIND.cases:
            raise not_in_19(op, f"the kind '{kind}'")


def _numbers(op: Op) -> list[int]:
    held = op.properties.get(_KEYS[op.name])
    return [held.value] if isinstance(held, ir.IntegerAttr) else integers_in(held) or []


def _suits(cases: Sequence[str], number: int, type: Type) -> bool:
    if not 0 <= number < len(cases):
        return False
    is_float = isinstance(getattr(type, "element", type), ir.FloatType)
    return cases[number] == "assign" or cases[number].endswith("f") == is_float


def _all_suit(cases: Sequence[str], ops: list[Op]) -> bool:
    return all(
        len(_numbers(op)) == len(op.results)
        and all(_suits(cases, *pair) for pair in zip(_numbers(op), op.result_types, strict=True))
        for op in ops
    )


@renumberings.of(*_KEYS)
def renumber_if_older(p: Parser, ops: list[Op], is_older: bool) -> None:
    """Take the old numbering if the file is known or said to be older, or only that suits."""
    if not _all_suit(OLD_KIND.cases, ops):
        return
    is_in_doubt = not is_older and _all_suit(REDUCTION_KIND.cases, ops)
    if is_in_doubt and p.version != 19:
        return
    for op in ops:
        key, kinds = _KEYS[op.name], [OLD_KIND.cases[each] for each in _numbers(op)]
        if is_in_doubt and kinds != [REDUCTION_KIND.cases[each] for each in _numbers(op)]:
            message = (
                f"'{key}' is read as MLIR {p.version} numbers it ({', '.join(kinds)}); "
                "if MLIR 22 printed this op, give it in custom form"
            )
            ir.emit(ir.Diagnostic(op.loc, message, "warning"))
        numbers = [REDUCTION_KIND.encode(kind) for kind in kinds]
        is_one = isinstance(op.properties.get(key), ir.IntegerAttr)
        op.properties[key] = numbers[0] if is_one else ir.ArrayAttr(numbers)
