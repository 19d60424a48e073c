"""Microkernels and pipelines on tensors."""

from pyqopt.semantics.quidditch_snitch.bufferize import microkernels, pipelines

__all__ = ["microkernels", "pipelines"]
