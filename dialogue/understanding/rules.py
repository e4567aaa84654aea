"""Step 2: the rules that compose mentions into readings.

Each rule yields every reading that it can make, with the words that it leaves over. Their
examples are in tests/dialogue/test_questions.py, under the same names.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace

from dialogue.english.text import is_plural
from dialogue.english.verbs import doer_of, verb_of
from dialogue.reading import Reading
from dialogue.understanding.direction import directions
from dialogue.understanding.lexicon import content_words
from dialogue.understanding.mentions import Mention, Question
from dialogue.understanding.tokens import (
    ARTICLES,
    ASKING,
    BE,
    DESCRIBING,
    DO,
    HAVE,
    LINKING,
    POSSESSIVES,
    WH_WORDS,
)
from kg import Kind, Sort, Term
from kg.vocabulary import RDF, RDFS

_ANYWHERE = WH_WORDS | BE | ARTICLES | ASKING
_AROUND_A_NAME = {*_ANYWHERE, *DESCRIBING, "do", "everything", "known", "information", "details"}
_AROUND_A_PROPERTY = {*_ANYWHERE, *DO, *HAVE, *LINKING, "all", "about"} - {"more"}
_AROUND_A_KIND = {*_ANYWHERE, "list", "all", "there", "exist", "do", "we", "have"} - {"more"}
_NAMING = {"of", "named", "called"}  # the city of Austin


@dataclass(frozen=True, slots=True)
class Candidate:
    reading: Reading
    thing: Mention
    used: tuple[Mention, ...]
    unread: tuple[int, ...]  # positions of the words that it does not account for
    prop: Mention | None = None
    doubt: int = 0


@dataclass(frozen=True, slots=True)
class _Subject:
    """A thing, perhaps with its kind beside it: `the state of Texas`, `Brand (class)`."""

    thing: Mention
    used: tuple[Mention, ...]
    positions: frozenset[int]


def candidates(question: Question) -> Iterator[Candidate]:
    kinds = question.lexicon.lookup.kinds(m.term for m in question.things) if question.kinds else {}
    for kind in question.kinds:
        yield from things_of_a_kind(question, kind)
    for thing in question.things:
        for subject in _subjects(question, thing, kinds):
            if thing.span.positions:
                yield what_is_x(question, subject)
            for prop in question.properties:
                if subject.positions.isdisjoint(prop.span.positions):
                    yield from property_of_x(question, subject, prop)


def what_is_x(question: Question, subject: _Subject) -> Candidate:
    """What is X? Who is X? Describe X. Tell me about the city of X. X."""
    thing = subject.thing
    unread = _unread(question, subject.positions, _AROUND_A_NAME)
    reading = Reading(thing.term, spellings=thing.spellings)
    # "The state of Austin" more likely asks for a state than says that Austin is one.
    doubt = any(
        question.tokens[n].word == "of" for n in subject.positions - {*thing.span.positions}
    )
    return Candidate(reading, thing, subject.used, unread, doubt=doubt)


def things_of_a_kind(question: Question, kind: Mention) -> Iterator[Candidate]:
    """List the planets. What planets are there?"""
    if is_plural(kind.typed.lower()) and not _has_subclasses(question, kind.term):
        unread = _unread(question, kind.span.positions, _AROUND_A_KIND) + _yes_or_no(question)
        yield Candidate(Reading(kind.term, RDF.type, outward=False), kind, (kind,), unread, doubt=1)


def property_of_x(question: Question, subject: _Subject, prop: Mention) -> Iterator[Candidate]:
    """The capital of X; X's capital; who owns X; what X depends on; which team owns X."""
    thing, lexicon = subject.thing, question.lexicon
    if not _is_same_word(prop, question):
        return
    allowed = _AROUND_A_PROPERTY | lexicon.particles(prop.term)
    if "as" in question.words():  # has Austin as its capital
        allowed |= POSSESSIVES
    taken = subject.positions | {*prop.span.positions}
    for outward, doubt in directions(question, thing, prop):
        ends = lexicon.lookup.schema.ends(prop.term, subjects=not outward)
        if (outward and thing.term.is_literal) or not _can_answer(question.words(), ends):
            continue
        reading = Reading(thing.term, prop.term, outward, spellings=thing.spellings)
        counting = _how_many(question, prop, ends) if outward else ()
        unread = _unread(question, {*taken, *counting}, allowed) + _yes_or_no(question)
        plain = Candidate(reading, thing, (*subject.used, prop), unread, prop, doubt)
        yield plain
        for kind in _answer_kinds(question, prop, taken, ends):
            yield replace(
                plain,
                reading=replace(reading, answer_kind=kind.term),
                used=(*plain.used, kind),
                unread=tuple(n for n in unread if n not in kind.span.positions),
            )


def _subjects(
    question: Question, thing: Mention, kinds: Mapping[Term, list[Term]]
) -> Iterator[_Subject]:
    own = frozenset(thing.span.positions)
    yield _Subject(thing, (thing,), own)
    for kind in question.kinds:
        if kind.term in kinds.get(thing.term, ()) and own.isdisjoint(kind.span.positions):
            start, end = min(kind.span.start, thing.span.start), max(kind.span.end, thing.span.end)
            between = [
                n for n in range(start, end) if n not in own and n not in kind.span.positions
            ]
            words = {question.tokens[n].word for n in between}
            if not words or (kind.span.start == start and len(between) == 1 and words <= _NAMING):
                yield _Subject(thing, (thing, kind), frozenset(range(start, end)))


def _answer_kinds(
    question: Question, prop: Mention, taken: frozenset[int], ends: Collection[Kind | Sort]
) -> Iterator[Mention]:
    """Kinds that say what the answer is: `which team owns X`, `the capital city of X`."""
    for kind in question.kinds:
        before = question.words(0, kind.span.start)
        is_asked = before[-1:] in (["which"], ["what"]) or set(before) <= _ANYWHERE | {
            "all",
            "list",
        }
        is_placed = (is_asked and "of" not in question.words(kind.span.end, kind.span.end + 1)) or (
            kind.span.start == prop.span.end
        )
        is_possible = taken.isdisjoint(kind.span.positions) and Kind(kind.term) in ends
        # The members of a subclass would be missed, and a partial list is a wrong one.
        if is_placed and is_possible and not _has_subclasses(question, kind.term):
            yield kind


def _has_subclasses(question: Question, kind: Term) -> bool:
    return bool(question.lexicon.lookup.triples(None, [RDFS.subClassOf], [kind], limit=1))


def _is_same_word(prop: Mention, question: Question) -> bool:
    """`director` may stand for `directed`, but `direction` may not stand for `director`."""
    typed = content_words(prop.typed)[-1:]
    named = content_words(question.lexicon.lookup.phrase(prop.term).text)[-1:]
    words = typed + named
    return not any(map(doer_of, words)) or all(verb_of(word) or doer_of(word) for word in words)


def _can_answer(words: list[str], ends: Collection[Kind | Sort]) -> bool:
    """`When` asks for a date or a year, and `who` and `where` for anything else."""
    times = [end in (Sort.DATE, Sort.NUMBER) for end in ends]
    if "when" in words:
        return any(times)
    return not ({"who", "where"}.intersection(words) and all(times))


def _how_many(question: Question, prop: Mention, ends: Collection[Kind | Sort]) -> range:
    """The first words of `How many moons does X have?`, where the property is that number."""
    start = max(prop.span.start - 2, 0)
    is_asked = question.words(start, prop.span.start) == ["how", "many"]
    is_count = is_plural(question.lexicon.lookup.phrase(prop.term).text) and ends == {Sort.NUMBER}
    return range(start, prop.span.start) if is_asked and is_count else range(0)


def _yes_or_no(question: Question) -> tuple[int, ...]:
    """The first word of `Does X have a capital?`, which a list does not answer."""
    first, *rest = question.words()
    return (0,) if first in BE | DO | HAVE and rest[:1] != ["you"] else ()


def _unread(question: Question, taken: Collection[int], allowed: set[str]) -> tuple[int, ...]:
    return tuple(
        n
        for n, token in enumerate(question.tokens)
        if n not in taken
        and (token.quoted or token.word not in allowed)
        and not (n == 0 and token.word in ("and", "list") and "of" in allowed)
    )
