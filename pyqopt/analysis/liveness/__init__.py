"""When each buffer of a function holds data that is still needed."""

from pyqopt.analysis.liveness.lifetimes import BufferLiveness, Lifetime
from pyqopt.analysis.liveness.timeline import Span

__all__ = ["BufferLiveness", "Lifetime", "Span"]
