"""Gives values and blocks the names that mlir-opt prints."""

from __future__ import annotations

import re
from collections.abc import Sequence

from pyqopt.ir import Block, CallSiteLoc, FusedLoc, Location, NameLoc, Op, Region, Value
from pyqopt.syntax.options import PrintOptions


def _sanitized(name: str) -> str:
    if name.isascii() and name.replace("-", "_").isidentifier():
        return name

    def escape(match: re.Match[str]) -> str:
        return "_" if match[0] == " " else match[0].encode("utf-8", "surrogateescape").hex().upper()

    return "_" * name[0].isdigit() + re.sub(r"[^A-Za-z0-9$._-]", escape, name)


class Names:
    """A region is numbered whole before the regions inside it, which each go on from there."""

    def __init__(self, root: Op, options: PrintOptions, start: tuple[int, int] = (0, 0)) -> None:
        self.values: dict[Value, str] = {}
        self.blocks: dict[Block, str] = {}
        self.definitions: dict[Op, str] = {}
        """What stands before `=`, for an op with several results."""
        self.op_ids: dict[Op, str] = {}
        """Numbers for the ops without results, if the users of values are printed."""
        self._numbers_ops = options.value_users
        self._options = options
        self._is_unique = options.generic or options.unique_ids
        self._asks_ops = not options.generic
        self._uses_source_names = options.keep_names or options.nameloc_prefix
        self._next_number, self._next_argument = start
        self._next_conflict = 0
        self._taken: set[str] = set()
        self._claimed: list[str] = []
        self._reserved = _source_names(root) if options.keep_names else set()
        if root.results:
            self._name_results(root)
        elif self._numbers_ops and self._is_unique:
            self.op_ids[root] = self._number()
        for region in reversed(root.regions):
            self._name_region(region)

    def _name_region(self, region: Region) -> None:
        counters = self._next_number, self._next_argument, self._next_conflict
        claimed: list[str] = []
        self._claimed = claimed
        nested: list[Region] = []
        for index, block in enumerate(region.blocks):
            self.blocks[block] = f"^bb{index}"
            if block.arguments:
                self._name_arguments(region, block, index == 0)
            op = block.first
            while op is not None:
                if op.results:
                    self._name_results(op)
                elif self._numbers_ops:
                    self.op_ids[op] = self._number()
                if op.regions:
                    nested += op.regions
                op = op.next
        for inner in reversed(nested):
            self._name_region(inner)
        self._taken.difference_update(claimed)
        if not self._is_unique:
            self._next_number, self._next_argument, self._next_conflict = counters

    def _name_arguments(self, region: Region, block: Block, is_entry: bool) -> None:
        hints: Sequence[str] = ()
        if is_entry and self._asks_ops and region.parent is not None:
            hints = region.parent.argument_names(region)
        for index, argument in enumerate(block.arguments):
            name = self._source_name(argument) if self._uses_source_names else ""
            if index < len(hints) and hints[index]:
                name = name or self._claim(hints[index])
            elif is_entry:
                name = name or self._claim(f"arg{self._next_argument}")
                self._next_argument += 1
            self.values[argument] = name or self._number()

    def _name_results(self, op: Op) -> None:
        results = op.results
        hints = op.result_names() if self._asks_ops else ()
        if len(results) == 1 and not self._uses_source_names:
            self.values[results[0]] = (
                self._claim(hints[0]) if hints and hints[0] else self._number()
            )
            return
        names = [""] * len(results)
        if self._options.keep_names and results[0].name:
            names = [self._source_name(result) if result.name else "" for result in results]
        elif self._options.nameloc_prefix and _name_in(op.loc):
            for index in range(len(results)):
                if index == 0 or (index < len(hints) and hints[index]):
                    names[index] = self._source_name(results[index])
        else:
            for index, hint in enumerate(hints[: len(results)]):
                names[index] = hint and self._claim(hint)
        names[0] = names[0] or self._number()
        starts = [index for index, name in enumerate(names) if name]
        definitions = []
        for start, end in zip(starts, [*starts[1:], len(results)], strict=True):
            name, count = names[start], end - start
            definitions.append(name if count == 1 else f"{name}:{count}")
            for number, result in enumerate(results[start:end]):
                self.values[result] = name if count == 1 else f"{name}#{number}"
        self.definitions[op] = ", ".join(definitions)

    def _source_name(self, value: Value) -> str:
        name = value.name
        if self._options.keep_names and name:
            if name not in self._taken:
                return self._take(name)
            return self._number() if name[1].isdigit() else self._claim(name[1:])
        name = _name_in(value.loc) if self._options.nameloc_prefix else ""
        return name and self._claim(name)

    def _number(self) -> str:
        while True:
            name = f"%{self._next_number}"
            self._next_number += 1
            if name not in self._reserved:
                return name

    def _claim(self, hint: str) -> str:
        name = stem = "%" + _sanitized(hint)
        while name in self._taken or name in self._reserved:
            name = f"{stem}_{self._next_conflict}"
            self._next_conflict += 1
        return self._take(name)

    def _take(self, name: str) -> str:
        self._taken.add(name)
        self._claimed.append(name)
        return name


def generic_counts(root: Op) -> tuple[int, int]:
    """How many value and argument numbers generic form uses up; compare the `start` of `Names`."""
    numbers = arguments = 0
    for op in root.walk():
        numbers += bool(op.results)
        for region in op.regions:
            for block in region.blocks:
                if block is region.blocks[0]:
                    arguments += len(block.arguments)
                else:
                    numbers += len(block.arguments)
    return numbers, arguments


def _name_in(loc: Location) -> str:
    """The name of the first name location in `loc`."""
    if isinstance(loc, CallSiteLoc):
        return _name_in(loc.callee) or _name_in(loc.caller)
    if isinstance(loc, FusedLoc):
        return next(filter(None, map(_name_in, loc.parts)), "")
    return loc.name if isinstance(loc, NameLoc) else ""


def _source_names(root: Op) -> set[str]:
    names = set()
    for op in root.walk():
        arguments = [a for region in op.regions for b in region.blocks for a in b.arguments]
        names |= {value.name for value in (*op.results, *arguments) if value.name}
    return names
