"""What the conversation offers for `it`, `she`, `the second one`, or a subject left unsaid."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dialogue.english.questions import ORDINALS
from dialogue.persons import is_person
from dialogue.understanding.mentions import Mention, Question, Span
from dialogue.understanding.tokens import POSSESSIVES, PRONOUNS
from kg import Term

_PERSONAL = {"he", "she", "him", "her", "his"}
_PLURAL = {"they", "them", "their"}


class Context(NamedTuple):
    topic: Term | None
    answered: Sequence[Term]  # by the last answer
    listed: Sequence[Term]  # by the last answer that gave several, as they were shown


def references(question: Question, context: Context) -> list[Mention]:
    found = list(_ordinals(question, context.listed))
    pronouns = pronoun_positions(question)
    for n in pronouns:
        for term, recency in _antecedents(question, question.tokens[n].word, context):
            found.append(Mention(Span(n, n + 1), term, "it", recency=recency))
    if not pronouns and not found:
        end = Span(len(question.tokens), len(question.tokens))
        found = [Mention(end, t, "it", recency=r) for t, r in _antecedents(question, "", context)]
    return found


def pronoun_positions(question: Question) -> list[int]:
    tokens = enumerate(question.tokens)
    return [n for n, token in tokens if token.is_small and token.word in PRONOUNS | POSSESSIVES]


def position(word: str, count: int) -> int | None:
    """The place, from 1, that `2`, `2nd`, `second` or `last` names."""
    if match := re.fullmatch(r"#?([0-9]{1,3})(st|nd|rd|th)?", word):
        return int(match[1])
    return {**{name: n for n, name in enumerate(ORDINALS, 1)}, "last": count}.get(word)


def _ordinals(question: Question, listed: Sequence[Term]) -> Iterator[Mention]:
    words = question.words()
    for n, word in enumerate(words):
        place = position(word, len(listed)) if words[n - 1 : n] == ["the"] else None
        if place and place <= len(listed) and not word.isdigit():
            end = n + 1 + (words[n + 1 : n + 2] == ["one"])
            yield Mention(Span(n, end), listed[place - 1], word, recency=0)


def _antecedents(question: Question, word: str, context: Context) -> Iterator[tuple[Term, int]]:
    """The topic comes before the answer. Between two people, the data or the user must say."""
    several = len(context.answered) > 1
    if context.topic is None or (several and word in _PLURAL):  # no reading holds several things
        return
    for recency, term in enumerate([context.topic, *(() if several else context.answered)]):
        person = is_person(question.lexicon.lookup, term)
        if word in _PERSONAL and person is not False:
            yield term, int(person is None)
        elif word not in _PERSONAL and not (person and word in ("it", "its")):
            yield term, recency
