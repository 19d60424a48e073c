"""The snitch_dma dialect: the registers of Snitch's DMA engine."""

from pyqopt.ir import I32, Op, Result, inferred


class Stat(Op, name="snitch_dma.stat"):
    """The number of the latest transfer that has finished."""

    completed_id: Result = inferred(I32)
    syntax = "attr-dict"
