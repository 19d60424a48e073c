"""Evaluates the snitch_dma dialect."""

from pyqopt.dialects import snitch_dma
from pyqopt.interp.cluster import cluster_of
from pyqopt.interp.machine import Frame, evaluate


@evaluate.of(snitch_dma.Stat)
def evaluate_stat(op: snitch_dma.Stat, frame: Frame) -> int:
    """Asking lets the transfers finish, so that a loop that polls comes to an end."""
    cluster = cluster_of(op, frame)
    cluster.wait_for(lambda job: job.noun == "transfer")
    return cluster.transfers_done
