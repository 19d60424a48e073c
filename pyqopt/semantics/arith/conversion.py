"""`arith.select` takes any type."""

from pyqopt import ir
from pyqopt.dialects import arith
from pyqopt.rewrite.converter import Converter
from pyqopt.rewrite.structural import pass_through, structural


@structural.of(arith.Select)
def convert_select(op: arith.Select, rw: Converter) -> None:
    """One select for each part."""
    if op.condition.type is not ir.I1:
        pass_through(op, rw)
    elif rw.types.changes(op.result.type):
        arms = zip(rw.parts(op.true_value), rw.parts(op.false_value), strict=True)
        selects = [
            arith.Select(op.condition, *pair).with_attributes(op.attributes) for pair in arms
        ]
        rw.replace(op, [rw.add(each) for each in selects])
