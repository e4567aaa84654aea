"""The three grammars. They word the same passages differently, and never choose among them."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from dialogue.english.text import capitalised, one_line
from dialogue.lookup import Lookup
from dialogue.response import Grammar
from dialogue.telling.account import Value
from dialogue.telling.clauses import Clause, Frame, Passage, clauses, span, worded
from kg import Term
from kg.vocabulary import RDF

_JOINABLE = 70  # characters of a clause that can share its sentence
_PERSON = re.compile(r"(person|people|human|man|child|staff|employee|\w{3}(er|or|ist|ian|ent|ee))$")


@dataclass(frozen=True, slots=True)
class Subject:
    name: str
    pronoun: bool  # whether it may be called "it"


Told = tuple[str, tuple[Value, ...]]  # a sentence, and the values that it states


def subject_of(lookup: Lookup, term: Term, name: str) -> Subject:
    """Whatever might be a person is called by name throughout, which is never wrong."""
    kinds = [lookup.noun(kind) for kind in lookup.kinds([term])[term]]
    is_vague = all(kind in ("item", "entity", "record", "agent") for kind in kinds)
    may_be_person = any(map(_PERSON.search, kinds)) or (is_vague and not term.is_literal)
    return Subject(one_line(name), pronoun=not may_be_person)


def tell(grammar: Grammar, lookup: Lookup, subject: Subject, page: Sequence[Passage]) -> list[Told]:
    return [(_closed(text), values) for text, values in _GRAMMARS[grammar](lookup, subject, page)]


def _narrative(lookup: Lookup, subject: Subject, page: Sequence[Passage]) -> Iterator[Told]:
    """Flowing prose: short clauses share a sentence, and "it" stands for the subject."""
    left = [clause for passage in page for clause in clauses(lookup, passage)]
    named = False
    while left:
        clause = left.pop(0)
        if named and subject.pronoun:
            text = _sentence(clause, "It", "it", f"Its {clause.noun}")
        else:
            text = _named_sentence(clause, subject, possessive=named)
        values = clause.values
        if left and (joined := _joined(clause, left[0], subject)):
            text, values = text + joined, values + left.pop(0).values
        named = True
        yield text, values


def _formal(lookup: Lookup, subject: Subject, page: Sequence[Passage]) -> Iterator[Told]:
    """One statement a sentence, each naming its subject, so that any can be quoted alone."""
    for index, clause in enumerate(c for passage in page for c in clauses(lookup, passage)):
        text = _named_sentence(clause, subject, possessive=False)
        if index == 0:
            is_own_word = clause.frame is Frame.POSSESSION and " of " not in clause.noun
            opening = "the" + text[3:] if is_own_word else text
            text = f"According to the record, {opening}"
        yield text, clause.values


def _terse(lookup: Lookup, subject: Subject, page: Sequence[Passage]) -> Iterator[Told]:
    """Notes: each property, a colon, and its values."""
    for index, passage in enumerate(page):
        strand = passage.strand
        items = [worded(value, whole=passage.tier is None) for value in passage.values]
        if passage.left and not passage.offset:
            items.append(f"+{passage.left:,} more")
        listed = ("; " if any(", " in item for item in items) else ", ").join(items) + span(passage)
        label = lookup.phrase(strand.predicate).label
        if not strand.outward:
            label = _inverse_label(lookup, passage, "it" if index else subject.name)
        if index:
            yield f"{capitalised(label)}: {listed}", passage.values
        elif strand.outward and strand.predicate == RDF.type:
            yield f"{subject.name}: {listed}", passage.values
        else:
            heading = label if subject.name in label else f"{subject.name}, {label}"
            yield f"{heading}: {listed}", passage.values


_GRAMMARS: dict[Grammar, Callable[[Lookup, Subject, Sequence[Passage]], Iterator[Told]]] = {
    Grammar.NARRATIVE: _narrative,
    Grammar.FORMAL: _formal,
    Grammar.TERSE: _terse,
}


def _inverse_label(lookup: Lookup, passage: Passage, subject: str) -> str:
    [clause] = clauses(lookup, passage)
    if clause.frame is Frame.INVERSE:
        return f"{lookup.phrase(passage.strand.predicate).label} {subject}"
    return clause.noun or clause.heading


def _sentence(clause: Clause, as_subject: str, as_object: str, possession: str) -> str:
    if clause.frame is Frame.INVERSE:
        return f"{clause.text} {as_object}{clause.tail}"
    start = possession if clause.frame is Frame.POSSESSION else as_subject
    return f"{start} {clause.text}{clause.tail}"


def _named_sentence(clause: Clause, subject: Subject, *, possessive: bool) -> str:
    name = subject.name
    # "The date of birth of Ann" stutters.
    use_apostrophe = possessive or " of " in clause.noun
    possession = f"{name}'s {clause.noun}" if use_apostrophe else f"The {clause.noun} of {name}"
    return _sentence(clause, name, name, possession)


def _joined(first: Clause, second: Clause, subject: Subject) -> str | None:
    """How the second clause goes on from the first, if they read well as one sentence."""
    if first.frame is not second.frame or first.frame is Frame.INVERSE or first.tail or second.tail:
        return None
    if max(len(first.text), len(second.text)) > _JOINABLE or first.text.endswith("”"):
        return None
    if first.frame is Frame.POSSESSION:
        return f", and {'its' if subject.pronoun else 'the'} {second.noun} {second.text}"
    verb, rest = second.text.split(" ", 1)
    is_list = " and " in first.text or " and " in second.text
    if verb in ("is", "was") and first.text.startswith(f"{verb} ") and not is_list:
        return f" and {rest}"
    return f"{',' * is_list} and {second.text}"


def _closed(text: str) -> str:
    return text if text.endswith((".", ".”", "!”", "?”", "…”")) else text + "."
