"""Ops that no dialect declares."""

from pyqopt.ir import registry
from pyqopt.ir.op_bases import Op

RAW_PROPERTIES = ""
"""The key under which an unknown op keeps properties that are no dictionary, or an empty one."""


class UnknownOp(Op):
    """Their base class. They are kept as written, and passes assume the worst of them."""

    is_registered = False


_unknown_classes: dict[str, type[Op]] = {}


def op_class(name: str) -> type[Op]:
    """The class of the op with this name, made up if no dialect declares it."""
    found = registry.find_op(name) or _unknown_classes.get(name)
    if found is None:
        members = {"name": name, "dialect": name.partition(".")[0]}
        found = _unknown_classes[name] = type("UnknownOp", (UnknownOp,), members)
    return found
