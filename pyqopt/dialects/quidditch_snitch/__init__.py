"""The quidditch_snitch dialect: microkernels, the L1 scratchpad and the cores of a cluster."""

from pyqopt.dialects.quidditch_snitch.attributes import (
    COMPILATION_FAILED,
    DMA_SPECIALIZATION,
    L1,
    LoweringConfig,
    compute_cores,
    lowering_config,
)
from pyqopt.dialects.quidditch_snitch.ops import (
    Barrier,
    CallMicrokernel,
    ComputeCoreIndex,
    L1MemoryView,
    MemRefMicrokernel,
    Microkernel,
    MicrokernelFence,
    MicrokernelYield,
    SyncTensor,
    TensorMicrokernel,
)
from pyqopt.dialects.quidditch_snitch.pipeline import Pipeline, PipelineYield

__all__ = [
    "COMPILATION_FAILED",
    "DMA_SPECIALIZATION",
    "L1",
    "Barrier",
    "CallMicrokernel",
    "ComputeCoreIndex",
    "L1MemoryView",
    "LoweringConfig",
    "MemRefMicrokernel",
    "Microkernel",
    "MicrokernelFence",
    "MicrokernelYield",
    "Pipeline",
    "PipelineYield",
    "SyncTensor",
    "TensorMicrokernel",
    "compute_cores",
    "lowering_config",
]
