"""The op graph: values, ops, blocks and regions. Every edit here keeps the use lists right.

Passes edit through a `Rewriter`, which also tells the pattern driver what changed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import (
    Any,
    ClassVar,
    Final,
    Generic,
    NamedTuple,
    Self,
    TypeVar,
    overload,
)

from pyqopt.ir.accessors import LazySchema
from pyqopt.ir.compiled import T, mypyc_attr
from pyqopt.ir.declared import Declared
from pyqopt.ir.diagnostics import Diagnostic
from pyqopt.ir.dialect import dialect_for
from pyqopt.ir.interned import Attribute, Type
from pyqopt.ir.locations import UNKNOWN_LOC, Location
from pyqopt.ir.schema import Schema, joined
from pyqopt.ir.traits import Terminator, Trait

Kind = TypeVar("Kind")

Metadata = dict[str, dict[str, dict[str, str]]]
"""A file's `{-# ... #-}` entries that no attribute refers to: by section, owner and key."""

IRMapping = dict[Any, Any]
"""MLIR's `IRMapping`: one dict from values to values and from blocks to blocks."""

_ORDER_GAP: Final = 1 << 16
"""The gap between the `order` of neighbouring ops, so that an insertion seldom renumbers any."""

_ORDER_STEP: Final = 1 << 8

op_printers: list[Callable[[Op], str]] = []
"""The syntax layer adds what `str(op)` calls."""


class Value(Generic[T]):
    """Result or argument `index` of `owner`. `users` holds each op that uses it, once."""

    __slots__ = ("index", "name", "owner", "type", "users")

    def __init__(self, type: T, owner: Op | Block, index: int) -> None:
        self.type = type
        self.owner = owner
        self.index = index
        self.users: dict[Op, None] = {}
        self.name: str | None = None
        """The name in the source text, with its `%`."""

    @property
    def op(self) -> Op | None:
        """The defining op; None for a block argument."""
        owner = self.owner
        return owner if isinstance(owner, Op) else None

    @property
    def block(self) -> Block:
        """The block that defines it."""
        owner = self.owner
        return owner.block if isinstance(owner, Op) else owner

    @property
    def loc(self) -> Location:
        owner = self.owner
        return owner.loc if isinstance(owner, Op) else owner.argument_locs[self.index]

    @property
    def uses(self) -> list[Use]:
        return [
            Use(user, index)
            for user in self.users
            for index, operand in enumerate(user.operands)
            if operand is self
        ]

    @property
    def has_one_use(self) -> bool:
        return len(self.users) == 1 and next(iter(self.users)).operands.count(self) == 1

    def set_type(self, type: Type) -> None:
        self.type = type  # type: ignore[assignment]

    def replace_all_uses(self, new: Value) -> None:
        if new is not self:
            for user in self.users:
                user.operands = [new if operand is self else operand for operand in user.operands]
            new.users.update(self.users)
            self.users = {}

    def __repr__(self) -> str:
        origin = "argument" if self.op is None else f"{self.op.name} result"
        return f"<{self.name or origin} #{self.index}: {self.type}>"


@mypyc_attr(allow_interpreted_subclasses=True)
class Op(Declared):
    """An operation. A subclass declares one op; see docs/extending.md.

    `properties` holds the attributes that belong to the op's definition, `attributes` the
    discardable ones. `segments` gives the length of each operand field, for an op with several
    of variable length. Change `operands` and `successors` only through their `set_` methods.
    Only a file's top-level op has `metadata`; copies share it, so replace it rather than edit it.
    """

    __slots__ = (
        "attributes",
        "loc",
        "metadata",
        "next",
        "operands",
        "order",
        "parent",
        "prev",
        "properties",
        "regions",
        "results",
        "segments",
        "successors",
    )

    name: ClassVar[str] = ""
    dialect: ClassVar[str] = ""
    is_registered: ClassVar[bool] = True
    schema: ClassVar[Schema] = Schema()
    traits: ClassVar[dict[Trait, None]] = {}
    syntax: ClassVar[str | None] = None
    result_name: ClassVar[str] = ""
    """The printed name of the first result, without `%`; see also `result_names`."""
    default_dialect: ClassVar[str] = ""
    """Ops of this dialect go without their prefix directly inside this op."""

    def __init_subclass__(cls, name: str = "", traits: Iterable[Trait] = ()) -> None:
        inherited = [t for base in cls.__bases__ for t in getattr(base, "traits", ())]
        cls.traits = dict.fromkeys([*inherited, *traits])
        setattr(cls, "schema", LazySchema())  # noqa: B010
        if name:
            cls.name, cls.dialect = name, name.partition(".")[0]
            dialect_for(cls.dialect).add_op(cls)

    def __init__(self, *args: object, **named: object) -> None:
        schema = self.schema
        given = schema.bind(self.name, args, named)
        properties = schema.encode(given)
        regions = joined(schema.regions, given) if schema.regions else ()
        sizes: list[int] = []
        Op._initialize(
            self,
            joined(schema.operands, given, sizes),
            joined(schema.results, given),
            properties,
            [region or Region() for region in regions] if regions else (),
            (joined(schema.successors, given) or ()) if schema.successors else (),
            tuple(sizes) if schema.is_segmented else (),
        )

    @classmethod
    def create(
        cls,
        operands: Iterable[Value] = (),
        result_types: Iterable[Type] = (),
        properties: Mapping[str, Attribute] | None = None,
        regions: Sequence[Region] = (),
        successors: Sequence[Block] = (),
        segments: tuple[int, ...] = (),
    ) -> Self:
        """Build the op from its parts as generic form lists them."""
        op = cls.__new__(cls)
        defaults = cls.schema.stored_defaults
        merged = {**defaults, **properties} if properties else defaults.copy()
        # Compiled code calls a method that a subclass could override only through Python.
        Op._initialize(op, list(operands), result_types, merged, regions, successors, segments)
        return op

    def _initialize(
        self,
        operands: list[Value],
        result_types: Iterable[Type],
        properties: dict[str, Attribute],
        regions: Sequence[Region],
        successors: Sequence[Block],
        segments: tuple[int, ...],
    ) -> None:
        self.operands: list[Value] = operands
        for operand in operands:
            operand.users[self] = None
        self.results: list[Value] = []
        for type in result_types:
            self.results.append(Value(type, self, len(self.results)))
        self.segments: tuple[int, ...] = segments
        self.properties: dict[str, Attribute] = properties
        self.attributes: dict[str, Attribute] = {}
        self.regions: Sequence[Region] = regions
        self.successors: Sequence[Block] = successors
        if regions or successors:
            for region in regions:
                region.parent = self
            for successor in successors:
                successor.branches[self] = None
        self.loc: Location = UNKNOWN_LOC
        self.parent: Block | None = None
        self.prev: Op | None = None
        self.next: Op | None = None
        self.order: int = 0
        self.metadata: Metadata | None = None

    # What a declaration may override.

    def verify(self) -> None:
        """Check what the fields cannot say. All ops around have passed their field checks."""

    def verify_regions(self) -> None:
        """Like `verify`, but runs after the ops inside have been verified."""

    def result_names(self) -> Sequence[str]:
        """Names for printing the first results; "" continues the group of the one before."""
        return (self.result_name,) if self.result_name else ()

    def argument_names(self, region: Region) -> Sequence[str]:
        """Names for printing the first arguments of a region; "" gives the usual one."""
        return ()

    # Queries.

    @classmethod
    def has(cls, trait: Trait) -> bool:
        return trait in cls.traits

    @property
    def operand_types(self) -> list[Type]:
        return [value.type for value in self.operands]

    @property
    def result_types(self) -> list[Type]:
        return [value.type for value in self.results]

    @property
    def is_unused(self) -> bool:
        for result in self.results:  # noqa: SIM110
            if result.users:
                return False
        return True

    @property
    def block(self) -> Block:
        """The parent block of an op that is known to be in one."""
        assert self.parent is not None, f"'{self.name}' is not in a block"
        return self.parent

    @property
    def parent_op(self) -> Op | None:
        return None if self.parent is None else self.parent.parent_op

    @property
    def children(self) -> list[Op]:
        """The ops directly inside its regions."""
        return [op for region in self.regions for block in region.blocks for op in block.ops]

    @property
    def values_read(self) -> list[Value]:
        """The operands, then what the regions capture."""
        return self.operands + [v for region in self.regions for v in region.captured_values()]

    def ancestors(self) -> Iterator[Op]:
        """The ops around this one, innermost first."""
        op = self.parent_op
        while op is not None:
            yield op
            op = op.parent_op

    def enclosing(self, kind: type[Kind]) -> Kind | None:
        """The nearest op of this class around this one."""
        return next((op for op in self.ancestors() if isinstance(op, kind)), None)

    def contains(self, other: Op) -> bool:
        """Whether `other` is this op or lies inside it."""
        op: Op | None = other
        while op is not None and op is not self:
            op = op.parent_op
        return op is self

    def defines(self, value: Value) -> bool:
        """Whether `value` is defined inside this op's regions."""
        parent_op = value.block.parent_op
        return parent_op is not None and self.contains(parent_op)

    def is_before(self, other: Op) -> bool:
        """Whether this op comes before another one of the same block."""
        assert self.parent is other.parent
        return self.order < other.order

    def get_attr(self, key: str) -> Attribute | None:
        """A property or discardable attribute, by its name in the IR."""
        found = self.properties.get(key)
        return self.attributes.get(key) if found is None else found

    @overload
    def walk(self, *, post_order: bool = False) -> Iterator[Op]: ...
    @overload
    def walk(self, kind: type[Kind], *, post_order: bool = False) -> Iterator[Kind]: ...
    def walk(self, kind: Any = None, *, post_order: bool = False) -> Iterator[Any]:
        """This op and all inside it. Ops erased meanwhile are skipped; new ones are not seen."""
        found: list[Op] = []
        _collect(self, found, post_order)
        if kind is not None:
            samples = {type(op): op for op in found}
            wanted = {type(op) for op in samples.values() if isinstance(op, kind)}
            found = [op for op in found if type(op) in wanted]
        return _unerased(found, self)

    # Edits.

    def set_operand(self, index: int, value: Value) -> None:
        old = self.operands[index]
        self.operands[index] = value
        if old not in self.operands:
            del old.users[self]
        value.users[self] = None

    def set_operands(self, values: Iterable[Value]) -> None:
        """Replace all operands; `segments` is the caller's to update."""
        new = list(values)
        for old in set(self.operands).difference(new):
            del old.users[self]
        self.operands = new
        for value in new:
            value.users[self] = None

    def set_successors(self, blocks: Sequence[Block]) -> None:
        for old in self.successors:
            old.branches.pop(self, None)
        self.successors = blocks
        for new in blocks:
            new.branches[self] = None

    def with_attributes(self, attributes: Mapping[str, Attribute]) -> Self:
        """Set attributes by their names in the IR; declared ones become properties."""
        declared = self.schema.properties
        for key, value in attributes.items():
            (self.properties if key in declared else self.attributes)[key] = value
        return self

    def with_loc(self, loc: Location) -> Self:
        self.loc = loc
        return self

    def detach(self) -> Self:
        """Take the op out of its block, keeping its operands and regions."""
        block = self.parent
        if block is not None:
            if self.prev is None:
                block.first = self.next
            else:
                self.prev.next = self.next
            if self.next is None:
                block.last = self.prev
            else:
                self.next.prev = self.prev
            self.parent = self.prev = self.next = None
        return self

    def erase(self) -> None:
        """Remove the op and all inside it. An erased op has no parent, but can still be read."""
        doomed: list[Op] = []
        _collect(self, doomed, True)
        for op in doomed:
            for operand in op.operands:
                operand.users.pop(op, None)
            for successor in op.successors:
                successor.branches.pop(op, None)
            Op.detach(op)

    def clone(self, mapping: IRMapping | None = None, *, regions: bool = True) -> Self:
        """A detached deep copy. `mapping` redirects values and blocks, and gains the new ones.

        With `regions=False`, the copy's regions are left empty.
        """
        mapping = {} if mapping is None else mapping
        copy = self.create(
            [mapping.get(value, value) for value in self.operands],
            self.result_types,
            self.properties,
            [region.clone(mapping) if regions else Region() for region in self.regions] or (),
            [mapping.get(block, block) for block in self.successors] or (),
            self.segments,
        )
        copy.attributes = self.attributes.copy()
        copy.loc, copy.metadata = self.loc, self.metadata
        mapping.update(zip(self.results, copy.results, strict=True))
        return copy

    # Messages.

    def error(self, message: str) -> Diagnostic:
        """An error at this op, reading `'name' op message`, to be raised."""
        return Diagnostic(self.loc, f"'{self.name}' op {message}")

    def __str__(self) -> str:
        return op_printers[0](self)

    def __repr__(self) -> str:
        return f"<{self.name}>"


# After `Op`, since a forward reference in a NamedTuple starts Python's compiler at start-up.
class Use(NamedTuple):
    """Operand `index` of `op`."""

    op: Op
    index: int  # type: ignore[assignment]

    @property
    def value(self) -> Value:
        return self.op.operands[self.index]


def _unerased(ops: list[Op], root: Op) -> Iterator[Op]:
    for op in ops:
        if op.parent is not None or op is root:
            yield op


def _collect(op: Op, found: list[Op], post_order: bool) -> None:
    if not post_order:
        found.append(op)
    for region in op.regions:
        for block in region.blocks:
            child = block.first
            while child is not None:
                if child.regions:
                    _collect(child, found, post_order)
                else:
                    found.append(child)
                child = child.next
    if post_order:
        found.append(op)


class Block:
    """A list of ops with arguments. The ops are linked, so an edit costs the same anywhere."""

    __slots__ = ("argument_locs", "arguments", "branches", "first", "last", "parent")

    def __init__(self, argument_types: Iterable[Type] = (), ops: Iterable[Op] = ()) -> None:
        self.arguments: list[Value] = []
        self.argument_locs: list[Location] = []
        self.branches: dict[Op, None] = {}
        """The ops that have this block as a successor."""
        self.first: Op | None = None
        self.last: Op | None = None
        self.parent: Region | None = None
        for type in argument_types:
            self.add_argument(type)
        for op in ops:
            self.insert(op)

    @property
    def ops(self) -> list[Op]:
        """A snapshot of the ops."""
        ops, op = [], self.first
        while op is not None:
            ops.append(op)
            op = op.next
        return ops

    @property
    def argument_types(self) -> list[Type]:
        return [argument.type for argument in self.arguments]

    @property
    def terminator(self) -> Op:
        """The last op of a block that is known to have one."""
        assert self.last is not None, "an empty block has no terminator"
        return self.last

    @property
    def is_terminated(self) -> bool:
        return self.last is not None and Terminator in self.last.traits

    @property
    def might_have_terminator(self) -> bool:
        """An unknown op may be one."""
        return self.is_terminated or (self.last is not None and not self.last.is_registered)

    @property
    def successors(self) -> Sequence[Block]:
        return () if self.last is None else self.last.successors

    @property
    def region(self) -> Region:
        """The parent region of a block that is known to be in one."""
        assert self.parent is not None, "the block is not in a region"
        return self.parent

    @property
    def parent_op(self) -> Op | None:
        return None if self.parent is None else self.parent.parent

    @property
    def is_entry(self) -> bool:
        return self.parent is not None and self.parent.blocks[0] is self

    def ancestor_of(self, op: Op) -> Op | None:
        """The op of this block that is `op` or contains it."""
        found: Op | None = op
        while found is not None and found.parent is not self:
            found = found.parent_op
        return found

    def add_argument(
        self, type: Type, loc: Location = UNKNOWN_LOC, index: int | None = None
    ) -> Value:
        argument = Value(type, self, len(self.arguments))
        if index is None:
            self.arguments.append(argument)
            self.argument_locs.append(loc)
        else:
            self.arguments.insert(index, argument)
            self.argument_locs.insert(index, loc)
            self._renumber_arguments()
        return argument

    def erase_argument(self, index: int) -> None:
        assert not self.arguments[index].users, "the argument is still used"
        del self.arguments[index], self.argument_locs[index]
        self._renumber_arguments()

    def _renumber_arguments(self) -> None:
        for index, argument in enumerate(self.arguments):
            argument.index = index

    def insert(self, op: Op, before: Op | None = None) -> None:
        """Put a detached op before another one of this block, or at the end."""
        assert op.parent is None, f"'{op.name}' is already in a block"
        prev = self.last if before is None else before.prev
        op.parent, op.prev, op.next = self, prev, before
        if prev is None:
            self.first = op
        else:
            prev.next = op
        if before is None:
            self.last = op
            op.order = 0 if prev is None else prev.order + _ORDER_GAP
        else:
            before.prev = op
            if prev is None:
                op.order = before.order - _ORDER_GAP
            elif before.order - prev.order > _ORDER_STEP:
                # Ops mostly come one after another, so the room is left after this one.
                op.order = prev.order + min(_ORDER_STEP, (before.order - prev.order) // 2)
            else:
                _spread_order(prev.order, op)


def _spread_order(low: int, first: Op) -> None:
    """Number a new op, respacing as few of the next ones as will leave room (Dietz and Sleator)."""
    crowded, bound = [first], first.next
    while bound is not None and bound.order - low <= (len(crowded) + 1) ** 2:
        crowded.append(bound)
        bound = bound.next
    gap = _ORDER_GAP if bound is None else (bound.order - low) // (len(crowded) + 1)
    for op in crowded:
        low += gap
        op.order = low


class Region:
    """The blocks that an op holds; control enters at the first."""

    __slots__ = ("blocks", "parent")

    def __init__(self, *blocks: Block) -> None:
        self.blocks = list(blocks)
        self.parent: Op | None = None
        for block in blocks:
            block.parent = self

    @property
    def block(self) -> Block:
        """The entry block, which in most regions is the only one."""
        return self.blocks[0]

    @property
    def arguments(self) -> list[Value]:
        return self.blocks[0].arguments if self.blocks else []

    def add_block(self, block: Block, index: int | None = None) -> Block:
        self.blocks.insert(len(self.blocks) if index is None else index, block)
        block.parent = self
        return block

    def remove_block(self, block: Block) -> None:
        self.blocks.remove(block)
        block.parent = None

    def take(self) -> Region:
        """A new region with this one's blocks, which leaves this one empty."""
        blocks, self.blocks = self.blocks, []
        return Region(*blocks)

    def contains(self, op: Op) -> bool:
        inner: Op | None = op
        while inner is not None and inner.parent is not None:
            if inner.parent.parent is self:
                return True
            inner = inner.parent_op
        return False

    def walk(self, *, post_order: bool = False) -> Iterator[Op]:
        """All ops inside, as `Op.walk` gives them."""
        for op in [op for block in self.blocks for op in block.ops]:
            if op.parent is not None:
                yield from op.walk(post_order=post_order)

    def predecessors(self) -> dict[Block, list[Block]]:
        """For each block, the blocks that branch to it, once for each edge."""
        found: dict[Block, list[Block]] = {block: [] for block in self.blocks}
        for block in self.blocks:
            for successor in block.successors:
                found[successor].append(block)
        return found

    def captured_values(self) -> list[Value]:
        """The outside values used inside, in order of first use."""
        ops = list(self.walk())
        inside: set[Op | Block] = {*ops, *self.blocks}
        inside.update(block for op in ops for region in op.regions for block in region.blocks)
        return list({v: None for op in ops for v in op.operands if v.owner not in inside})

    def clone(self, mapping: IRMapping | None = None) -> Region:
        """A deep copy; `mapping` as for `Op.clone`. Earlier entries for inner values are reset."""
        mapping = {} if mapping is None else mapping
        copy = Region(*(Block() for _ in self.blocks))
        for block, new in zip(self.blocks, copy.blocks, strict=True):
            mapping[block] = new
            for argument in block.arguments:
                mapping[argument] = new.add_argument(argument.type, argument.loc)
        for block in self.blocks:
            for op in block.ops:
                for result in op.results:
                    mapping.pop(result, None)
        for block in self.blocks:
            for op in block.ops:
                mapping[block].insert(op.clone(mapping))
        self._redirect_early_uses(copy, mapping)
        return copy

    def _redirect_early_uses(self, copy: Region, mapping: IRMapping) -> None:
        """Remap the operands of ops that were cloned before the definitions that they use."""
        for block in self.blocks:
            for op in block.ops:
                for result in op.results:
                    if len(result.users) != len(mapping[result].users):
                        for user, index in result.uses:
                            if copy.contains(user):
                                user.set_operand(index, mapping[result])
