"""Why a question has no reading: a name that the graph lacks, or words that cannot be placed."""

from dataclasses import dataclass, replace

from dialogue.reading import Reading
from dialogue.understanding.mentions import Mention, Question, Span
from dialogue.understanding.rules import Candidate, candidates
from kg import Term

_STAND_IN = Term.mint("term", "unknown")


@dataclass(frozen=True, slots=True)
class Unknown:
    name: str
    suggestions: list[str]


@dataclass(frozen=True, slots=True)
class Unread:
    words: list[str]
    partial: Reading | None  # the reading that places the most of the others


def explain(question: Question) -> Unknown | Unread:
    if span := _missing_name(question):
        name = question.typed(span)
        suggestions = question.lexicon.lookup.snapshot.names.near(name)
        # Bare words that resemble nothing are not evidently a name.
        if suggestions or len(span.positions) < len(question.tokens):
            return Unknown(name, suggestions)
    partial = min(
        (c for c in candidates(question) if not _is_a_label(c, question)),
        key=lambda c: (
            c.thing.misspelt,
            len(c.unread),
            c.thing.term in question.lexicon.lookup.vocabulary,
            c.thing.term.is_literal,
        ),
        default=None,
    )
    content = [n for n, token in enumerate(question.tokens) if not token.is_small]
    positions = partial.unread if partial else content or range(len(question.tokens))
    telling = [n for n in positions if n in content] or positions
    words = [question.typed(Span(n, n + 1)) for n in telling]
    return Unread(words, partial.reading if partial and not partial.thing.misspelt else None)


def _is_a_label(candidate: Candidate, question: Question) -> bool:
    """Whether its subject is a text that is also the name of a thing."""
    thing = candidate.thing
    return thing.term.is_literal and any(
        other.span == thing.span and not other.term.is_literal for other in question.things
    )


def _missing_name(question: Question) -> Span | None:
    """The shortest span that would complete a reading, if only it named something."""
    lost = question.unmentioned()
    if not lost or any(question.tokens[n].is_operator for n in lost):
        return None
    for span in sorted(question.spans(), key=lambda span: len(span.positions)):
        tokens = question.tokens[span.start : span.end]
        if (
            span.start > lost[0]
            or span.end <= lost[-1]
            or tokens[0].is_small
            or tokens[-1].is_small
        ):
            continue
        # "The flavour of Texas" is a known thing and an unknown word, not an unknown thing.
        holds_thing = any(set(m.span.positions) < set(span.positions) for m in question.things)
        if holds_thing and any(token.is_small for token in tokens):
            continue
        trial = replace(question, things=[Mention(span, _STAND_IN, "")])
        if any(not candidate.unread for candidate in candidates(trial)):
            return span
    return None
