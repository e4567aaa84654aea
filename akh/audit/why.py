"""The whole chain behind a fact: its premises, its sources, and who added and withdrew it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from pydantic import BaseModel

from akh.audit.naming import snapshot_at, worded
from dialogue import GroundedTriple
from dialogue.english.text import fact_line, quoted
from kg import Change, Engine, Entry, NotFoundError, Role
from kg.text import one_line

_LONGEST_TERM = 100
_WITHDRAWALS = {
    "edit": "retracted",
    "load": "dropped by a new load",
    "withdraw": "source withdrawn",
}


class Event(BaseModel):
    revision: int
    actor: str
    time: str
    action: str
    reason: str | None

    @classmethod
    def of(cls, change: Change) -> "Event":
        at = change.revision
        return cls(
            revision=at.number, actor=at.actor, time=at.time, action=change.action, reason=at.reason
        )

    def __str__(self) -> str:
        reason = f": {quoted(self.reason)}" if self.reason else ""
        return f"in revision {self.revision}, by {self.actor} at {self.time}{reason}"


class Testimony(BaseModel):
    """One source's word for a fact. That of code or an endpoint was added by no revision."""

    source: str
    place: str | None
    hash: str | None
    confidence: float
    derivation: str
    added: Event | None = None
    withdrawn: Event | None = None


class Chain(BaseModel):
    """An inferred fact has premises in place of an id and sources."""

    id: str
    subject: str
    predicate: str
    object: str
    holds: bool
    confidence: float
    sources: list[Testimony] = []
    premises: list["Chain"] = []

    @property
    def wording(self) -> str:
        return fact_line((self.subject, self.predicate, self.object), _LONGEST_TERM)


class _Branch(NamedTuple):
    text: str
    below: Sequence["_Branch"] = ()


def chain_of(engine: Engine, identifier: str) -> Chain:
    """Of a fact that holds, or once did."""
    identifier = identifier.strip().lower()
    story = [] if engine.url else engine.history().story(identifier)
    fact = engine.snapshot().fact(identifier)
    if fact:
        triple, named_at = fact.triple, engine.snapshot().revision
    elif story:
        triple, named_at = story[-1].triple, story[-1].added.revision.number
    else:
        raise NotFoundError(f"no fact has the id {identifier}; ask with --detail full to see ids")
    subject, predicate, value = worded(snapshot_at(engine, named_at), [triple])[triple]
    unchained = [
        Testimony(
            source=said.source.name,
            place=said.place,
            hash=said.source.hash,
            confidence=said.confidence,
            derivation=said.derivation,
        )
        for said in (fact.assertions if fact else ())
        if engine.url or said.source.role is Role.CODE
    ]
    return Chain(
        id=identifier,
        subject=subject,
        predicate=predicate,
        object=value,
        holds=bool(fact),
        confidence=fact.confidence if fact else 0.0,
        sources=[*map(_testimony, story), *unchained],
    )


def chains_of(engine: Engine, cited: Iterable[GroundedTriple], revision: int) -> list[Chain]:
    """Of the facts that an answer of that revision cites, as they stand now.

    A saved answer may have been edited, so a fact that the store has is told in the store's words.
    """
    history = engine.history()
    then = snapshot_at(engine, min(revision, history.revision))

    def chain(fact: GroundedTriple) -> Chain:
        story, premises = history.story(fact.id), [*map(chain, fact.premises)]
        words, sources = (fact.subject, fact.predicate, fact.object), [*map(_testimony, story)]
        if story:
            [words] = worded(then, [story[0].triple]).values()
        else:
            sources = [Testimony(**each.model_dump()) for each in fact.sources if not each.revision]
        held = [said.confidence for said in sources if not said.withdrawn]
        return Chain(
            id=fact.id,
            subject=words[0],
            predicate=words[1],
            object=words[2],
            holds=all(each.holds for each in premises) if premises else bool(held),
            confidence=fact.confidence if premises else max(held, default=0.0),
            sources=sources,
            premises=premises,
        )

    return [*map(chain, cited)]


def tree(chains: Iterable[Chain]) -> Iterator[str]:
    for branch in map(_branch, chains):
        yield one_line(branch.text)
        yield from _drawn(branch.below)


def _testimony(entry: Entry) -> Testimony:
    return Testimony(
        source=entry.added.source,
        place=entry.place,
        hash=entry.added.hash,
        confidence=entry.confidence,
        derivation=entry.derivation,
        added=Event.of(entry.added),
        withdrawn=Event.of(entry.withdrawn) if entry.withdrawn else None,
    )


def _branch(chain: Chain) -> _Branch:
    standing = f"{chain.confidence:.2f}" if chain.holds else "no longer holds"
    below = [*map(_branch, chain.premises), *map(_source, chain.sources)]
    if not below:
        standing = "unknown"
        below = [_Branch("the store has no record of it up to this revision")]
    return _Branch(f"{chain.wording} ({chain.id or 'inferred'}, {standing})", below)


def _source(said: Testimony) -> _Branch:
    where = ", ".join(filter(None, (said.source, said.place)))
    details = [
        said.hash and f"SHA-256 {said.hash}",
        f"added {said.added}"
        if said.added
        else "from code or an endpoint, which has no history here",
        said.withdrawn and f"{_WITHDRAWALS[said.withdrawn.action]} {said.withdrawn}",
    ]
    below = [_Branch(detail) for detail in details if detail]
    return _Branch(f"{where}: {said.derivation}, {said.confidence:.2f}", below)


def _drawn(branches: Sequence[_Branch]) -> Iterator[str]:
    for number, branch in enumerate(branches, 1):
        fork, stem = ("└─ ", "   ") if number == len(branches) else ("├─ ", "│  ")
        yield fork + one_line(branch.text)
        yield from (stem + line for line in _drawn(branch.below))
