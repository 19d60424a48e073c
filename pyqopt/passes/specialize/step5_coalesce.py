"""Step 5: merge blocks, as far as the clone limit and the ops between them allow."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator

from pyqopt.ir import Op
from pyqopt.passes.specialize.step4_blocks import BARRIER, BLOCK, STATIC, Graph, Node


def coalesce(graph: Graph) -> list[Node]:
    """Merge the graph's blocks. Gives those that are worth a dispatch, ordered by first op."""
    candidates = [block.first for block in graph.blocks]
    while sum(_merge_with_producers(op, graph) for op in candidates):
        pass
    _merge_independent(graph)
    return [block for block in graph.blocks if any(op.dialect == "linalg" for op in block.ops)]


def refusals(graph: Graph) -> Iterator[tuple[Node, Node, str]]:
    """Each pair of blocks that stayed apart, with the reason."""
    blocks = graph.blocks
    for number, later in enumerate(blocks):
        for earlier in blocks[:number]:
            symbols = earlier.symbols | later.symbols
            if not graph.fits(symbols):
                yield earlier, later, graph.excess(symbols)
            elif found := _obstacle(earlier, later, graph) or _obstacle(later, earlier, graph):
                what = "the barrier" if found.kind == BARRIER else "the block of"
                yield earlier, later, f"a path between them crosses {what} '{found.first.name}'"


def _inputs(node: Node, graph: Graph) -> list[Node]:
    return [graph.nodes[op] for op in node.needs]


def _through_static(starts: Iterable[Node], graph: Graph) -> list[Node]:
    """The nodes, and behind each static one those that it needs, left to right."""
    found: dict[Node, None] = {}
    pending = list(starts)[::-1]
    while pending:
        node = pending.pop()
        if node not in found:
            found[node] = None
            pending += _inputs(node, graph)[::-1] if node.kind == STATIC else ()
    return list(found)


def _obstacle(producer: Node, consumer: Node, graph: Graph) -> Node | None:
    """A barrier or a third block on a path from the one to the other."""
    near = _through_static(_inputs(consumer, graph), graph)
    pending = deque((node, node) for node in near if node.kind != STATIC and node is not producer)
    seen = {node for node, _ in pending}
    while pending:
        node, crossed = pending.popleft()
        for earlier in _inputs(node, graph):
            if earlier is producer:
                return crossed
            if earlier not in seen:
                seen.add(earlier)
                pending.append((earlier, crossed))
    return None


def _merge_with_producers(op: Op, graph: Graph) -> bool:
    """Phase 1, for one candidate. Whether anything changed."""
    nodes, changed = graph.nodes, False
    starts = [nodes[each] for each in graph.producers(op.values_read)]
    for first in [node.first for node in _through_static(starts, graph) if node.kind == BLOCK]:
        producer, consumer = nodes[first], nodes[op]
        if producer is consumer or not graph.fits(producer.symbols | consumer.symbols):
            continue
        if _obstacle(producer, consumer, graph) is None:
            _merge([producer, *_static_between(producer, consumer, graph), consumer], graph)
            changed = True
    return changed


def _static_between(producer: Node, consumer: Node, graph: Graph) -> list[Node]:
    near = _through_static(_inputs(consumer, graph), graph)
    reached = {producer: None}
    for node in sorted(near, key=lambda node: node.first.order):
        if node.kind == STATIC and any(each in reached for each in _inputs(node, graph)):
            reached[node] = None
    return list(reached)[1:]


def _merge(parts: list[Node], graph: Graph) -> Node:
    """The largest block takes in the rest, so that no op moves often."""
    block = max((part for part in parts if part.kind == BLOCK), key=lambda part: len(part.ops))
    others = [part for part in parts if part is not block]
    for op in (op for part in others for op in part.ops):
        graph.nodes[op] = block
        block.ops.append(op)
        block.needs.pop(op, None)
    for part in others:
        block.symbols |= part.symbols
        block.first = min(block.first, part.first, key=lambda op: op.order)
        block.needs.update((op, None) for op in part.needs if graph.nodes[op] is not block)
    return block


def _merge_independent(graph: Graph) -> None:
    """Phase 2: all remaining pairs, in order.

    Phase 1 has left only blocks with no path between them able to merge. Such a merge removes no
    obstacle and lowers no cost, so going back to phase 1, or to an earlier pair, finds nothing.
    """
    users: dict[Op, list[Op]] = defaultdict(list)
    for op, node in graph.nodes.items():
        for needed in node.needs if op is node.first else ():
            users[needed].append(op)

    def inputs(node: Node) -> list[Node]:
        return _inputs(node, graph)

    def outputs(node: Node) -> list[Node]:
        return [graph.nodes[user] for op in node.ops for user in users[op]]

    remaining = graph.blocks
    while remaining:
        block, *others = remaining
        before, after = _reach(block, inputs, set()), _reach(block, outputs, set())
        remaining = []
        for other in others:
            if other in before or other in after or not graph.fits(block.symbols | other.symbols):
                remaining.append(other)
            else:
                _reach(other, inputs, before)
                _reach(other, outputs, after)
                block = _merge([block, other], graph)


def _reach(start: Node, step: Callable[[Node], list[Node]], seen: set[Node]) -> set[Node]:
    """Add to `seen` all that `step` leads to."""
    pending = [start]
    while pending:
        for node in step(pending.pop()):
            if node not in seen:
                seen.add(node)
                pending.append(node)
    return seen
