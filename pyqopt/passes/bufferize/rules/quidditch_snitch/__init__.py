"""Microkernels and pipelines on tensors."""

from pyqopt.passes.bufferize.rules.quidditch_snitch import microkernels, pipelines

__all__ = ["microkernels", "pipelines"]
