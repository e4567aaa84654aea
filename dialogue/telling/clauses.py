"""One strand as a clause, which a grammar then fits to its subject."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from dialogue.english.phrases import PREPOSITIONS, Form, Phrase
from dialogue.english.text import (
    common_noun,
    is_plural,
    one_line,
    plural,
    quoted,
    series,
    singular,
    with_article,
)
from dialogue.english.verbs import base_of, verb_of
from dialogue.lookup import Lookup
from dialogue.telling.account import MENTIONED_IN, Strand, Value
from dialogue.telling.blanks import restricts
from dialogue.telling.importance import Tier
from kg import Kind, Sort
from kg.vocabulary import RDF, RDFS

_LONGEST_QUOTE = 280  # in a description; asking for the property gives all of it
_WEB_PAGE = re.compile(r"https?://.*(\.\w{2,4}|\?.*|/\d+)")


class Frame(Enum):
    PREDICATE = auto()  # Mars [orbits the Sun]
    POSSESSION = auto()  # Mars's [radius] [is 3389]
    INVERSE = auto()  # [Phobos and Deimos orbit] Mars


@dataclass(frozen=True, slots=True)
class Passage:
    """The values of a strand that one page tells."""

    strand: Strand
    values: tuple[Value, ...]
    offset: int = 0
    tier: Tier | None = None  # None when the property itself was asked for

    @property
    def left(self) -> int:
        return self.strand.total - self.offset - len(self.values)


@dataclass(frozen=True, slots=True)
class Clause:
    frame: Frame
    text: str
    values: tuple[Value, ...]
    noun: str = ""  # what is possessed
    heading: str = ""  # a PREDICATE's gist without its values: "owns", "capital of"
    tail: str = ""  # follows the whole sentence: ", among them A and B"


def clauses(lookup: Lookup, passage: Passage) -> Iterator[Clause]:
    strand = passage.strand
    restrictions = defaultdict(list)
    if strand.outward and strand.predicate in (RDF.type, RDFS.subClassOf):
        for value in passage.values:
            if value.restriction:
                restrictions[value.restriction[:2]].append(value)
    if restrictions:
        plain = tuple(value for value in passage.values if not value.restriction)
        passage = replace(passage, values=plain, offset=0, strand=replace(strand, total=len(plain)))
    if passage.values:
        yield _ClauseWriter(lookup, passage).clause()
    for _, values in sorted(restrictions.items(), key=lambda item: item[0][1]):
        text = restricts([value.restriction for value in values if value.restriction])
        yield Clause(Frame.PREDICATE, text, tuple(values))


def worded(value: Value, *, whole: bool = True) -> str:
    """A value as it stands in a sentence."""
    text = one_line(value.cell)
    if value.term.sort is Sort.IRI:
        is_page = value.cell == value.term.local_name and _WEB_PAGE.fullmatch(value.term.value)
        return one_line(value.term.value) if is_page and "#" not in value.term else text
    if value.term.is_blank or (text and text.count(" ") < 6 and text[-1] not in ".!?"):
        return text
    if not whole and len(text) > _LONGEST_QUOTE:
        start = text[:_LONGEST_QUOTE]
        ends = [match.end() for match in re.finditer(r"[a-z)]\.(?= [A-Z]|\\n)", start)]
        text = start[: ends[-1]] + " …" if ends else start.rsplit(" ", 1)[0] + "…"
    return quoted(text)


class _ClauseWriter:
    def __init__(self, lookup: Lookup, passage: Passage) -> None:
        self._lookup = lookup
        self._passage = passage
        self._strand = strand = passage.strand
        self._phrase: Phrase = lookup.phrase(strand.predicate)
        self._first = passage.values[0].term
        self._many = strand.total > 1
        self._items = [worded(value, whole=passage.tier is None) for value in passage.values]

    def clause(self) -> Clause:
        standard = self._standard()
        return standard or (self._outward() if self._strand.outward else self._inward())

    def _standard(self) -> Clause | None:
        """Wordings for what every graph has: classes, descriptions and aliases."""
        predicate, values = self._strand.predicate, self._passage.values
        if predicate == MENTIONED_IN:
            return self._predicate(f"appears in the definition{'s' * self._many} of")
        if not self._strand.outward:
            return self._possession("instance") if predicate == RDF.type else None
        if predicate in (RDF.type, RDFS.subClassOf):
            nouns = (v.cell if v.term.is_blank else one_line(common_noun(v.cell)) for v in values)
            self._items = [
                with_article(noun) if predicate == RDF.type and not value.term.is_blank else noun
                for noun, value in zip(nouns, values, strict=True)
            ]
            return self._predicate("is" if predicate == RDF.type else "is a kind of")
        if self._passage.tier is Tier.DESCRIPTION and self._first.is_literal:
            self._items = [item if item[0] == "“" else quoted(item) for item in self._items]
            return self._predicate("is described as")
        return self._predicate("is also known as") if self._passage.tier is Tier.ALIAS else None

    def _outward(self) -> Clause:
        form, text, sort = self._phrase.form, self._phrase.text, self._first.sort
        if not self._many and (flag := self._flag()):
            return flag
        if form is Form.NOUN:
            if sort is Sort.NUMBER and not self._many and is_plural(text):
                noun = singular(text) if self._items == ["1"] else text
                return self._clause(Frame.PREDICATE, f"has {self._items[0]} {noun}")
            return self._possession(text)
        if form is Form.NOUN_VERB:
            noun, verb = text.rsplit(" ", 1)
            return self._clause(Frame.POSSESSION, f"{verb} {self._objects()}", noun)
        if form is Form.EVENT and sort in (Sort.DATE, Sort.NUMBER):
            is_year = re.fullmatch(r"[12]\d\d\d", self._first.value)
            when = " in" if is_year else " on" if sort is Sort.DATE else ""
            return self._predicate(f"{'' if text == 'died' else 'was '}{text}{when}")
        if form is Form.EVENT and self._first.is_literal:
            return self._possession(f"{quoted(text)} value")
        if form is Form.STATE and self._first.is_literal and not self._has_particle():
            return self._possession(f"{quoted(text)} status")
        return self._predicate(self._verb_phrase(plural=False))

    def _flag(self) -> Clause | None:
        """`is deprecated`, `is not active`."""
        truth = {"true": "", "1": "", "yes": "", "false": "not ", "0": "not ", "no": "not "}
        answer = self._first.value.lower()
        is_adjective = self._phrase.form in (Form.STATE, Form.EVENT) and not self._has_particle()
        if is_adjective and answer in truth and self._first.sort in (Sort.BOOLEAN, Sort.TEXT):
            return self._clause(Frame.PREDICATE, f"is {truth[answer]}{self._phrase.text}")
        return None

    def _inward(self) -> Clause:
        form, text = self._phrase.form, self._phrase.text
        if form is Form.NOUN:
            usage = self._lookup.schema.properties[self._strand.predicate]
            noun = singular(text)
            role = f"the {noun}" if usage.facts == usage.subjects else with_article(noun)
            return self._predicate(f"is {role} of")
        if form is Form.NOUN_OF:
            return self._possession(text)
        if form is Form.NOUN_VERB:
            return self._predicate(f"is in the {text.rsplit(' ', 1)[0]} of")
        if form is Form.PASSIVE and len(self._phrase.words) == 2:
            if verb := verb_of(self._phrase.words[0]):
                return self._predicate(verb.past if verb.is_act else verb.present)
        if self._first.is_literal or (form is Form.EVENT and self._has_literal_values()):
            return self._predicate(f"is the {quoted(text)} value of")
        return self._clause(
            Frame.INVERSE, f"{self._objects()} {self._verb_phrase(plural=self._many)}"
        )

    def _verb_phrase(self, *, plural: bool) -> str:
        """What stands between a fact's subject and its object."""
        form, text = self._phrase.form, self._phrase.text
        first, *rest = self._phrase.words
        verb = verb_of(first)
        if form is Form.EVENT:
            return text
        if form is Form.VERB:
            is_past = verb is not None and first == verb.past
            return " ".join([base_of(first) if plural and not is_past else first, *rest])
        if form is Form.NOUN_OF:
            return f"is {text if text == 'part' else self._role(text)} of"
        if verb and verb.is_act and first == verb.participle:
            is_active = first in (
                "died",
                "acted",
                "appeared",
                "occurred",
                "starred",
                "participated",
            )
            return text if is_active else f"{'were' if plural else 'was'} {text}"
        return f"{'are' if plural else 'is'} {text}"

    def _role(self, noun: str) -> str:
        return (
            f"the {noun}"
            if noun in ("location", "capital", "head", "source")
            else with_article(noun)
        )

    def _has_particle(self) -> bool:
        return bool(PREPOSITIONS.intersection(self._phrase.words))

    def _has_literal_values(self) -> bool:
        ends = self._lookup.schema.ends(self._strand.predicate)
        return all(isinstance(end, Sort) and end > Sort.BLANK for end in ends)

    def _predicate(self, verb: str) -> Clause:
        heading = re.sub("^is (the |an? )?", "", verb)
        return replace(self._clause(Frame.PREDICATE, f"{verb} {self._objects()}"), heading=heading)

    def _possession(self, noun: str) -> Clause:
        if self._is_summary:
            return self._clause(
                Frame.PREDICATE, f"has {self._strand.total:,} {plural(noun)}", plural(noun)
            )
        is_mass = is_plural(noun) and self._first.is_literal  # its languages are "fa, ps"
        if self._many or is_mass:
            return self._clause(Frame.POSSESSION, f"are {self._objects()}", plural(noun))
        return self._clause(Frame.POSSESSION, f"is {self._objects()}", singular(noun))

    @property
    def _is_summary(self) -> bool:
        return self._passage.offset == 0 and self._passage.left > 0

    def _objects(self) -> str:
        if not self._is_summary:
            return series(self._items)
        ends = self._lookup.schema.ends(self._strand.predicate, subjects=not self._strand.outward)
        [end, *others] = ends or [Sort.IRI]
        if isinstance(end, Kind) and end.typed and not others:
            return f"{self._strand.total:,} {plural(self._lookup.noun(end.term))}"
        return f"{self._strand.total:,} {'values' if self._first.is_literal else 'things'}"

    def _clause(self, frame: Frame, text: str, noun: str = "") -> Clause:
        tail = f", among them {series(self._items)}" if self._is_summary else ""
        return Clause(frame, text, self._passage.values, noun, tail=tail or span(self._passage))


def span(passage: Passage) -> str:
    """Where a later page is within a long strand."""
    if not passage.offset:
        return ""
    last = passage.offset + len(passage.values)
    return f" ({passage.offset + 1:,} to {last:,} of {passage.strand.total:,})"
