"""An assumption holds only where it is made."""

from pyqopt.analysis.preconditions import never_proved, precondition
from pyqopt.dialects import util

precondition.of(util.AssumeInt)(never_proved)
