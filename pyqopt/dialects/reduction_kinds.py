"""The ways to combine two values that atomic updates and parallel reductions can name."""

from pyqopt.syntax.codecs import IntEnum

REDUCTION_KIND = IntEnum(
    "addf addi andi assign maximumf maxnumf maxs maxu minimumf minnumf mins minu mulf muli ori "
    "xori".split()
)
