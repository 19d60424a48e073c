"""Runs the .mlir files under test/, and upstream's acceptance tests if ../shared has them.

    lit test                            with the `filecheck` package
    lit test -D filecheck=FileCheck-22  with another FileCheck
"""

import os
import sys

import lit.formats

root = os.path.dirname(os.path.abspath(__file__))
acceptance = os.path.join(os.path.dirname(root), "shared", "acceptance")


class WithAcceptance(lit.formats.ShTest):
    """Also finds the acceptance tests, which are run in place, when test/ is listed."""

    def getTestsInDirectory(self, suite, path, lit_config, local_config):
        yield from super().getTestsInDirectory(suite, path, lit_config, local_config)
        if tuple(path) == ("test",) and os.path.isdir(acceptance):
            upstream = lit.Test.TestSuite("acceptance", acceptance, suite.exec_root, local_config)
            yield from super().getTestsInDirectory(upstream, (), lit_config, local_config)


config.name = "pyqopt"
config.test_format = WithAcceptance()
config.suffixes = [".mlir"]
config.excludes = ["Inputs", "unit", "support"]
config.test_source_root = root
config.test_exec_root = os.path.join(root, "build", "lit")
config.environment["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])

_COMMAND = r"(?<![\w./-])({})(?![\w./-])"
config.substitutions += [
    (_COMMAND.format("mlir-opt|iree-opt|quidditch-opt"), "pyqopt"),
    (_COMMAND.format("FileCheck"), lit_config.params.get("filecheck", "filecheck")),
    ("%python", sys.executable),
]
