"""Tells type checkers that the fields of an op class are its constructor's arguments.

mypyc cannot compile a class with this decorator, so `Op` inherits it from a base that exists
only for ordinary type checking.
"""

from typing import TYPE_CHECKING, dataclass_transform

from pyqopt.ir.fields import field, inferred

MYPYC = False

if TYPE_CHECKING and not MYPYC:

    @dataclass_transform(eq_default=False, field_specifiers=(field, inferred))
    class Declared:
        __slots__ = ()

else:
    from builtins import object as Declared

__all__ = ["Declared"]
