"""Parsing and printing pipelines."""

import pytest

from pyqopt.rewrite.passes import PipelineError
from pyqopt.rewrite.pipeline import parse_pipeline


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("builtin.module()", None),
        ("any(cse,func.func(canonicalize{top-down=false},cse))", None),
        (" any ( cse ,\n canonicalize { } ) ", "any(cse,canonicalize)"),
        ("any(canonicalize{max-iterations=0x10})", "any(canonicalize{max-iterations=16})"),
        ("any(canonicalize{test-convergence})", "any(canonicalize{test-convergence=true})"),
        (
            "any(one-shot-bufferize{dialect-filter=arith,'scf' dialect-filter={tensor}})",
            "any(one-shot-bufferize{dialect-filter={arith,scf,tensor}})",
        ),
    ],
)
def test_printed_form_reads_back(text, printed):
    assert str(parse_pipeline(text)) == (printed or text)
    assert str(parse_pipeline(printed or text)) == (printed or text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "wrapped with the anchor"),
        ("cse", "wrapped with the anchor"),
        ("any(cse),any(cse)", "wrapped with the anchor"),
        ("any(cse", "missing closing"),
        ("any(cse))", "extra closing"),
        ("any(cse{}cse)", "expected ','"),
        ("any(canonicalise)", "did you mean 'canonicalize'"),
        ("any(canonicalize{topdown=1})", "did you mean 'top-down'"),
        ("any(canonicalize{top-down=maybe})", "must be true or false"),
        ("any(canonicalize{max-iterations=1.5})", "must be an integer"),
        ("any(canonicalize{region-simplify=some})", "must be one of disabled"),
    ],
)
def test_errors(text, message):
    with pytest.raises(PipelineError, match=message):
        parse_pipeline(text)
