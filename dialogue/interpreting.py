"""What a question means. The simple rules try first, and the composer takes the rest."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from dialogue.composing.checking import borrows
from dialogue.composing.choosing import Tried
from dialogue.composing.composer import compose
from dialogue.composing.draft import Draft
from dialogue.composing.following import draft_of
from dialogue.composing.taught import add_taught_names, is_taught
from dialogue.composing.terrain import terrain_for
from dialogue.lesson import Lesson
from dialogue.lookup import Lookup
from dialogue.plan import Connection
from dialogue.planning import rules_for
from dialogue.reading import Reading
from dialogue.response import Path
from dialogue.state import ConversationState
from dialogue.understanding.choice import choose, finds_something
from dialogue.understanding.connections import connections
from dialogue.understanding.lexicon import Lexicon
from dialogue.understanding.mentions import Question, find_mentions, find_misspellings
from dialogue.understanding.references import PERSONAL, Context, ordinals, references
from dialogue.understanding.rules import could_be_simple
from dialogue.understanding.tokens import DESCRIBING

_LIKELY = 1.0  # the cost below which a composed reading displaces a simple one
_SINGULAR = {"it", "its", *PERSONAL}


class Understood(NamedTuple):
    question: Question
    meanings: Sequence[Reading] | Sequence[Tried] | Sequence[Connection]  # several are a choice
    path: Path = Path.GROUNDED
    unread: Sequence[int] = ()  # with no meaning, where the composer stopped


def interpret(
    text: str, lexicon: Lexicon, lessons: Sequence[Lesson], state: ConversationState, limit: int
) -> Understood:
    """Changes nothing. `limit` bounds the rows that come with a composed meaning."""
    question = Question(text, lexicon)
    find_mentions(question)
    add_taught_names(question, lessons)
    understood = _attempt(question, lessons, state, limit)
    if not understood.meanings and find_misspellings(question, understood.unread):
        return _attempt(question, lessons, state, limit)
    return understood


def _attempt(
    question: Question, lessons: Sequence[Lesson], state: ConversationState, limit: int
) -> Understood:
    if joined := connections(question):
        return Understood(question, joined)
    lookup, words = question.lexicon.lookup, question.words()
    path, readings = _simple(question, state)
    is_edit = words[1:2] == ["about"] or words[:1] == ["and"] or path is Path.DISCOURSE
    is_edit = bool(is_edit and state.draft and _SINGULAR.isdisjoint(words))
    is_whole = all(
        each.predicate is None
        or (finds_something(lookup, each) and not rules_for(lookup).adds_to(each.predicate))
        for each in readings
    )
    names = (each.term not in lookup.vocabulary for each in question.things)
    if PERSONAL.intersection(words) and not (state.draft or any(names)):
        # The simple rules know who may be a person. If they found one, they have the last word.
        people = references(question, _context(state))
        state, is_whole = state if people else ConversationState(), True
    picked = list(ordinals(question, state.listed))
    if readings and is_whole and (picked or not (is_edit or is_taught(question, lessons))):
        return Understood(question, readings, path)
    is_topic = not _SINGULAR.isdisjoint(words) and "also" not in words
    topic = draft_of(terrain_for(lookup), state.reading) if state.reading else None
    lasts = [topic, state.draft] if is_topic else [state.draft or topic]
    asked = replace(question, things=[*question.things, *picked]) if picked else question
    found, follows, unread = compose(
        asked, lessons, [] if picked else [*filter(None, lasts)], limit
    )
    if (
        readings
        and path is Path.DISCOURSE
        and is_topic
        and (own := _of_topic(question, lessons, state, limit))
    ):
        found, follows = own, True
    if readings and path is Path.DISCOURSE:
        found = [each for each in found if not _turns_back(each.draft)]
    if readings and not any(_displaces(lookup, each) for each in found):
        return Understood(question, readings, path)
    return Understood(
        question, found, Path.DISCOURSE if follows or picked else Path.GROUNDED, unread
    )


def _of_topic(
    question: Question, lessons: Sequence[Lesson], state: ConversationState, limit: int
) -> list[Tried]:
    """After an answer of several things, "it" is the topic alone, and not the way to them."""
    if len(state.answered) < 2:
        return []
    asked = replace(question, things=[*question.things, *references(question, _context(state))])
    found = compose(asked, lessons, [], limit).found
    return found if any(_displaces(question.lexicon.lookup, each) for each in found) else []


def _displaces(lookup: Lookup, composed: Tried) -> bool:
    is_likely = bool(composed.rows) and composed.cost < _LIKELY
    return is_likely and not borrows(terrain_for(lookup), composed.draft)


def _turns_back(draft: Draft) -> bool:
    """Whether it retraces a step that no word asks for, and so swaps a thing for its siblings."""
    steps = ((spot, draft.spots[spot.parent]) for spot in draft.spots if spot.parent is not None)
    return any(
        not spot.said and (spot.predicate, spot.outward) == (last.predicate, not last.outward)
        for spot, last in steps
    )


def _simple(question: Question, state: ConversationState) -> tuple[Path, list[Reading]]:
    """A description, or one property of one thing: on its own, or else with the topic."""
    if not could_be_simple(question):
        return Path.GROUNDED, []
    path, readings = Path.GROUNDED, choose(question)
    # With a topic, "and the population?" asks for a value, not for what a population is.
    properties = question.lexicon.lookup.schema.properties
    is_elliptical = not DESCRIBING.intersection(question.words()) and any(
        reading.predicate is None and reading.subject in properties for reading in readings
    )
    if (not readings or is_elliptical) and (state.reading or state.listed):
        again = choose(replace(question, things=references(question, _context(state))))
        path, readings = (Path.DISCOURSE, again) if again else (path, readings)
    last, is_echo = state.reading, question.words(0, 2) == ["what", "about"]
    if is_echo and last and last.predicate and readings and not readings[0].predicate:
        return Path.DISCOURSE, [
            replace(last, subject=each.subject, spellings=each.spellings, remarks=each.remarks)
            for each in readings
        ]
    return path, readings


def _context(state: ConversationState) -> Context:
    answered = [referent.term for referent in state.answered]
    return Context(state.reading, answered, state.listed, state.person)
