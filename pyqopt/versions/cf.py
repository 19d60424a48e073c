"""The cf dialect in other versions."""

from pyqopt.versions.changes import dense_arrays_since_16, hints_after_19

dense_arrays_since_16("cf.switch")
hints_after_19(["cf.cond_br"], "branch_weights")
