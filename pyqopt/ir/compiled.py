"""What the modules that mypyc compiles (see setup.py) need only for type checking."""

from typing import TYPE_CHECKING

from pyqopt.ir.interned import Type

if TYPE_CHECKING:
    from mypy_extensions import mypyc_attr
    from typing_extensions import TypeVar

    T = TypeVar("T", bound=Type, default=Type, covariant=True)
else:
    from typing import TypeVar

    T = TypeVar("T")

    def mypyc_attr(**settings):
        return lambda decorated: decorated


__all__ = ["T", "mypyc_attr"]
