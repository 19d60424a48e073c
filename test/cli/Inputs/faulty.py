"""Passes that go wrong."""

import pyqopt


class Crash(pyqopt.Pass, name="crash"):
    """Raise a Python exception."""

    def run(self, root, rw):
        raise KeyError("oops")


class Behead(pyqopt.Pass, name="behead", anchor="func.func"):
    """Leave a function without its terminator."""

    def run(self, root, rw):
        rw.erase(root.body.block.terminator)
