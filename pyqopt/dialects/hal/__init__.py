"""The part of IREE's hal dialect that wraps a kernel. Its other ops pass in generic form."""

from pyqopt.dialects.hal.attributes import (
    TARGET_KEY,
    ExecutableTarget,
    PipelineLayout,
    target_configuration,
    target_of,
)
from pyqopt.dialects.hal.executable import (
    DEVICE,
    Executable,
    ExecutableCondition,
    ExecutableEnd,
    ExecutableExport,
    ExecutableVariant,
    ExecutableVariantEnd,
    Return,
)
from pyqopt.dialects.hal.interface import (
    InterfaceBindingSubspan,
    InterfaceConstantLoad,
    InterfaceWorkgroupCount,
    InterfaceWorkgroupID,
    InterfaceWorkgroupSize,
)

__all__ = [
    "DEVICE",
    "TARGET_KEY",
    "Executable",
    "ExecutableCondition",
    "ExecutableEnd",
    "ExecutableExport",
    "ExecutableTarget",
    "ExecutableVariant",
    "ExecutableVariantEnd",
    "InterfaceBindingSubspan",
    "InterfaceConstantLoad",
    "InterfaceWorkgroupCount",
    "InterfaceWorkgroupID",
    "InterfaceWorkgroupSize",
    "PipelineLayout",
    "Return",
    "target_configuration",
    "target_of",
]
