"""The effects of cf ops."""

from collections.abc import Iterable

from pyqopt.analysis.effects import Effect, Write, effects
from pyqopt.dialects import cf


@effects.of(cf.Assert)
def assert_effects(op: cf.Assert) -> Iterable[Effect]:
    """It may stop the program, so it must stay, but it touches no buffer."""
    return [Write(resource="program")]
