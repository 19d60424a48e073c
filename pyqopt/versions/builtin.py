"""The builtin dialect in other versions."""

from pyqopt.dialects.builtin import Module
from pyqopt.versions.changes import clauses_in_iree

clauses_in_iree(Module, "<>", "sym_visibility")
