"""Base classes for ops that start work which goes on after them, and for those that await it.

The buffers that such work uses are live until it is sure to have been awaited.
"""

from typing import ClassVar

from pyqopt.ir import Op, Use, Value
from pyqopt.syntax import TypeDef


class AsyncTokenType(TypeDef):
    """Stands for work that may be in flight, and gives no access to that work's buffers."""


class AsyncWait(Op):
    """Blocks until the work that its token operands stand for is done, and does nothing else."""


class AsyncJoin(Op):
    """Its one result is a token that stands for all its operands."""


class AsyncFence(Op):
    """Blocks until all work that names it as its `fence` is done, and does nothing else."""


class AsyncStart(Op):
    """Its effects may go on until its `fence` or, if it has none, until a wait on its token.

    With neither, or with several tokens, they may go on for ever.
    """

    fence: ClassVar[type[AsyncFence] | None] = None

    @property
    def completion_token(self) -> Value | None:
        tokens = [result for result in self.results if isinstance(result.type, AsyncTokenType)]
        return tokens[0] if len(tokens) == 1 else None


class AsyncLaunch(AsyncStart):
    """Starts code that has its buffer operands only until it is done, and gives no buffer back."""

    def flows(self) -> list[tuple[Use, Value]]:
        """Each operand with the argument that it becomes, if the code is a region of this op."""
        return [(Use(self, each.index), each) for r in self.regions for each in r.arguments]
