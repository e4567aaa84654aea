"""Reading what a record said at each point in the store's history."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from kg import Change, Entry, History, Role, Term
from kg.vocabulary import RDF


class Thing:
    """The subject of some of a record's facts."""

    def __init__(self) -> None:
        self.node = Term("")
        self.entries: list[Entry] = []

    def terms(self, predicate: Term) -> list[Term]:
        return [each.triple.object for each in self.entries if each.triple.predicate == predicate]

    def text(self, predicate: Term) -> str | None:
        texts = (t.value if t.is_literal else t.local_name for t in self.terms(predicate))
        return "; ".join(texts) or None

    def is_a(self, kind: Term) -> bool:
        return kind in self.terms(RDF.type)


class Record:
    """All that a source with the record role said after one change."""

    def __init__(self, change: Change, entries: Iterable[Entry]) -> None:
        self.change = change
        self.things: dict[Term, Thing] = defaultdict(Thing)
        for entry in entries:
            thing = self.things[entry.triple.subject]
            thing.node = entry.triple.subject
            thing.entries.append(entry)

    def every(self, kind: Term) -> list[Thing]:
        return [thing for thing in self.things.values() if thing.is_a(kind)]


def records(history: History) -> Iterator[Record]:
    """Every version of every record, a source at a time."""
    for source in dict.fromkeys(c.source for c in history.changes if c.role is Role.RECORD):
        yield from (Record(*version) for version in history.versions(source))
