"""Constants."""

from collections.abc import Sequence
from functools import cache

from pyqopt import ir
from pyqopt.ir import Attr, Op, Result, inferred, like
from pyqopt.ir.attributes import integer_text


class Constant(
    Op, name="arith.constant", traits=[ir.Pure, ir.ConstantLike, ir.VerifiedBySignature]
):
    """An integer, float or elements attribute as a value."""

    value: Attr[ir.TypedAttr]
    result: Result = inferred(like("value"))
    syntax = "attr-dict $value"

    def verify(self) -> None:
        value = self.value
        if isinstance(value, ir.IntegerAttr) and value.type.signedness:
            raise self.error("integer return type must be signless")
        if isinstance(value, ir.ElementsAttr) and not value.is_splat:
            if any(getattr(value.type, "scalable", ())):
                raise self.error(
                    "initializing scalable vectors with elements attribute is not supported "
                    "unless it's a vector splat"
                )

    def result_names(self) -> Sequence[str]:
        return (_name_of(self.properties["value"]),)


@cache
def _name_of(value: ir.Attribute) -> str:
    if not isinstance(value, ir.IntegerAttr):
        return "cst"
    if value.type is ir.I1:
        return "true" if value.value else "false"
    name = f"c{integer_text(value.value)}"
    return name if value.type is ir.INDEX else f"{name}_{value.type}"
