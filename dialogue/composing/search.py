"""The search for readings: left to right through the phrases, keeping the cheapest drafts."""

from collections.abc import Iterable, Iterator
from math import inf
from typing import NamedTuple

from dialogue.composing import costs
from dialogue.composing.draft import Draft
from dialogue.composing.finishing import finish
from dialogue.composing.lattice import Lattice
from dialogue.composing.phrases import REQUEST, Category, Glue, Phrase, Property, Things, Use, Value
from dialogue.composing.rooting import plan_of
from dialogue.composing.stepping import advance
from dialogue.composing.tidying import with_depths
from dialogue.english.phrases import PREPOSITIONS
from dialogue.english.verbs import BE, DO, HAVE
from dialogue.plan import Plan


class Beam(NamedTuple):
    width: int  # drafts kept at each word
    lag: float  # how far behind the best they may be
    slack: float  # how much dearer than the cheapest their phrases may be


_NARROW, _WIDE = Beam(7, 1.0, 0.95), Beam(24, 2.4, 3.0)
_MOST_WORK = 6_000  # phrases applied to drafts, for one question


class Composed(NamedTuple):
    cost: float
    plan: Plan
    draft: Draft


class Search:
    def __init__(self, lattice: Lattice) -> None:
        self.lattice = lattice
        self.reached = 0  # the furthest word that any draft has got past
        words = lattice.words
        self.is_whether = bool(words) and words[0] in BE | DO | HAVE and words[1:2] != ["not"]
        self.is_whether |= words[:1] == ["any"] and lattice.question.text.rstrip().endswith("?")
        self._work = 0
        self._leads = [self._begins_a_noun(n) for n in range(len(words) + 1)]

    def readings(self, start: Draft | None = None) -> Iterator[Composed]:
        """The distinct plans that use every word, the cheapest first.

        A narrow search serves most questions. A wide one follows if that finds nothing likely.
        """
        lattice = self.lattice
        start = (start or Draft()).but(expecting=self._opens_by_asking())
        seen: set[Plan] = set()
        for beam in (_NARROW, _WIDE):
            drafts = self._read(start, beam)
            finished = [e for draft in drafts for e in finish(lattice, draft, self.is_whether)]
            ranked = _best(finished, _WIDE)
            if beam is _NARROW and not (
                ranked
                and ranked[0].cost < drafts[0].cost + beam.lag
                and ranked[0].doubt < costs.DOUBTFUL / 1.5
            ):
                continue
            for draft in ranked:
                if (plan := plan_of(lattice, draft)) and plan not in seen:
                    seen.add(plan)
                    yield Composed(draft.cost, plan, with_depths(lattice, draft).but(deep=False))
            if seen:
                return

    def _opens_by_asking(self) -> bool:
        """Not so in `for each team, list…` or `the film starred whom?`."""
        words = self.lattice.words
        if self.is_whether or not words:
            return False
        is_later = any(
            p.start and p.meanings[-1] == Glue(REQUEST) and p.end == len(words)
            for p in self.lattice.all()
        )
        return (
            self.lattice.asks_at is None
            and not is_later
            and words[0] not in PREPOSITIONS | {"among"}
        )

    def _read(self, start: Draft, beam: Beam) -> list[Draft]:
        lattice, size = self.lattice, len(self.lattice.words)
        columns: list[list[Draft]] = [[start], *([] for _ in range(size))]
        phrases = lattice.likely(beam.slack)
        least = [inf] * (size + 1)
        for position in range(size):
            drafts = _best(columns[position], beam)
            if drafts:
                self.reached = max(self.reached, position)
            if mark := lattice.marks[position]:
                drafts = [e for d in drafts for e in advance(lattice.terrain, d, Glue(mark), False)]
            for phrase in phrases[position]:
                for draft in drafts:
                    if draft.cost + phrase.cost < least[phrase.end] + beam.lag:
                        found = self._applied(draft, phrase, beam)
                        least[phrase.end] = min([least[phrase.end], *(d.cost for d in found)])
                        columns[phrase.end] += found
            if self._work > _MOST_WORK:
                return []
        self.reached = size if columns[size] else self.reached
        return _best(columns[size], beam._replace(width=2 * beam.width))

    def _applied(self, draft: Draft, phrase: Phrase, beam: Beam) -> list[Draft]:
        terrain, last = self.lattice.terrain, len(phrase.meanings) - 1
        remarks = (*draft.remarks, phrase.remark) if phrase.remark else draft.remarks
        credit, guessed = draft.credit + min(phrase.cost, 0), draft.guessed + max(phrase.cost, 0)
        drafts = [draft.but(phrase.cost, remarks=remarks, credit=credit, guessed=guessed)]
        for step, meaning in enumerate(phrase.meanings):
            self._work += len(drafts)
            leads = (
                self._leads[phrase.end]
                if step == last
                else isinstance(phrase.meanings[step + 1], Category)
            )
            drafts = [each for d in drafts for each in advance(terrain, d, meaning, leads)]
            drafts = drafts if step == last else _best(drafts, beam)
        return drafts

    def _begins_a_noun(self, position: int) -> bool:
        lattice = self.lattice
        if position == len(lattice.words) or lattice.marks[position]:
            return False
        return lattice.words[position] == "'s" or any(
            isinstance(first := phrase.meanings[0], Category | Things | Value)
            or (isinstance(first, Property) and first.use is Use.NOUN)
            for phrase in lattice.phrases.get(position, ())
        )


def _best(drafts: Iterable[Draft], beam: Beam) -> list[Draft]:
    ranked = sorted(drafts, key=lambda draft: draft.cost)
    kept: dict[tuple[object, ...], Draft] = {}
    for draft in ranked:
        if len(kept) == beam.width or draft.cost > ranked[0].cost + beam.lag:
            break
        kept.setdefault(draft.state, draft)
    return list(kept.values())
