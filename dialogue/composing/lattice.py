"""Every phrase of a question, by where it starts."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import inf

from dialogue.composing import costs
from dialogue.composing.atlas import union
from dialogue.composing.matching import vocabulary_phrases
from dialogue.composing.operators import operator_phrases
from dialogue.composing.phrases import (
    STOP,
    Amount,
    Category,
    Comparing,
    Mark,
    Phrase,
    Property,
    Things,
)
from dialogue.composing.reordering import possessives, with_objects
from dialogue.composing.small_words import asking_word, small_phrases
from dialogue.composing.terrain import terrain_for
from dialogue.english.degrees import COMPARATIVE
from dialogue.english.verbs import HAVE
from dialogue.understanding.mentions import Question
from kg import Op

_BEFORE_A_COUNT = {"with", "only", "exactly", "just", *HAVE}


class Lattice:
    def __init__(self, question: Question) -> None:
        self.question = question
        self.terrain = terrain = terrain_for(question.lexicon.lookup)
        self.words = question.words()
        self.marks = [_mark(question, n) for n in range(len(self.words))]
        self.is_about_others = False
        self.asks_at = asking_word(self.words)
        self.phrases: dict[int, list[Phrase]] = defaultdict(list)
        terms = vocabulary_phrases(terrain.glossary, question)
        self.add(each for each in terms if not self._compares(each))
        self.add(operator_phrases(question))
        names = [each for each in terrain.namer.phrases(question) if not self._is_a_number(each)]
        for name in names:
            is_misnamed = self._is_two(name, names) or self._is_a_namesake(name, names)
            self.add([name._replace(cost=name.cost + costs.MISNAMED * is_misnamed)])
        self.add(with_objects(self.words, self.all()))
        self.add(small_phrases(self))

    def add(self, phrases: Iterable[Phrase]) -> None:
        for phrase in list(phrases):
            words = self.words[phrase.start : phrase.end]
            if phrase.is_a(Property) and any(word.startswith("co-") for word in words):
                phrase = phrase._replace(meanings=(*phrase.meanings, Mark.TOGETHER))
            self.phrases[phrase.start].append(phrase)

    def add_possessives(self) -> None:
        self.add(possessives(self.words, self.all()))

    def all(self) -> list[Phrase]:
        return [phrase for phrases in self.phrases.values() for phrase in phrases]

    def at(self, start: int, meaning: type, below: float = inf) -> Iterator[Phrase]:
        """The phrases of one sort that start at a word, and cost less than so much."""
        return (p for p in self.phrases.get(start, ()) if p.is_a(meaning) and p.cost < below)

    def likely(self, slack: float) -> dict[int, list[Phrase]]:
        """The phrases on some way through the words that is nearly the cheapest, cheapest first."""
        size = len(self.words)
        phrases = sorted(self.all(), key=lambda phrase: (phrase.start, phrase.cost))
        before, after = [0.0, *[inf] * size], [*[inf] * size, 0.0]
        for phrase in phrases:
            before[phrase.end] = min(before[phrase.end], before[phrase.start] + phrase.cost)
        for phrase in reversed(phrases):
            after[phrase.start] = min(after[phrase.start], after[phrase.end] + phrase.cost)
        found = defaultdict(list)
        for phrase in phrases:
            if before[phrase.start] + phrase.cost + after[phrase.end] <= after[0] + slack:
                found[phrase.start].append(phrase)
        return found

    def uncovered(self) -> list[int]:
        """The words that no phrase accounts for."""
        spans = (range(phrase.start, phrase.end) for phrase in self.all())
        return sorted(set(range(len(self.words))).difference(*spans))

    def _compares(self, term: Phrase) -> bool:
        """`Scores higher than` is no way to say `highest score`."""
        last, *after = self.words[term.end - 1 : term.end + 1]
        return term.end - term.start > 1 and last in COMPARATIVE and after == ["than"]

    def _is_a_namesake(self, name: Phrase, names: list[Phrase]) -> bool:
        """In `the Acme team`, Acme is the team, though a company has that name too."""
        kinds = (each.meanings[0] for each in self.at(name.end, Category, costs.RELATIVE))
        ends = union(k.ends for k in kinds if isinstance(k, Category) and not k.is_plural)
        own, others = name.meanings[0], (p.meanings[0] for p in names if p[:2] == name[:2])
        is_other = isinstance(own, Things) and not own.ends & ends
        return is_other and any(isinstance(each, Things) and each.ends & ends for each in others)

    def _is_a_number(self, name: Phrase) -> bool:
        """The 20 of `over 20` or `with 20 rooms` is a number, even if it names something too."""
        if not any(each.end == name.end for each in self.at(name.start, Amount)):
            return False
        before = self.words[name.start - 1] if name.start else ""
        if any(self.at(name.end, Category, costs.RELATIVE)):
            return before in _BEFORE_A_COUNT
        leading = (each.meanings[0] for each in self.all() if each.end == name.start)
        is_bound = any(isinstance(each, Comparing) and each.op is not Op.EQ for each in leading)
        return is_bound or before == "than"

    def _is_two(self, name: Phrase, names: list[Phrase]) -> bool:
        """Whether `Acme Team` is sooner the team Acme than something else with the whole name."""
        own, last = name.meanings[0], self.at(name.end - 1, Category, costs.RELATIVE)
        kinds = (each.meanings[0] for each in last if each.end == name.end)
        ends = union(kind.ends for kind in kinds if isinstance(kind, Category))
        parts = (p.meanings[0] for p in names if p[:2] == (name.start, name.end - 1))
        is_other = isinstance(own, Things) and not own.ends & ends
        return is_other and any(isinstance(part, Things) and part.ends & ends for part in parts)


def _mark(question: Question, n: int) -> str | None:
    """The punctuation before a word: a comma, a bracket or the end of a sentence."""
    tokens = question.tokens
    gap = question.text[tokens[n - 1].end : tokens[n].start] if n else ""
    names = (m.match.name for m in question.things if m.span.end == n and m.match)
    if not gap.strip() or any(name.endswith(gap.strip()) for name in names):  # Jr.
        return None
    if re.search(r"[?!;]|\.\s", gap):
        return STOP
    return "," if re.search("[,:]", gap) else "(" if "(" in gap else None
