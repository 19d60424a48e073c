"""What pyproject.toml cannot say.

The grammar, kept beside the package, is installed inside it with its tables. Where there is a C
compiler, mypyc compiles the hot modules from the same source into one library, and the bytecode of
the rest is put in one file; PYQOPT_PURE=1 turns both off.
"""

import os
import subprocess
import sys
from pathlib import Path

from setuptools import find_packages, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.build_py import build_py

HOT_MODULES = {
    "ir": "core asm_printer schema accessors verifier field_checks dominance traits interface "
    "token_location extents interning",
    "syntax": "lexer states reader scope parser build_ops build_types build_attributes formats "
    "format_language format_elements format_custom naming aliases printer",
    "dialects.linalg": "indexing",
    "dialects.memref": "layouts",
    "analysis": "constants effects equivalence",
    "rewrite": "rewriter greedy folding patterns regions conversion converter type_converter",
    "bufferize": "analysis alias_sets conflicts order",
    "semantics.shared": "scalar_constants",
}
HOT_NAMES = [
    f"pyqopt.{package}.{module}"
    for package, modules in HOT_MODULES.items()
    for module in modules.split()
]


class BuildWithTables(build_py):
    def run(self):
        super().run()
        if not self.editable_mode:
            # An earlier build's image would stand in for the new sources.
            Path(self.build_lib, "pyqopt", "frozen.marshal").unlink(missing_ok=True)
            # Loading the tables writes them beside the grammar.
            command = [sys.executable, "-B", "-c", "import pyqopt.syntax"]
            subprocess.run(command, cwd=self.build_lib, check=True)


class BuildOrStayPure(build_ext):
    """The compiled modules work only all together, and the package works without any."""

    def run(self):
        try:
            super().run()
        except Exception as error:
            print(f"pyqopt: installing as pure Python, since C does not compile: {error}")
            for output in self.get_outputs():
                Path(output).unlink(missing_ok=True)
        else:
            script = f"from pyqopt.freezer import freeze; freeze('.', {HOT_NAMES})"
            # This leaves out the columns of the source; a traceback still has its lines.
            command = [sys.executable, "-B", "-X", "no_debug_ranges", "-c", script]
            subprocess.run(command, cwd=self.build_lib, check=True)


def extensions():
    # An editable install would go on using compiled modules after their source has changed.
    builds_code = {"bdist_wheel", "build", "build_ext", "install"} & set(sys.argv)
    if not builds_code or os.environ.get("PYQOPT_PURE"):
        return []
    from mypyc.build import mypycify

    paths = [f"{name.replace('.', '/')}.py" for name in HOT_NAMES]
    flags = ["--config-file=", "--follow-imports=silent", "--always-true=MYPYC"]
    try:
        # The code mostly calls CPython's runtime, so a higher level would only slow the install.
        library, *shims = mypycify(
            [*flags, *paths], opt_level="1", debug_level="0", group_name="pyqopt.hot"
        )
    except SystemExit:
        print("pyqopt: installing as pure Python, since mypyc refuses the source on this Python")
        return []
    library.sources.append(joined(shims))
    return [library]


def joined(shims):
    """One C file with the entry point of each module, which mypyc would make a library of its own.

    An entry point is named after the last part of its module's name, so those must differ.
    """
    file = Path("build", "shims.c")
    file.write_text(
        "".join(
            # Each shim also defines this function.
            f"#define PyInit___init__ unused_{number}\n"
            f"{Path(shim.sources[0]).read_text()}\n#undef PyInit___init__\n"
            for number, shim in enumerate(shims)
        )
    )
    return str(file)


setup(
    packages=[*find_packages(include=["pyqopt*"]), "pyqopt.grammar"],
    package_dir={"pyqopt.grammar": "grammar"},
    package_data={"pyqopt": ["py.typed"], "pyqopt.grammar": ["*.lark"]},
    ext_modules=extensions(),
    cmdclass={"build_py": BuildWithTables, "build_ext": BuildOrStayPure},
)
