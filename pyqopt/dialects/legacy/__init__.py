"""How other versions of MLIR spell the ops, one module for each dialect. See docs/versions.md.

Nothing here is imported until text fails as MLIR 22, or another version is to be printed.
"""

from pyqopt.dialects.legacy.reading import (
    current_body,
    is_op_name,
    parser_for,
    reparse,
    upgrade,
    upgrade_file,
)
from pyqopt.dialects.legacy.writing import downgraded

__all__ = [
    "current_body",
    "downgraded",
    "is_op_name",
    "parser_for",
    "reparse",
    "upgrade",
    "upgrade_file",
]
