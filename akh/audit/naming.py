"""Facts in words, by the names that their terms had."""

from collections import defaultdict
from collections.abc import Iterable

from kg import Engine, Snapshot, Triple

UNNAMED = "(unnamed)"

Words = tuple[str, str, str]


def worded(snapshot: Snapshot, triples: Iterable[Triple]) -> dict[Triple, Words]:
    wanted = list(triples)
    labels = snapshot.names.labels({term for triple in wanted for term in triple})
    name = defaultdict(lambda: UNNAMED, labels)
    return {each: (name[each.subject], name[each.predicate], name[each.object]) for each in wanted}


def snapshot_at(engine: Engine, revision: int) -> Snapshot:
    """The newest is at hand, with its names."""
    now = engine.snapshot()
    return now if revision == now.revision else engine.snapshot(revision)
