"""The index dialect in other versions."""

from pyqopt.ir.dialect import dialects
from pyqopt.versions.changes import lacking_in_iree

lacking_in_iree(*dialects["index"].all_ops())
