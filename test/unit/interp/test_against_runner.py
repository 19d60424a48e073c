"""On random programs, the interpreter computes what mlir-runner does."""

import numpy as np
import pytest
from support import reference
from support.programs import generate
from support.seeds import seeds

from pyqopt.interp import run_function


@reference.needs(reference.OPT, reference.RUNNER)
@pytest.mark.parametrize("seed", seeds(8))
def test_random_program(seed):
    text = generate(seed, "tensor" if seed % 4 == 3 else "mixed")
    arguments = reference.arguments(text, seed)
    run = run_function(text, arguments, "main")
    expected = reference.run_reference(text, "main", arguments)
    for ours, theirs in zip([*run.results, *run.buffers.values()], expected, strict=True):
        if ours.dtype.kind == "f":
            # The C library's last digit is not ours.
            tolerance = 1e-5 if "math." in text else 0
            np.testing.assert_allclose(ours, theirs, rtol=tolerance, atol=tolerance, strict=True)
        else:
            np.testing.assert_array_equal(ours, theirs, strict=True)
