"""The answer to a reading, a page at a time."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from dialogue.english.text import one_line, quoted, series
from dialogue.lookup import Lookup
from dialogue.reading import Reading, interpretation
from dialogue.response import Conflict, Grammar, GroundedResponse, Sentence, Status
from dialogue.telling.account import Account, Strand, Value
from dialogue.telling.clauses import Passage, worded
from dialogue.telling.evidence import MOST_FACTS, Evidence, conflict, gaps, rivals, triples_of
from dialogue.telling.grammars import subject_of, tell
from dialogue.telling.importance import Tier, in_order
from kg import Fact, Term, to_sparql
from kg.words import counted

MOST_ROWS = 10_000
_STRANDS = 14  # on a page
_MINOR_STRANDS = 4  # on the first page of a subject that has more than a page
_SAMPLE = 5  # values that stand for a long strand in a description
_SHORT = 10  # values that a description lists in full
_VALUES = 25  # on a page of one strand
_CLOSEST = 4  # strands shown in place of an answer
_ESSENTIAL = 2  # sentences


@dataclass(frozen=True, slots=True)
class _Untold:
    strand: Strand
    tier: Tier | None
    offset: int = 0


@dataclass(frozen=True, slots=True)
class Page:
    response: GroundedResponse
    things: tuple[Term, ...]  # that a property's answer named
    rest: Rest | None


@dataclass(frozen=True, slots=True)
class Rest:
    """What earlier pages left. It reads the snapshot that they read."""

    account: Account
    untold: tuple[_Untold, ...]

    def next_page(self, grammar: Grammar) -> Page:
        first = self.untold[0]
        fresh = [each for each in self.untold if not each.offset][:_STRANDS]
        return _page(self.account, self.untold, fresh or [first], grammar)


def answer(lookup: Lookup, reading: Reading, grammar: Grammar, limit: int = MOST_ROWS) -> Page:
    """The first page. Its rows and facts cover the whole answer, up to their limits."""
    account = Account(lookup, reading)
    strands = account.strands()
    if not any(strand.total for strand in strands):
        return Page(_nothing(account, strands, grammar), (), None)
    if reading.predicate:
        untold = [_Untold(strands[0], None)]
    else:
        untold = [_Untold(strand, tier) for tier, strand in in_order(account, strands)]
    chosen = untold
    if len(untold) > _STRANDS:
        major = sum(each.tier is not None and each.tier < Tier.MINOR for each in untold)
        chosen = untold[: min(major + _MINOR_STRANDS, _STRANDS)]
        chosen += (each for each in untold[len(chosen) :] if rivals(account, each.strand))
    return _page(account, untold, chosen, grammar, limit)


def closest(
    lookup: Lookup, reading: Reading, predicates: Collection[Term], grammar: Grammar
) -> GroundedResponse:
    """A few facts about a subject: those with these properties, or else its foremost."""
    account = Account(lookup, reading)
    untold = [_Untold(strand, tier) for tier, strand in in_order(account, account.strands())]
    chosen = [each for each in untold if each.strand.predicate in predicates] or untold
    del chosen[_CLOSEST:]
    return _page(account, chosen, chosen, grammar).response if chosen else GroundedResponse()


def _page(
    account: Account,
    untold: Sequence[_Untold],
    chosen: Sequence[_Untold],
    grammar: Grammar,
    limit: int | None = None,
) -> Page:
    """Tells the chosen strands. With a `limit` it is the first page, and lists all the rows."""
    lookup, reading = account.lookup, account.reading
    page = [_passage(account, each) for each in chosen]
    later = [each for each in untold if not any(each is told for told in chosen)]
    later += (_Untold(p.strand, p.tier, p.strand.total - p.left) for p in page if p.left)
    later.sort(key=lambda each: bool(each.offset))
    listed = [(passage.strand, value) for passage in page for value in passage.values]
    values, total = [value for _, value in listed], len(listed)
    if limit is not None:
        listed = _all_values(account, [each.strand for each in untold], max(limit, MOST_FACTS))
        values += (value for _, value in listed)
        total = sum(each.strand.total for each in untold)
    evidence = Evidence(account, values)
    sentences, conflicts = _sentences(account, page, evidence, grammar)
    if limit is not None:
        sentences[:0] = _remarks(reading)
    left = sum(each.strand.total - each.offset for each in later)
    if unopened := sum(each.strand.total for each in later if not each.offset):
        sentences.append(Sentence(text=_more(unopened, grammar)))
    rows = [_row(account, strand, value) for strand, value in listed[:limit]]
    cited = {triple for _, value in listed for triple in triples_of(value)}
    response = _base(account, [each.strand for each in untold], grammar).model_copy(
        update={
            "sentences": sentences,
            "rows": rows,
            "truncated": len(rows) < total,
            "triples": evidence.triples(),
            "fact_count": len(cited) + (total - len(listed)) * len(page[0].strand.query.where),
            "confidence": evidence.confidence(),
            "conflicts": conflicts,
            "gaps": gaps(account, (e.strand for e in untold))
            if limit and page[0].tier is not None
            else [],
            "untold": left,
        }
    )
    things = tuple(v.term for v in page[0].values if reading.predicate and not v.term.is_literal)
    return Page(response, things, Rest(account, tuple(later)) if later else None)


def _passage(account: Account, untold: _Untold) -> Passage:
    strand = untold.strand
    if untold.tier is None or untold.offset:
        size = _VALUES
    else:
        size = strand.total if strand.total <= _SHORT else _SAMPLE
    if untold.tier is Tier.KIND:
        size = _VALUES
    return Passage(
        strand, tuple(account.values(strand, untold.offset, size)), untold.offset, untold.tier
    )


def _all_values(account: Account, strands: list[Strand], limit: int) -> list[tuple[Strand, Value]]:
    listed: list[tuple[Strand, Value]] = []
    for strand in strands:
        if len(listed) < limit:
            values = [value for value, _ in rivals(account, strand)]
            values = values or account.values(strand, 0, limit - len(listed))
            listed += ((strand, value) for value in values)
    return listed


def _sentences(
    account: Account, page: list[Passage], evidence: Evidence, grammar: Grammar
) -> tuple[list[Sentence], list[Conflict]]:
    subject = subject_of(account.lookup, account.reading.subject, account.name)
    disputes = [(passage, rivals(account, passage.strand)) for passage in page]
    agreed = [passage for passage, pairs in disputes if not pairs]
    sentences = [
        Sentence(text=text, fact_ids=evidence.ids(values), essential=index < _ESSENTIAL)
        for index, (text, values) in enumerate(tell(grammar, account.lookup, subject, agreed))
    ]
    conflicts = []
    for passage, pairs in disputes:
        if pairs:
            conflicts.append(conflict(account, passage.strand, pairs))
            text = _dispute(account, passage.strand, pairs, grammar)
            sentences.append(Sentence(text=text, fact_ids=conflicts[-1].fact_ids, essential=True))
    return sentences, conflicts


def _dispute(
    account: Account, strand: Strand, pairs: list[tuple[Value, Fact]], grammar: Grammar
) -> str:
    sides = []
    for value, fact in pairs:
        sources = series([*dict.fromkeys(one_line(said.source.name) for said in fact.assertions)])
        sides.append(f"{worded(value)} ({sources}, {fact.confidence:.2f})")
    topic = interpretation(
        account.lookup, Reading(account.reading.subject, strand.predicate), one_line(account.name)
    )
    if grammar is Grammar.TERSE:
        return f"Conflict GR-004, {topic}: {' / '.join(sides)}."
    opening = "The record is in conflict" if grammar is Grammar.FORMAL else "The sources disagree"
    return f"{opening} on {_definite(topic)} (GR-004): {' or '.join(sides)}."


def _definite(topic: str) -> str:
    return topic if topic.startswith(("what ", "which ")) else f"the {topic}"


def _more(count: int, grammar: Grammar) -> str:
    if grammar is Grammar.TERSE:
        return f"+{counted(count, 'more fact')}."
    return f"{counted(count, 'more fact is', 'more facts are')} recorded."


def _remarks(reading: Reading) -> list[Sentence]:
    return [Sentence(text=one_line(remark), essential=True) for remark in reading.remarks]


def _row(account: Account, strand: Strand, value: Value) -> list[str | None]:
    if account.reading.predicate:
        return [value.cell]
    row: list[str | None] = [account.name, account.lookup.label(strand.predicate), value.cell]
    return row if strand.outward else row[::-1]


def _base(account: Account, strands: list[Strand], grammar: Grammar) -> GroundedResponse:
    """What every page says about the question itself."""
    lookup, reading = account.lookup, account.reading
    columns = ["subject", "predicate", "object"]
    sparql = (
        None
        if reading.subject.is_blank or reading.subject.is_literal
        else f"DESCRIBE {reading.subject}"
    )
    if reading.predicate:
        sparql = to_sparql(strands[0].query)
        kind = lookup.noun(reading.answer_kind) if reading.answer_kind else "subject"
        columns = [lookup.label(reading.predicate) if reading.outward else kind]
    return GroundedResponse(
        grammar=grammar,
        interpretation=interpretation(lookup, reading),
        sparql=sparql,
        columns=columns,
        revision=lookup.snapshot.revision,
    )


def _nothing(account: Account, strands: list[Strand], grammar: Grammar) -> GroundedResponse:
    lookup, reading, name = account.lookup, account.reading, one_line(account.name)
    if reading.predicate:
        topic = interpretation(lookup, reading, name)
        text = f"Nothing is recorded on {_definite(topic)}."
    elif usage := lookup.schema.properties.get(reading.subject):
        text = f"{quoted(name)} is the property of {counted(usage.facts, 'fact')}; ask for it by name, as in “{name} of …”."
    else:
        text = f"Nothing is recorded about {name} but its name."
    sentences = [*_remarks(reading), Sentence(text=text, essential=True)]
    update = {"status": Status.EMPTY, "sentences": sentences}
    return _base(account, strands, grammar).model_copy(update=update)
