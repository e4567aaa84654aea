"""The chains of facts by which a Reach joins its pairs."""

from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

Node = TypeVar("Node")
Step = TypeVar("Step")


def shortest_chains(
    pairs: Iterable[tuple[Node, Node]], links: Mapping[Node, Sequence[tuple[Node, Step]]]
) -> dict[tuple[Node, Node], list[Step]]:
    """From each near end to its far end. `links` has, for a node, each next one and the step.

    A chain is empty if the facts have changed since its pair was found.
    """
    wanted = defaultdict(set)
    for near, far in pairs:
        wanted[near].add(far)
    found = {}
    for near, fars in wanted.items():
        came_by = _search(links, near, fars)
        for far in fars:
            chain, here = [], far
            while here in came_by:
                here, step = came_by[here]
                chain.append(step)
                if here == near:
                    break
            found[near, far] = chain[::-1]
    return found


def _search(
    links: Mapping[Node, Sequence[tuple[Node, Step]]], near: Node, fars: set[Node]
) -> dict[Node, tuple[Node, Step]]:
    """Breadth first, until all are found: the node and the step that led to each node."""
    came_by: dict[Node, tuple[Node, Step]] = {}
    queue, missing = deque([near]), len(fars)
    while queue and missing:
        here = queue.popleft()
        for there, step in links.get(here, ()):
            if there not in came_by:
                came_by[there] = here, step
                queue.append(there)
                missing -= there in fars
    return came_by
