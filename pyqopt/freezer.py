"""Writes the image that frozen.py imports from. Only a compiled build runs this (see setup.py)."""

import __future__

import ast
import marshal
from collections.abc import Collection
from pathlib import Path
from types import CodeType

from pyqopt.frozen import COMPILED, HEADER, IMAGE, Index

_TYPE_MODULES = ("__future__", "typing", "collections.abc")
"""Importing these has no effect, so an import that is left unused can go."""


def freeze(site: str, compiled: Collection[str] = ()) -> None:
    """Write the image of the package in this folder. mypyc has compiled the modules named."""
    image = bytearray(HEADER)

    def add_module(source: Path, children: Index) -> int:
        offset = len(image)
        # The name is relative, as mypyc's are, since the package will be moved.
        code = compile_without_types(source.read_bytes(), source.relative_to(site).as_posix())
        image.extend(marshal.dumps((children, code)))
        return offset

    def add_contents(folder: Path, package: str) -> Index:
        index: Index = {}
        for path in sorted(folder.iterdir()):
            name, init = f"{package}.{path.stem}", path / "__init__.py"
            if init.exists():
                index[name] = -add_module(init, add_contents(path, name))
            elif path.suffix == ".py" and path.stem != "__init__":
                index[name] = COMPILED if name in compiled else add_module(path, {})
        return index

    top = add_contents(Path(site, "pyqopt"), "pyqopt")
    image[:HEADER] = len(image).to_bytes(HEADER)
    image.extend(marshal.dumps(top))
    Path(site, IMAGE).write_bytes(image)


def compile_without_types(source: bytes, file: str) -> CodeType:
    """Leave out what only a type checker reads, which would take a twentieth of a small run."""
    tree: ast.Module = _EraseTypes().visit(ast.parse(source))
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    flags = 0
    for statement in list(tree.body):
        if isinstance(statement, ast.ImportFrom) and statement.module in _TYPE_MODULES:
            if statement.module == "__future__":
                flags = __future__.annotations.compiler_flag
                statement.names = []
            statement.names = [
                each for each in statement.names if (each.asname or each.name) in used
            ]
            if not statement.names:
                tree.body.remove(statement)
    code: CodeType = compile(tree, file, "exec", flags, dont_inherit=True, optimize=0)
    return code


class _EraseTypes(ast.NodeTransformer):
    """The annotations of classes stay, since they declare the fields of ops and passes."""

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        # `functools.singledispatch` reads the annotations of what is registered with it.
        if any(ast.unparse(each).endswith(".register") for each in node.decorator_list):
            return node
        node.returns = None
        return self.generic_visit(node)

    def visit_arg(self, node: ast.arg) -> ast.AST:
        node.annotation = None
        return node

    def visit_If(self, node: ast.If) -> ast.AST | list[ast.stmt]:
        self.generic_visit(node)
        if isinstance(node.test, ast.Name) and node.test.id == "TYPE_CHECKING":
            return node.orelse or ast.copy_location(ast.Pass(), node)
        return node
