"""The func dialect: functions, calls and returns."""

from pyqopt import ir
from pyqopt.dialects.functions import (
    DirectCall,
    FunctionAddress,
    FunctionLike,
    FunctionReturn,
    IndirectCall,
)
from pyqopt.ir import Attr, field
from pyqopt.syntax.codecs import FLAG


class Func(FunctionLike, name="func.func"):
    """A function, or with an empty body a declaration."""

    no_inline: Attr[bool] = field(FLAG, default=False)
    default_dialect = "func"


class Return(FunctionReturn, name="func.return", traits=[ir.HasParent("func.func")]):
    """Leaves a function."""


class Call(DirectCall, name="func.call"):
    """Calls a function of the nearest symbol table."""

    no_inline: Attr[bool] = field(FLAG, default=False)
    function_class = Func


class CallIndirect(IndirectCall, name="func.call_indirect"):
    """Calls a function value."""


class Constant(FunctionAddress, name="func.constant"):
    """A function as a value."""

    result_name = "f"
    function_class = Func
