"""What a composed question asks for: a tree of things and values, and what to do with it.

"The average age of the singers who have no album" is three nodes: a singer, its age, and a
negated album. Understanding makes a Plan, and `dialogue.planning` makes a Query of it.
"""

from dataclasses import dataclass
from typing import NamedTuple

from kg import Op, Scale, Term, Total


class Measure(NamedTuple):
    """A node's values, or a total of them. Sums and averages count each holder's value once."""

    node: int
    total: Total | None = None
    scale: Scale = Scale.NUMBER


class Test(NamedTuple):
    """A comparison with a number or a text, with some terms (EQ or NE), or with a Measure.

    That Measure is in another tree of the plan, and has a total.
    """

    op: Op
    operand: float | str | tuple[Term, ...] | Measure
    scale: Scale = Scale.NUMBER
    negated: bool = False


class Node(NamedTuple):
    """A thing or a value, and the property that joins it to its parent."""

    parent: int | None = None
    predicate: Term | None = None
    outward: bool = True  # whether the parent is the subject
    kind: Term | None = None
    tests: tuple[tuple[Test, ...], ...] = ()  # it passes all the tests of one of these
    apart: bool = False  # every one of those is passed, each by another value: "both A and B"
    negated: bool = False  # the parent has no such branch
    choice: int | None = None  # the parent needs just one of its branches with this number
    deep: bool = False  # by any number of such steps
    other_than: int | None = None  # a node that it must differ from


class Bar(NamedTuple):
    """Keeps the values of `scope` whose total passes a test: "with more than 3 albums"."""

    scope: int
    measure: Measure
    test: Test


class Top(NamedTuple):
    """Keeps the values of `scope` that come first by a measure in the tree below it.

    They compete with all that fits that tree, within each of the plan's `groups` if `within`.
    """

    scope: int
    measure: Measure
    descending: bool = True
    count: int | None = None  # type: ignore[assignment]  # None for the first, and all that tie with it
    within: bool = False


class Sorting(NamedTuple):
    measure: Measure
    descending: bool = False


@dataclass(frozen=True, slots=True)
class Plan:
    """Node 0 is the root: what the question is about. A parent comes before its children.

    With no columns, the question is whether there is any such thing.
    """

    nodes: tuple[Node, ...]
    columns: tuple[Measure, ...] = ()
    groups: tuple[int, ...] = ()  # nodes that totals are taken for, beside the plain columns
    bars: tuple[Bar, ...] = ()
    tops: tuple[Top, ...] = ()
    order: tuple[Sorting, ...] = ()
    remarks: tuple[str, ...] = ()  # on how the words were taken
