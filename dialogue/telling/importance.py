"""Which of a subject's facts to tell first."""

from enum import IntEnum

from dialogue.english.phrases import is_opaque
from dialogue.telling.account import MENTIONED_IN, Account, Strand, Value
from kg import Sort
from kg.vocabulary import OWL, RDF, RDFS, Naming, naming
from kg.words import FOREIGN, KEY_WORDS, lower_words, name_key

_DESCRIPTIONS = {"abstract", "comment", "definition", "description", "scopenote", "summary"}
_HOUSEKEEPING = {OWL.disjointWith, OWL.sameAs, OWL.imports, RDFS.isDefinedBy, RDFS.seeAlso}


class Tier(IntEnum):
    KIND = 0
    DESCRIPTION = 1
    ALIAS = 2
    OWN = 3
    INCOMING = 4
    MINOR = 5  # identifiers, translations, addresses, the name again
    OPAQUE = 6  # properties that the graph gives no name


def tier(account: Account, strand: Strand) -> Tier:
    predicate, label = strand.predicate, account.lookup.label(strand.predicate)
    sample = (strand.values or ())[:5]
    if is_opaque(label):
        return Tier.OPAQUE
    if strand.outward and predicate in (RDF.type, RDFS.subClassOf):
        return Tier.KIND
    if strand.outward and name_key(label) in _DESCRIPTIONS:
        return Tier.DESCRIPTION
    if strand.outward and naming(predicate) is Naming.ALIAS:
        return Tier.ALIAS
    if predicate in _HOUSEKEEPING or (sample and all(_is_minor(account, v) for v in sample)):
        return Tier.MINOR
    if not strand.outward:
        return Tier.INCOMING
    words = set(lower_words(label))
    is_literal = all(value.term.is_literal for value in sample)
    is_code = words & KEY_WORDS and not words & {"of"}  # "number of moons" is no identifier
    is_acronym = not any(word.islower() for word in account.lookup.phrase(predicate).words)
    is_minor = is_code or words & FOREIGN or is_acronym or "alpha" in words
    return Tier.MINOR if is_literal and is_minor else Tier.OWN


def in_order(account: Account, strands: list[Strand]) -> list[tuple[Tier, Strand]]:
    """By tier; then links before values, and plain names before long ones; then as loaded."""

    def rank(pair: tuple[Tier, Strand]) -> tuple[int, ...]:
        level, strand = pair
        first = strand.values[0] if strand.values else None
        if level is Tier.KIND:
            return level, strand.predicate != RDF.type
        if level is Tier.OPAQUE:
            return level, bool(first and len(first.cell) > 30)
        is_value = first is not None and first.term.sort is not Sort.IRI
        is_long = len(account.lookup.phrase(strand.predicate).words) > 2
        return level, strand.predicate == MENTIONED_IN, is_value, is_value and is_long

    return sorted(((tier(account, strand), strand) for strand in strands), key=rank)


def _is_minor(account: Account, value: Value) -> bool:
    cell = value.cell
    is_other_script = not cell.isascii() and not any(c.isascii() and c.isalnum() for c in cell)
    return (
        cell.startswith(("http://", "https://"))
        or (is_other_script and account.name.isascii())
        or (value.term.is_literal and name_key(cell) == name_key(account.name))
        or (not value.term.is_literal and is_opaque(cell) and len(cell) > 20)
    )
