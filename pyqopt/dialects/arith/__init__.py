"""The arith dialect."""

from typing import TYPE_CHECKING

from pyqopt.dialects.arith.constant import Constant
from pyqopt.dialects.arith.flags import FASTMATH, NO_FLAGS, OVERFLOW
from pyqopt.dialects.arith.floats import (
    AddF,
    DivF,
    FloatBinary,
    FloatUnary,
    MaximumF,
    MaxNumF,
    MinimumF,
    MinNumF,
    MulF,
    NegF,
    RemF,
    SubF,
)
from pyqopt.dialects.arith.sums import AddI, IntegerBinary, MulI, SubI, WrappingBinary
from pyqopt.ir.dialect import dialects
from pyqopt.ir.late_modules import LateModules

_LATE = LateModules(
    __name__,
    casts="Bitcast Cast ExtF ExtSI ExtUI FloatCast FloatToInteger FPToSI FPToUI IndexCast "
    "IndexCastUI IndexConversion IntegerCast IntegerToFloat ScalingCast ScalingExtF "
    "ScalingTruncF SIToFP TruncF TruncI UIToFP",
    choices="CmpF CmpI Select",
    integers="AddUIExtended AndI CeilDivSI CeilDivUI DivSI DivUI ExactBinary FloorDivSI "
    "MaxSI MaxUI MinSI MinUI MulExtended MulSIExtended MulUIExtended OrI RemSI "
    "RemUI ShLI ShRSI ShRUI XOrI",
)
dialects["arith"].declare_on_demand = _LATE.declare

if TYPE_CHECKING:
    from pyqopt.dialects.arith.casts import (
        Bitcast,
        Cast,
        ExtF,
        ExtSI,
        ExtUI,
        FloatCast,
        FloatToInteger,
        FPToSI,
        FPToUI,
        IndexCast,
        IndexCastUI,
        IndexConversion,
        IntegerCast,
        IntegerToFloat,
        ScalingCast,
        ScalingExtF,
        ScalingTruncF,
        SIToFP,
        TruncF,
        TruncI,
        UIToFP,
    )
    from pyqopt.dialects.arith.choices import CmpF, CmpI, Select
    from pyqopt.dialects.arith.integers import (
        AddUIExtended,
        AndI,
        CeilDivSI,
        CeilDivUI,
        DivSI,
        DivUI,
        ExactBinary,
        FloorDivSI,
        MaxSI,
        MaxUI,
        MinSI,
        MinUI,
        MulExtended,
        MulSIExtended,
        MulUIExtended,
        OrI,
        RemSI,
        RemUI,
        ShLI,
        ShRSI,
        ShRUI,
        XOrI,
    )
else:
    __getattr__ = _LATE.member

__all__ = [
    "AddF",
    "AddI",
    "AddUIExtended",
    "AndI",
    "Bitcast",
    "Cast",
    "CeilDivSI",
    "CeilDivUI",
    "CmpF",
    "CmpI",
    "Constant",
    "DivF",
    "DivSI",
    "DivUI",
    "ExactBinary",
    "ExtF",
    "ExtSI",
    "ExtUI",
    "FASTMATH",
    "FPToSI",
    "FPToUI",
    "FloatBinary",
    "FloatCast",
    "FloatToInteger",
    "FloatUnary",
    "FloorDivSI",
    "IndexCast",
    "IndexCastUI",
    "IndexConversion",
    "IntegerBinary",
    "IntegerCast",
    "IntegerToFloat",
    "MaxNumF",
    "MaxSI",
    "MaxUI",
    "MaximumF",
    "MinNumF",
    "MinSI",
    "MinUI",
    "MinimumF",
    "MulExtended",
    "MulF",
    "MulI",
    "MulSIExtended",
    "MulUIExtended",
    "NO_FLAGS",
    "NegF",
    "OVERFLOW",
    "OrI",
    "RemF",
    "RemSI",
    "RemUI",
    "SIToFP",
    "ScalingCast",
    "ScalingExtF",
    "ScalingTruncF",
    "Select",
    "ShLI",
    "ShRSI",
    "ShRUI",
    "SubF",
    "SubI",
    "TruncF",
    "TruncI",
    "UIToFP",
    "WrappingBinary",
    "XOrI",
]
