"""`ub.poison` has any type."""

from pyqopt.dialects import ub
from pyqopt.rewrite.converter import Converter
from pyqopt.rewrite.structural import structural


@structural.of(ub.Poison)
def convert_poison(op: ub.Poison, rw: Converter) -> None:
    if rw.types.changes(op.result.type):
        rw.replace(
            op, [rw.add(ub.Poison(each, op.value)) for each in rw.types.parts(op.result.type)]
        )
