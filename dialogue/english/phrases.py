"""What a property's name is, grammatically: `capital`, `isPartOf`, `directed_by`, `feeds`."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from dialogue.english.text import common_noun
from dialogue.english.verbs import is_participle, is_present, present_of, verb_of
from kg import Term
from kg.vocabulary import OWL, RDF, RDFS, SKOS

PREPOSITIONS = {
    *("about", "after", "against", "as", "at", "before", "by", "for", "from", "in", "into"),
    *("of", "on", "over", "than", "through", "to", "under", "upon", "via", "with", "within"),
}
_BE = {"is", "are", "was", "were"}
_HAVE = {"has", "have", "had"}
_STANDARD = {
    RDFS.subClassOf: "subclass of",
    RDFS.subPropertyOf: "subproperty of",
    RDFS.seeAlso: "related resource",
    RDF.value: "value",
    OWL.sameAs: "is the same as",
    OWL.disjointWith: "is distinct from",
    OWL.equivalentClass: "is equivalent to",
    OWL.equivalentProperty: "is equivalent to",
    OWL.inverseOf: "is the inverse of",
    SKOS.broader: "broader concept",
    SKOS.narrower: "narrower concept",
    SKOS.related: "is related to",
    SKOS.altLabel: "alternative label",
    SKOS.prefLabel: "preferred label",
}


class Form(Enum):
    NOUN = auto()  # its capital is
    NOUN_OF = auto()  # is a subclass of
    VERB = auto()  # depends on
    PASSIVE = auto()  # is owned by
    STATE = auto()  # is located in, is responsible for, is active
    EVENT = auto()  # was founded
    NOUN_VERB = auto()  # its domain includes


@dataclass(frozen=True, slots=True)
class Phrase:
    form: Form
    text: str  # without any leading "is" or "has", and without the "of" of NOUN_OF

    @property
    def words(self) -> list[str]:
        return self.text.split()

    @property
    def label(self) -> str:
        return self.text + " of" * (self.form is Form.NOUN_OF)


def phrase_for(predicate: Term, name: str, *, links: bool) -> Phrase:
    """`links` says that the property's values are things, so `team_id` can be just `team`."""
    words = common_noun(_STANDARD.get(predicate, name)).split() or ["value"]
    first, *rest = words
    if links and rest and rest[-1].lower() == "id":
        words.pop()
        rest.pop()
    if first in _HAVE:
        is_noun = rest and rest[-1] not in PREPOSITIONS
        return Phrase(Form.NOUN, " ".join(rest)) if is_noun else _phrase(Form.VERB, "has", *rest)
    if first in _BE and rest:
        return _after_be(rest)
    return _verbal(words) or (_after_be(words) if words[-1] in PREPOSITIONS else _nominal(words))


def is_opaque(name: str) -> bool:
    """Whether a name is a serial number or a hash, such as P31, and says nothing by itself."""
    return bool(re.fullmatch(r"[A-Za-z]{1,4}[_-]?\d{2,}|[PQ]\d+|.*[0-9a-fA-F]{12}.*", name))


def _phrase(form: Form, *words: str) -> Phrase:
    return Phrase(form, " ".join(words))


def _verbal(words: list[str]) -> Phrase | None:
    first, *rest = words
    has_particle = bool(rest) and rest[-1] in PREPOSITIONS
    verb = verb_of(first)
    if is_present(first) and (not rest or has_particle or rest[0] not in PREPOSITIONS):
        return _phrase(Form.VERB, *words)
    if has_particle and rest[-1] not in ("of", "by", "as") and len(rest) == 1:
        if first.endswith("s") and not first.endswith(("ss", "us")):
            return _phrase(Form.VERB, *words)
        if verb and first == verb.base != verb.participle:
            return _phrase(Form.VERB, present_of(first), *rest)
    if verb and first == verb.past != verb.participle:  # wrote
        return _phrase(Form.VERB, *words)
    return None


def _after_be(words: list[str]) -> Phrase:
    if words[-1] == "by" and len(words) > 1:
        return _phrase(Form.PASSIVE if is_participle(words[-2]) else Form.NOUN, *words)
    if words[-1] == "of" and len(words) > 1 and not is_participle(words[-2]) and words[0] != "the":
        return _phrase(Form.NOUN_OF, *words[words[0] in ("a", "an") : -1])
    if words in (["from"], ["to"]):
        return Phrase(Form.NOUN, f"“{words[0]}”")
    return _phrase(Form.STATE, *words)


def _nominal(words: list[str]) -> Phrase:
    if words[0] == "in" and len(words) > 1:  # inLanguage
        return _phrase(Form.NOUN, *words[1:])
    if len(words) == 1 and is_participle(words[0]):
        return _phrase(Form.EVENT, *words)
    if len(words) > 1 and words[-1] in ("includes", "contains"):
        return _phrase(Form.NOUN_VERB, *words)
    return _phrase(Form.NOUN, *words)
