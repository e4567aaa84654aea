"""The phrases of a question that were taught. Each stands for the phrases of its meaning."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from dialogue.composing import costs
from dialogue.composing.lattice import Lattice
from dialogue.composing.phrases import Glue, Meaning, Phrase, Property, Things, Use
from dialogue.composing.voice import uses
from dialogue.english.text import singular
from dialogue.lesson import OTHERS_ONLY, Lesson
from dialogue.understanding.lexicon import Lexicon
from dialogue.understanding.mentions import Mention, Question, Span, find_mentions
from dialogue.understanding.tokens import tokenise
from kg.words import name_key

_MOST_WAYS = 4  # to take one meaning
Way = tuple[float, tuple[Meaning, ...]]


def taught_phrases(question: Question, lessons: Iterable[Lesson]) -> Iterator[Phrase]:
    for span, lesson in _occurrences(question, lessons):
        cost = costs.TAUGHT + costs.LONGER_NAME * (len(span.positions) - 1)
        if not lesson.meaning:
            yield Phrase(*span, (Glue("<taught>"),), cost - costs.TAUGHT)
        for more, meanings in ways_to_take(question.lexicon, lesson.meaning):
            first = meanings[0]
            if len(meanings) == 1 and isinstance(first, Property) and first.forward:
                for use, forward, doubt in uses(question, span, first.field):
                    own = first._replace(use=use, forward=forward)
                    yield Phrase(*span, (own,), cost + more + doubt)
            else:
                yield Phrase(*span, meanings, cost + more)


def is_taught(question: Question, lessons: Iterable[Lesson]) -> bool:
    """Whether it has a taught phrase that is more than a name."""
    named = {mention.span for mention in question.things if mention.match is None}
    return any(span not in named for span, _ in _occurrences(question, lessons))


def add_taught_names(question: Question, lessons: Iterable[Lesson]) -> None:
    """Another name for a thing serves wherever its own would, in a description too."""
    for span, lesson in _occurrences(question, lessons):
        for _, (first, *rest) in ways_to_take(question.lexicon, lesson.meaning)[:1]:
            if isinstance(first, Things) and not rest:
                question.things += (Mention(span, t, question.typed(span)) for t in first.terms)


@lru_cache(maxsize=4096)
def ways_to_take(lexicon: Lexicon, meaning: str) -> list[Way]:
    """The likeliest runs of phrases that cover a meaning. None, if a word of it is unknown."""
    question = Question(meaning, lexicon)
    find_mentions(question)
    lattice, size = Lattice(question), len(question.tokens)
    ways: dict[int, list[Way]] = defaultdict(list, {0: [(0.0, ())]})
    for start in range(size):
        for phrase in lattice.phrases[start]:
            first = phrase.meanings[0]
            is_verb = isinstance(first, Property) and first.use is not Use.NOUN
            doubt = costs.WORD_FORM * (is_verb and phrase.end == size)
            for cost, meanings in sorted(ways[start], key=lambda way: way[0])[: 2 * _MOST_WAYS]:
                ways[phrase.end].append((cost + phrase.cost + doubt, meanings + phrase.meanings))
    best = sorted(ways[size], key=lambda way: way[0])[:_MOST_WAYS] if size else []
    return [(cost - best[0][0], way) for cost, way in best if cost < best[0][0] + costs.RELATIVE]


def _occurrences(question: Question, lessons: Iterable[Lesson]) -> Iterator[tuple[Span, Lesson]]:
    words = [None if token.quoted else _key(token.word) for token in question.tokens]
    for lesson in lessons:
        wanted = _keys(lesson.phrase)
        if wanted and wanted[0] in words and lesson != OTHERS_ONLY:
            for start in range(len(words)):
                if words[start : start + len(wanted)] == wanted:
                    yield Span(start, start + len(wanted)), lesson


@lru_cache(maxsize=20_000)
def _keys(phrase: str) -> list[str]:
    return [_key(token.word) for token in tokenise(phrase)]


def _key(word: str) -> str:
    return name_key(singular(word))
