"""The linalg ops that take any type of element."""

from pyqopt.dialects import linalg
from pyqopt.ir import Op
from pyqopt.rewrite.converter import Converter
from pyqopt.rewrite.structural import pass_through, structural


@structural.of(linalg.Generic, linalg.Map, linalg.Reduce)
def convert_with_payload(op: Op, rw: Converter) -> None:
    pass_through(op, rw, has_element_arguments=True)


@structural.of(linalg.Fill, linalg.Copy, linalg.Transpose, linalg.Broadcast)
def convert_unless_it_casts(op: Op, rw: Converter) -> None:
    """The payload of a named op follows from its types, so it must be nothing but the yield."""
    if len(op.children) <= 1:
        convert_with_payload(op, rw)
