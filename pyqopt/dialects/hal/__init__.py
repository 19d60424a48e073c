"""The part of IREE's hal dialect that wraps a kernel. Its other ops pass in generic form."""

from pyqopt.dialects.hal.executable import (
    DEVICE,
    Executable,
    ExecutableCondition,
    ExecutableEnd,
    ExecutableExport,
    ExecutableVariant,
    ExecutableVariantEnd,
    Return,
    target_configuration,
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
    "Executable",
    "ExecutableCondition",
    "ExecutableEnd",
    "ExecutableExport",
    "ExecutableVariant",
    "ExecutableVariantEnd",
    "InterfaceBindingSubspan",
    "InterfaceConstantLoad",
    "InterfaceWorkgroupCount",
    "InterfaceWorkgroupID",
    "InterfaceWorkgroupSize",
    "Return",
    "target_configuration",
]
