"""Finding and reading the IR dumps in build logs."""

import re
import subprocess
from subprocess import PIPE, STDOUT

import pytest
from support import reference
from support.commands import KERNEL, environment, pyqopt

from pyqopt.cli.logs import Log
from pyqopt.syntax import Source

FUNCTION = """func.func @f(%i: index) -> index {
  // A comment with a brace: }
  %0 = affine.apply affine_map<(d0) -> (d0 + 1)>(%i) {text = "({["}

  return %0 : index
}
"""
GENERIC = """"func.func"() <{function_type = () -> (), sym_name = "g"}> ({
  "func.return"() : () -> ()
})
: () -> ()
"""
MODULE = """#map = affine_map<(d0) -> (d0 + 2)>
module {
  func.func @m(%i: index) -> index {
    %0 = affine.apply #map(%i) loc(#loc1)
    return %0 : index
  }
} loc(#loc)
#loc = loc("model.py":1:1)
#loc1 = loc("model.py":2:1)

{-#
  external_resources: {
    tool: { note: "kept" }
  }
#-}
"""
HEADER = "// -----// IR Dump After CSE (cse) //----- //\n"
LOG = f"""[1/3] Generating kernel.o
k.mlir:1:1: error: 'func.func' op is too large
func.func @quoted(%a: i32) {{
^
k.mlir:1:1: note: see current operation:
{GENERIC}offset is 9600 (of {{100000
{FUNCTION}{HEADER}{MODULE}
{HEADER}{FUNCTION}
{MODULE}ninja: build stopped: subcommand failed.
"""


def dumps(text):
    """The first line, the words and the flaw of each dump."""
    found = Log(Source(text, "log")).dumps
    return [(dump.source.first_line, dump.source.text.split(), dump.flaw) for dump in found]


def read(text, *words):
    return pyqopt("--from-log", *words, input=text)


def test_each_dump_is_found_on_its_line():
    expected = [(6, GENERIC), (11, FUNCTION), (18, MODULE), (35, FUNCTION), (42, MODULE)]
    assert dumps(LOG) == [(line, text.split(), "") for line, text in expected]


@pytest.mark.parametrize(
    "prefix",
    [
        "2025-03-01T12:00:{n:02}.{n}Z ",
        "[build] ",
        "#12 {n}.5 ",
        "1>  ",
        "[{n:5}s] ",
        "builder-1  | ",
        "> ",
        "E       ",
        "I0301 12:00:{n:02} tool.cc:7] ",
        "\x1b[0m\x1b[1;3{n}m",
    ],
)
def test_a_prefix_on_each_line_is_ignored(prefix):
    lines = [(prefix.format(n=n) + line).rstrip() for n, line in enumerate(LOG.split("\n"))]
    assert dumps("\n".join(lines)) == dumps(LOG)


@pytest.mark.parametrize(
    "header",
    [
        "// -----// IR Dump Before CSE (cse) ('func.func' operation: @f) //----- //",
        "// -----// IR Dump After (anonymous namespace)::P Failed (p) //----- //",
        "// -----// IR Dump After TilePass: iree-tile{sizes={1, 2}} //----- //",
        "// *** IR Dump After CSE ***",
        "*** IR Dump Before CSE ***",
    ],
)
def test_a_header_ends_a_dump_and_announces_any_op(header):
    other = "gpu.launch_like @k {\n}\n"
    found = dumps(f"{header}\n{FUNCTION[:-2]}{header}\n{other}")
    assert [(line, flaw) for line, _, flaw in found] == [(2, "this dump is cut short"), (8, "")]
    assert found[1][1] == other.split()


@pytest.mark.parametrize("prefix", ["", "[build] "])
def test_the_current_operation_may_start_on_the_line_of_the_note(prefix):
    text = f"k.mlir:1:1: note: see current operation: {GENERIC}done\n"
    assert dumps("".join(prefix + line for line in text.splitlines(True))) == dumps(GENERIC)


def test_functions_in_a_row_are_one_dump_until_a_name_recurs():
    assert [line for line, _, _ in dumps(FUNCTION + GENERIC + FUNCTION + FUNCTION)] == [1, 11, 17]


def test_a_build_step_inside_a_dump_is_ignored():
    assert dumps(FUNCTION.replace("\n\n", "\n[2/9] Building a (b.o\n")) == dumps(FUNCTION)


@pytest.mark.parametrize("noise", ["#allocs = six of them", '{"json": 1}', "-> done", ": done"])
@pytest.mark.parametrize("function", [FUNCTION, GENERIC])
def test_lines_that_look_a_little_like_ir_stay_outside(noise, function):
    assert [words for _, words, _ in dumps(f"{noise}\n{function}{noise}\n")] == [function.split()]


@pytest.mark.parametrize("text", ["k.py:1:2: error: x", "see current operation: x", HEADER.strip()])
def test_a_string_does_not_interrupt_a_dump(text):
    function = f'func.func @f(%c: i1) {{\n  cf.assert %c, "{text}"\n  return\n}}\n'
    assert dumps(function) == [(1, function.split(), "")]


def test_a_log_cut_anywhere_never_gives_half_a_function_without_a_word():
    text = HEADER + "#map = affine_map<(d0) -> (d0)>\n" + FUNCTION
    for end in range(len(HEADER), len(text) - 1):
        for _, words, flaw in dumps(text[:end]):
            assert flaw or "{" not in words, text[:end]
    assert dumps(HEADER)[0][2] == "this dump is cut short"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r\r\n"])
def test_diagnostics_have_the_logs_lines_and_columns(line_end):
    wrong = FUNCTION.replace("-> index {", "-> i32 {")
    lines = f"10%\r50%\rdone\n{wrong}{FUNCTION}".split("\n")
    done = read(line_end.join(f"[build] {line}" for line in lines))
    assert done.returncode == 0
    assert done.err.startswith("<stdin>:6:11: warning: ")
    assert "<stdin>:2:1: note: the dump that starts here is skipped" in done.err
    assert done.err.endswith("pyqopt: warning: skipped 1 of 2 dumps\n")
    assert done.out == pyqopt(input=FUNCTION).out


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("", "this log has no IR dump"),
        ("all went well\n// func.func @f() {\n", "this log has no IR dump"),
        (HEADER + FUNCTION[:-2], "cut short"),
        ('k:1:1: note: see current operation: %0 = "memref.alloc"() : () -> memref<i8>', "one op"),
        (FUNCTION.replace("return %0", "return %1"), "undeclared SSA value"),
        ("func.func private @f(memref<4xf32, #map>)", "undefined symbol alias id 'map'"),
    ],
)
def test_a_log_with_no_usable_dump_fails(text, why, tmp_path):
    done = read(text, "-o", tmp_path / "out")
    assert done.returncode == 1
    assert why in done.err
    assert "<stdin>:1:1: error: " in done.err
    assert not (tmp_path / "out").exists()


def test_an_alias_is_not_taken_from_another_dump():
    done = read(HEADER + MODULE + HEADER + MODULE.partition("\n")[2])
    assert "skipped 1 of 2" in done.err


def test_what_a_function_names_is_supplied():
    done = read("""noise
func.func @f() attributes {info = #translation} {
  %0 = memref.get_global @g : memref<4xf32> loc(#loc7)
  %1 = constant @k : () -> ()
  call @h(%0) : (memref<4xf32>) -> ()
  return
}""")
    assert done.err.startswith("<stdin>:2:35: warning: the dump does not define '#translation'")
    assert 'memref.global "private" @g : memref<4xf32>' in done.out
    assert "func.func private @h(memref<4xf32>)" in done.out
    assert "func.func private @k()" in done.out
    assert pyqopt(input=done.out).returncode == 0


def test_the_executables_of_a_program_are_read_without_its_host_code():
    done = read(f"""{HEADER}#target = #hal.executable.target<"a", "b">
module {{
  host.global private @device = 1
  hal.executable private @e {{
    hal.executable.variant public @v target(#target) {{
      builtin.module {{
{FUNCTION}      }}
    }}
  }}
  host.func @main() {{
  }}
}}
""")
    assert done.returncode == 0
    assert done.err.startswith("<stdin>:4:3: warning: ")
    assert "only executables are read" in done.err
    assert "func.func @f(" in done.out


@pytest.mark.parametrize(
    "text", [LOG, f"{FUNCTION}{HEADER}{FUNCTION}", f"{HEADER}{MODULE}{HEADER}{MODULE}", "\x1b[1m"]
)
def test_the_error_for_a_log_names_the_flag(text):
    done = pyqopt(input=text)
    assert done.returncode == 1
    assert "--from-log" in done.err


@pytest.mark.parametrize(
    "flags",
    [
        "",
        "--mlir-print-debuginfo",
        "--mlir-print-op-generic --mlir-print-ir-before-all",
        "--mlir-print-ir-module-scope --mlir-disable-threading --mlir-print-debuginfo",
    ],
)
@pytest.mark.parametrize(
    "tool", ["pyqopt", pytest.param(reference.OPT, marks=reference.needs(reference.OPT))]
)
def test_every_dump_of_a_tool_is_read(tool, flags):
    words = [KERNEL, "--pass-pipeline=builtin.module(func.func(cse),canonicalize)", *flags.split()]
    words += ["--mlir-print-ir-after-all", "--allow-unregistered-dialect"]
    run = subprocess.run([tool, *words], stdout=PIPE, stderr=STDOUT, check=True, env=environment())
    done = read(run.stdout)
    assert (done.returncode, done.err) == (0, "")
    # The tool's own output follows the last dump.
    assert len(re.findall("^module", done.out, re.MULTILINE)) == run.stdout.count(b"IR Dump") + 1
