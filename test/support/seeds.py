"""How many random cases a property tries."""

import os


def seeds(quick):
    """`quick` seeds, or as many as PYQOPT_SEEDS says."""
    return range(int(os.environ.get("PYQOPT_SEEDS", quick)))
