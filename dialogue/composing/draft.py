"""A reading in the making: the tree so far, and the words that still wait for their noun."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from dialogue.composing import costs
from dialogue.composing.phrases import Amount, Comparing, Extreme
from dialogue.plan import Bar, Measure, Sorting, Test
from kg import Op, Term, Total

NOWHERE = -1


class Spot(NamedTuple):
    """A Node, with what the words have said of it. A literal has no `ends`."""

    ends: int
    parent: int | None = None
    predicate: Term | None = None
    outward: bool = True
    kind: Term | None = None
    tests: tuple[tuple[Test, ...], ...] = ()
    apart: bool = False
    negated: bool = False
    choice: int | None = None
    deep: bool = False
    other_than: int | None = None
    named: bool = False  # a noun stands for it
    said: bool = False  # a word stands for its property
    is_bare: bool = False  # not even a preposition does
    links: frozenset[tuple[Term, bool]] | None = None  # as those of the Things that it is
    key: str | None = None  # it was asked for by its "id" or "code"

    @property
    def is_identified(self) -> bool:
        first = self.tests[0][0] if self.tests else None
        return first is not None and first.op is Op.EQ and isinstance(first.operand, tuple)


class Waiting(NamedTuple):
    """Operators that apply to the next noun."""

    totals: tuple[Total, ...] = ()
    held: tuple[Total, ...] = ()  # "how many in each": these wait for the noun after next
    extreme: Extreme | None = None
    comparing: Comparing | None = None
    amount: Amount | None = None
    negated: bool = False
    each: bool = False
    same: bool = False
    sorts: bool = False
    descending: bool | None = None


NOTHING = Waiting()


class Loose(NamedTuple):
    """A noun with no part yet. In the end it is shown, or else it only has to exist."""

    measure: Measure
    is_shown: bool


class Best(NamedTuple):
    """A Top, perhaps still without its measure."""

    scope: int
    extreme: Extreme
    measure: Measure | None = None


class Reference(NamedTuple):
    """`older than X`: a literal, and the literal in another tree that it is compared with."""

    target: int
    op: Op
    measure: Measure
    bar: tuple[int, Measure] | None = None  # the scope and the total, if it is a total that is


@dataclass(frozen=True, eq=False)
class Draft:
    cost: float = 0.0
    credit: float = 0.0  # the part of that which long names took off
    guessed: float = 0.0  # and the part that loosely matched words put on
    spots: tuple[Spot, ...] = ()
    # Where the sentence has got to
    cue: tuple[str, ...] = ()  # the small words since the last noun
    waiting: Waiting = NOTHING
    expecting: bool = True  # the next noun is asked for
    listing: bool = False  # the last noun was asked for, or sorted by
    restricting: bool = False  # a condition has begun since then
    modifying: bool = False  # the last noun qualifies the next
    after_verb: bool = False
    joined: bool = False  # there has been an "and" since the last test
    focus: int = NOWHERE  # what the last noun stands for
    open: int = NOWHERE  # the other end of its property
    last: Measure | None = None
    heads: tuple[int, ...] = ()
    tested: int = NOWHERE
    pair: tuple[int, int] | None = None  # one who does something together, and what is shared
    # What it has said
    columns: tuple[Measure, ...] = ()
    earlier: tuple[Measure, ...] = ()  # the columns of earlier sentences
    loose: tuple[Loose, ...] = ()
    groups: tuple[int, ...] = ()
    bars: tuple[Bar, ...] = ()
    bests: tuple[Best, ...] = ()
    references: tuple[Reference, ...] = ()
    order: tuple[Sorting, ...] = ()
    sorts_by: tuple[str, ...] | None = None  # a sort was asked for, perhaps by these nouns
    wanted: tuple[tuple[str, ...], ...] = ()
    limit: int | None = None
    has_own_verb: bool = False  # one that the graph lacks was taken for a link
    winners: tuple[Term, ...] = ()  # of its superlatives, once it has been answered
    distributes: bool = False
    deep: bool = False
    echoes: frozenset[frozenset[str]] = frozenset()
    remarks: tuple[str, ...] = ()
    replaces: bool = False  # "what about Ohio?"
    widens: bool = False  # "also those in Ohio"
    inherited: int = 0  # how many spots an earlier question made

    def but(self, cost: float = 0.0, **changes: Any) -> Draft:
        # A question makes thousands of drafts, and this is ten times as fast as `replace`.
        state = self.__dict__.copy()
        state.update(changes, cost=self.cost + cost)
        draft = object.__new__(Draft)
        object.__setattr__(draft, "__dict__", state)
        return draft

    @property
    def state(self) -> tuple[object, ...]:
        """All but the costs."""
        return tuple(self.__dict__.values())[3:]

    @property
    def steps(self) -> int:
        """How many the question takes without naming them."""
        spots = self.spots[self.inherited :]
        return sum(bool(spot.ends) and spot.parent is not None and not spot.said for spot in spots)

    @property
    def doubt(self) -> float:
        """The cost, but for long names and the few steps that any question across kinds takes."""
        return self.cost - self.credit - min(self.steps, 3) * (costs.STEP + costs.FURTHER_STEP) / 2

    def wait(self, cost: float = 0.0, **changes: Any) -> Draft:
        return self.but(cost, waiting=self.waiting._replace(**changes))

    def change(self, index: int, cost: float = 0.0, **changes: Any) -> Draft:
        spots = list(self.spots)
        spots[index] = spots[index]._replace(**changes)
        return self.but(cost, spots=tuple(spots))

    def narrow(self, index: int, ends: int, cost: float = 0.0) -> Draft:
        is_same = self.spots[index].ends == ends
        return self.but(cost) if is_same else self.change(index, cost, ends=ends)

    def grow(self, spot: Spot, cost: float = 0.0) -> tuple[Draft, int]:
        return self.but(cost, spots=(*self.spots, spot)), len(self.spots)

    def settle(self, node: int) -> Draft:
        """The node now has a part."""
        loose = tuple(each for each in self.loose if each.measure.node != node)
        return self if loose == self.loose else self.but(loose=loose)

    def asking(self, *measures: Measure) -> Draft:
        """With these among the columns."""
        cost = costs.LOOSE_END * (measures[0] in self.columns)
        columns = tuple(dict.fromkeys((*self.columns, *measures)))
        draft = self.settle(measures[0].node)
        return draft.but(cost, columns=columns, expecting=False, listing=True, restricting=False)

    @property
    def is_referring(self) -> bool:
        """Whether a `than` has just begun a second tree."""
        is_begun = bool(self.references) and self.focus == self.references[-1].measure.node
        return is_begun and self.after_verb

    @property
    def contests(self) -> list[tuple[int, Measure]]:
        """The scope and the measure of each superlative, and of each condition on a total."""
        bests = [(best.scope, best.measure) for best in self.bests if best.measure]
        return [*bests, *((bar.scope, bar.measure) for bar in self.bars)]

    def named_things(self) -> list[Term]:
        tests = (t for spot in self.spots if spot.ends for each in spot.tests for t in each)
        operands = (test.operand for test in tests if isinstance(test.operand, tuple))
        return [term for terms in operands for term in terms if isinstance(term, Term)]

    def open_ends(self) -> list[int]:
        """The ends of properties that nothing has filled."""
        parents = {0, *(spot.parent for spot in self.spots)}
        spots = ((n, spot) for n, spot in enumerate(self.spots) if n not in parents)
        return [n for n, spot in spots if spot.ends and not (spot.named or spot.tests)]

    def holder(self, index: int) -> int:
        """A literal's holder; a thing itself."""
        spot = self.spots[index]
        return index if spot.ends or spot.parent is None else spot.parent

    def lineage(self, index: int) -> list[int]:
        """The spot and those above it."""
        line = [index]
        while (parent := self.spots[line[-1]].parent) is not None:
            line.append(parent)
        return line

    def children(self, index: int) -> list[int]:
        return [n for n, spot in enumerate(self.spots) if spot.parent == index]

    def edges(self, index: int) -> Iterator[tuple[int, int, bool]]:
        """Each neighbour, the spot that records the edge, and whether `index` is its subject."""
        spot = self.spots[index]
        if spot.parent is not None:
            yield spot.parent, index, not spot.outward
        for child in self.children(index):
            yield child, child, self.spots[child].outward

    def path(self, start: int, end: int) -> list[tuple[int, bool]] | None:
        """The spot that records each edge on the way, and whether it is taken from its subject."""
        up, down = self.lineage(start), self.lineage(end)
        if up[-1] != down[-1]:
            return None
        rising = [(n, not self.spots[n].outward) for n in up if n not in down]
        return rising + [(n, self.spots[n].outward) for n in reversed(down) if n not in up]

    def is_enclosed(self, index: int) -> bool:
        """Whether it is in a branch that is denied or optional, or in another tree."""
        line = self.lineage(index)
        spots = (self.spots[n] for n in line)
        return line[-1] != 0 or any(spot.negated or spot.choice is not None for spot in spots)
