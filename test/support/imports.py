"""Finds the imports of a package in its source, however they are written."""

import ast
import re
from typing import NamedTuple

IMPORTERS = {"import_module", "load_module", "__import__", "load_semantics"}
TABLES = {"Interface", "PatternSet"}
UNKNOWN = "?"
MODULE_PATH = re.compile(r"\w+(\.\w+)+\.?")


class Import(NamedTuple):
    module: str
    target: str
    """A module, or UNKNOWN if the name is computed."""
    kind: str
    """One of "top", "function", "typing" (under TYPE_CHECKING) or "string"."""

    def __str__(self):
        return f"{self.module} imports {self.target} ({self.kind})"


def read_sources(folder):
    """The text of each module, by name. A package is named `NAME.__init__`."""
    return {
        ".".join(path.relative_to(folder.parent).with_suffix("").parts): path.read_text()
        for path in sorted(folder.rglob("*.py"))
    }


def module_name(file):
    return file.removesuffix(".__init__")


def called_name(call):
    function = call.func.value if isinstance(call.func, ast.Subscript) else call.func
    return getattr(function, "id", None) or getattr(function, "attr", None)


def imports_of(sources):
    """The imports among the modules of `sources`."""
    modules = set(map(module_name, sources))
    found = []
    for file, text in sources.items():
        tree = ast.parse(text)
        aliases = {
            n.asname: n.name for n in ast.walk(tree) if isinstance(n, ast.alias) and n.asname
        }
        for name, kind in _named(tree, file.split("."), aliases, "top"):
            while "." in name and name not in modules:
                name = name.rpartition(".")[0]
            if (name in modules or name == UNKNOWN) and name != module_name(file):
                found.append(Import(module_name(file), name, kind))
    return list(dict.fromkeys(found))


def _named(node, file, aliases, kind):
    match node:
        case ast.Import(names):
            yield from ((alias.name, kind) for alias in names)
        case ast.ImportFrom(module, names, level):
            base = [*(file[:-level] if level else ()), *([module] if module else ())]
            yield from ((".".join([*base, alias.name]), kind) for alias in names)
        case ast.If(ast.Name("TYPE_CHECKING") | ast.Attribute(attr="TYPE_CHECKING"), body, others):
            for child in body:
                yield from _named(child, file, aliases, "typing")
            for child in others:
                yield from _named(child, file, aliases, kind)
            return
        case ast.FunctionDef() | ast.Lambda() if kind == "top":
            kind = "function"
        case ast.Call(args=args, keywords=keywords) if args or keywords:
            called = aliases.get(called_name(node), called_name(node))
            if called in IMPORTERS | TABLES:
                yield _imported(args[0] if args else keywords[0].value), "string"
        case ast.Constant(str(text)) if MODULE_PATH.fullmatch(text):
            yield text, "string"
    for child in ast.iter_child_nodes(node):
        yield from _named(child, file, aliases, kind)


def _imported(argument):
    """What an argument names; "" for the module itself, or one inside its own package."""
    match argument:
        case ast.Constant(str(text)) if not text.startswith("."):
            return text
        case ast.Name("__name__") | ast.JoinedStr([ast.FormattedValue(ast.Name("__name__")), *_]):
            return ""
    return UNKNOWN


def _edges(imports):
    edges = {}
    for each in imports:
        edges.setdefault(each.module, set()).add(each.target)
        # Importing a module runs its packages, unless the importer is inside and has run them.
        package = each.target
        while "." in package:
            package = package.rpartition(".")[0]
            if not f"{each.module}.".startswith(f"{package}."):
                edges[each.module].add(package)
    return edges


def reached(imports):
    """For each module, those that it imports, directly or not."""
    edges, reach = _edges(imports), {}
    for start in edges:
        seen, pending = set(), [start]
        while pending:
            new = edges.get(pending.pop(), set()) - seen
            seen |= new
            pending += new
        reach[start] = seen
    return reach


def cycles(imports):
    """The groups of modules that import each other, directly or not."""
    reach = reached(imports)
    groups = {
        tuple(sorted(other for other in reach[start] if start in reach.get(other, ())))
        for start in reach
    }
    return sorted(filter(None, groups))
