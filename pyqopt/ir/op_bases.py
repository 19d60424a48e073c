"""The base class that op declarations extend, and that of reusable groups of fields."""

from typing import TYPE_CHECKING

from pyqopt.ir import core


class _WithSlots(type):
    """Gives every op class empty `__slots__`, so that assigning to a misspelt field fails."""

    def __new__(
        cls, title: str, bases: tuple[type, ...], members: dict[str, object], /, **keywords: object
    ) -> "_WithSlots":
        return super().__new__(cls, title, bases, {"__slots__": (), **members}, **keywords)


if TYPE_CHECKING:
    from pyqopt.ir.core import Op
else:
    # A class that mypyc compiles cannot have a metaclass, so this subclass adds it.
    class Op(core.Op, metaclass=_WithSlots):
        __doc__ = core.Op.__doc__


class FieldGroup(Op):
    """The fields that a direct subclass declares come after those of the ops that extend it.

    Declare them with `field(kw_only=True)`, which is how a type checker sees them.
    """

    starts_group = True


__all__ = ["FieldGroup", "Op"]
