"""The test format for lit.cfg.py. It is a module because lit's workers must import it."""

import os

import lit.formats
import lit.Test


class WithAcceptance(lit.formats.ShTest):
    """When test/ is listed, also finds the tests in another folder, and runs them in place."""

    def __init__(self, folder):
        super().__init__()
        self.folder = folder

    def getTestsInDirectory(self, suite, path, lit_config, config):
        yield from super().getTestsInDirectory(suite, path, lit_config, config)
        if tuple(path) == ("test",) and os.path.isdir(self.folder):
            scratch = os.path.join(suite.exec_root, "acceptance")
            upstream = lit.Test.TestSuite("acceptance", self.folder, scratch, config)
            # lit clears this for the suites that it finds itself, and insists on it at the end.
            upstream.test_times = None
            yield from super().getTestsInDirectory(upstream, (), lit_config, config)
