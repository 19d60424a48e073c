"""Reads a `syntax` string into a tree. The language is that of MLIR's `assemblyFormat`."""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence
from typing import Protocol, cast

from pyqopt.ir.diagnostics import DeclarationError, did_you_mean

_WORDS = re.compile(r"`[^`]*`|\$?[\w-]+|\S")


class Node:
    """A literal, variable, group or directive.

    A group has two `parts`: what is there with its anchor, and what without. A directive has one
    for each argument or clause. `custom<Name>` is the directive "custom", with that `helper`.
    """

    def __init__(
        self, kind: str, text: str, parts: tuple[tuple[Node, ...], ...] = (), helper: str = ""
    ) -> None:
        self.kind = kind
        self.text = text
        self.parts = parts
        self.helper = helper
        self.is_anchor = False

    def is_directive(self, name: str) -> bool:
        return self.kind == "directive" and self.text == name


class Directive(Protocol):
    """What `custom<Name>(...)` names: an object in the module that has the `syntax` line, or a
    class or an instance of it in the `directives` beside that line.

    `parse(p, *refs)` is given the `ref(...)` arguments and literals, and returns a value for the
    other argument, or a tuple if there are several. `print(out, *values)` is given them all.
    `is_next(p)` is needed only at the head of an optional group. With `is_optional = True`, no
    space is printed before an empty text.
    """

    def parse(self, *arguments: object) -> object: ...
    def print(self, *arguments: object) -> str: ...
    def is_next(self, p: object) -> bool: ...


class SyntaxString:
    """The tree of one class's syntax, with the spacing state and the errors of compiling it."""

    def __init__(self, owner: type, name: str, text: str) -> None:
        self._owner = owner
        self._name = name
        self._words: list[str] = _WORDS.findall(text)[::-1]
        self._wants_space, self._after_mark = True, False
        self.nodes = self._sequence()
        if self._words:
            raise self.error(f"unexpected '{self._words[-1]}'")

    def error(self, message: str) -> DeclarationError:
        return DeclarationError(f"in the syntax of '{self._name}': {message}")

    def unknown_directive(self, node: Node, known: Sequence[str]) -> DeclarationError:
        hint = did_you_mean(node.text, known) or f"; the directives are {', '.join(known)}"
        return self.error(f"unknown directive '{node.text}'{hint}")

    def arguments(self, node: Node, least: int = 1, most: int = 1) -> list[Node]:
        if not least <= len(node.parts) <= most or any(len(part) != 1 for part in node.parts):
            raise self.error(f"'{node.text}' has the wrong number of arguments")
        return [part[0] for part in node.parts]

    def helper(self, node: Node) -> Directive:
        for each in getattr(self._owner, "directives", ()):
            if getattr(each, "__name__", type(each).__name__) == node.helper:
                return cast(Directive, each)
        for base in self._owner.__mro__:
            found = getattr(sys.modules.get(base.__module__), node.helper, None)
            if hasattr(found, "parse") and hasattr(found, "print"):
                return cast(Directive, found)
        raise self.error(
            f"custom<{node.helper}> needs an object of that name, with `parse` and `print`, "
            f"in {self._owner.__module__} or in the class's `directives`"
        )

    # Spacing. Ask for each element in the order in which they are printed.

    def space_before_literal(self, text: str) -> str:
        if not text.strip():
            self._wants_space, self._after_mark = False, not text
            return text
        tight = ">)}]," if self._after_mark else "<>(){}[],"
        space = " " if self._wants_space and (len(text) > 1 or text not in tight) else ""
        self._wants_space = len(text) > 1 or text not in "<({["
        self._after_mark = not text[0].isalpha() and text[0] != "_"
        return space

    def space_before_value(self) -> str:
        space = " " if self._wants_space or not self._after_mark else ""
        self._wants_space, self._after_mark = True, False
        return space

    def pass_newline(self) -> None:
        self._wants_space, self._after_mark = False, True

    def pass_dictionary(self) -> None:
        """`attr-dict` prints its own space."""
        self._after_mark = False

    def start_clause(self) -> None:
        """Any clause of an `oilist` may be the first that is printed."""
        self._wants_space, self._after_mark = True, False

    # Reading.

    def _accept(self, word: str) -> bool:
        return bool(self._words and self._words[-1] == word and self._words.pop())

    def _expect(self, word: str) -> None:
        if not self._accept(word):
            found = f"'{self._words[-1]}'" if self._words else "the end"
            raise self.error(f"expected '{word}', but found {found}")

    def _sequence(self) -> tuple[Node, ...]:
        nodes = []
        while self._words and self._words[-1] not in (")", ",", "|"):
            nodes.append(self._node(self._words.pop()))
            nodes[-1].is_anchor = self._accept("^")
        return tuple(nodes)

    def _node(self, word: str) -> Node:
        if word == "(":
            return self._group()
        if len(word) > 1 and word[0] in "`$":
            return Node("literal", word[1:-1]) if word[0] == "`" else Node("variable", word[1:])
        if not word[0].isalpha():
            raise self.error(f"unexpected '{word}'; a keyword or mark goes between backticks")
        helper = ""
        if self._accept("<"):
            helper = self._words.pop() if self._words else ""
            self._expect(">")
        parts = []
        # After these, a bracket opens an optional group.
        has_no_arguments = word in ("operands", "results", "params") or "-dict" in word
        if not has_no_arguments and self._accept("(") and not self._accept(")"):
            parts.append(self._sequence())
            while self._accept(",") or self._accept("|"):
                parts.append(self._sequence())
            self._expect(")")
        return Node("directive", word, tuple(parts), helper)

    def _group(self) -> Node:
        then = self._sequence()
        otherwise: tuple[Node, ...] = ()
        self._expect(")")
        if self._accept(":"):
            self._expect("(")
            otherwise = self._sequence()
            self._expect(")")
        self._expect("?")
        if sum(node.is_anchor for node in then) != 1:
            raise self.error("an optional group needs one element marked with ^")
        return Node("group", "", (then, otherwise))
