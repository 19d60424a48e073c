"""How many random cases a property tries."""

import os


def seeds(quick):
    """`quick` seeds, or as many as PYQOPT_SEEDS says."""
    return range(int(os.environ.get("PYQOPT_SEEDS", quick)))


def batches(quick, size):
    """The same seeds in ranges of `size`, for cases that are too cheap to be a test each."""
    every = seeds(quick)
    return [every[start : start + size] for start in every[::size]]
