"""The grammar is the definition of the syntax, and its cached tables cannot do harm."""

import random
import shutil
import subprocess
import sys
from collections import Counter
from itertools import accumulate
from pathlib import Path

import pytest
from lark import Lark, UnexpectedInput
from support import fuzzing, mutations
from support.commands import ROOT
from support.seeds import seeds

import pyqopt
from pyqopt.ir import Diagnostic
from pyqopt.syntax import Source, declared_format, reader, tables
from pyqopt.syntax.lexer import TABLES, tokenize

TESTS = ROOT / "test"


def driver_accepts(text, monkeypatch):
    """Our lexer and driver without the builders, which refuse more than any grammar can."""

    def ignore(*_):
        return [None]

    def custom_form(p, *_):
        raise p.error("only generic form is the grammar's")

    builders = dict.fromkeys(reader._BUILDERS, ignore) | {"custom_form": custom_form}
    for name, builder in builders.items():
        monkeypatch.setitem(reader._BUILDERS, name, builder)
    recognizer = reader.Reader(Source(text), allow_unregistered=True)
    try:
        recognizer.read("file")
    except Diagnostic:
        return False
    return not recognizer.token


def lark_accepts(lark, text):
    try:
        return not any(lark.parse(text).find_data("custom_form"))
    except UnexpectedInput:
        return False


def deepest_body(text):
    bodies = [token.replace("->", "") for token in tokenize(text) if token[:1] in ("#", "!")]
    depths = (accumulate((each == "<") - (each == ">") for each in body) for body in bodies)
    return max(map(max, depths), default=0)


def test_stock_lark_and_the_driver_accept_the_same_texts(monkeypatch):
    lark = Lark(tables.grammar_text(), parser="lalr", start="file")
    cases = fuzzing.load_cases(TESTS / "syntax", TESTS / "dialects")
    lines = [line for case in cases for line in case.split("\n") if line.startswith('"test.op"')]
    texts = [text for text in filter(None, map(fuzzing.generic_form, cases)) if len(text) < 3000]
    texts += lines
    verdicts = Counter()
    for seed in range(40 * len(seeds(12))):
        rng = random.Random(seed)
        text = rng.choice(texts)
        text = mutations.mutate(text, rng) if seed % 5 else text
        # For stock Lark, the brackets in a dialect's body can nest only so deep.
        if deepest_body(text) > 4:
            continue
        verdict = driver_accepts(text, monkeypatch)
        assert verdict == lark_accepts(lark, text), text
        verdicts[verdict] += 1
    assert min(verdicts[True], verdicts[False]) > 50


def test_changing_the_grammar_changes_the_tool(tmp_path):
    package = Path(pyqopt.__file__).parent
    shutil.copytree(package, tmp_path / "pyqopt", ignore=shutil.ignore_patterns("grammar"))
    (tmp_path / "grammar").mkdir()
    changed = tables.grammar_text()
    for old, new in [
        ('"unit" ->', '"nothing" ->'),
        ('"tuple" "<"', '"several" "<"'),
        ('COMMENT_MARK: "//"', 'COMMENT_MARK: ";"'),
        ('VALUE_ID: "%"', 'VALUE_ID: "&"'),
    ]:
        changed = changed.replace(old, new)
    (tmp_path / "grammar" / "mlir.lark").write_text(changed)

    def run(text):
        return subprocess.run(
            [sys.executable, "-m", "pyqopt"],
            input=text,
            cwd=tmp_path,
            capture_output=True,
            text=True,
            check=False,
        )

    output = run(
        """&x = "test.op"() {a = [nothing]} : () -> several<i8> ; a comment
        builtin.unrealized_conversion_cast &x : several<i8> to several<> ; another"""
    ).stdout
    assert "{a = [unit]}" in output
    assert "%0 : tuple<i8> to tuple<>" in output
    assert "error: expected attribute value" in run('"test.op"() {a = [unit]} : () -> ()').stderr
    assert "error: unexpected character" in run("// no comment").stderr


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """The two places for the tables, both empty, and a list that grows with each compilation."""
    paths, compilations = [tmp_path / "install" / "tables", tmp_path / "user" / "tables"], []
    monkeypatch.setattr(tables, "_cache_paths", lambda name: list(map(str, paths)))
    monkeypatch.setattr(
        "pyqopt.syntax.table_compiler.compile_tables",
        lambda grammar: compilations.append(grammar) or TABLES,
    )
    return *paths, compilations


def test_tables_are_compiled_once_for_each_grammar(cache, monkeypatch):
    assert tables.load_tables() == tables.load_tables() == TABLES
    monkeypatch.setattr(tables, "grammar_text", lambda: "another")
    tables.load_tables()
    assert cache[2][1:] == ["another"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: random.Random(0).randbytes(len(data)),
        lambda data: b"floaT_type".join(data.rsplit(b"float_type", 1)),
    ],
)
def test_a_damaged_cache_is_replaced(cache, damage):
    installed, _, compilations = cache
    tables.load_tables()
    installed.write_bytes(damage(installed.read_bytes()))
    assert tables.load_tables() == tables.load_tables() == TABLES
    assert len(compilations) == 2


@pytest.mark.parametrize(("blocked", "expected"), [(1, 1), (2, 2)])
def test_places_that_cannot_be_written(cache, blocked, expected):
    # A file in place of the folder stops the superuser too, which permissions would not.
    for path in cache[:blocked]:
        path.parent.write_text("")
    assert tables.load_tables() == tables.load_tables() == TABLES
    assert len(cache[2]) == expected


def test_every_declared_syntax_compiles():
    declared = [op for op in pyqopt.ir.registry.all_ops().values() if op.syntax is not None]
    assert len(declared) > 100
    for op_class in declared:
        assert declared_format(op_class).elements
