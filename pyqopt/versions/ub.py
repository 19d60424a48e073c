"""The ub dialect in other versions."""

from pyqopt.versions.changes import lacking_in_19

lacking_in_19("ub.unreachable")
