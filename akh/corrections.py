"""Taking back what a source said, or erasing it, and saying what came of that."""

from pathlib import Path

from akh.audit.records import records
from akh.audit.uses import uses
from akh.audit.why import chain_of, tree
from akh.facts import AKH
from dialogue.english.text import series
from kg import Engine, InputError, NotFoundError, Term
from kg.paths import real_path
from kg.text import one_line
from kg.words import counted


def retract_fact(engine: Engine, identifier: str, reason: str) -> str:
    if not (chain := chain_of(engine, identifier)).holds:
        raise InputError(f"that fact no longer holds; akh why {chain.id} says since when")
    revision = engine.retract(chain.id, reason=_given(reason))
    lines = [*tree([chain_of(engine, chain.id)]), f"Retracted in revision {revision}."]
    return "\n".join([*lines, *_relied_on(engine, chain.id)])


def retract_source(engine: Engine, given: str, reason: str) -> str:
    source, before = source_named(engine, given), len(engine)
    if source not in (each.name for each in engine.snapshot().sources()):
        raise InputError(f"{source} has been withdrawn already")
    revision = engine.withdraw(source, reason=_given(reason))
    said = f"Withdrew {one_line(source)} in revision {revision}."
    size = f"The graph holds {counted(len(engine), 'fact')}, down from {before:,}."
    return "\n".join([f"{said} {size}", *_relied_on(engine, source)])


def purge_source(engine: Engine, given: str, reason: str) -> str:
    """Recorded answers quote what they cite, so those that cite the source go with it."""
    source = source_named(engine, given)
    quoting = [
        record.change.source
        for record in records(engine.history())
        for answer in record.every(AKH.RecordedAnswer)
        if Term.mint("source", source) in answer.terms(AKH.citesSource)
    ]
    report = engine.purge(source, *quoting, reason=_given(reason))
    if report.revision is None:
        return f"{one_line(source)} was purged already. The store's file has been rewritten."
    erased = counted(report.erased, "assertion")
    lines = [f"Purged {source} in revision {report.revision}: {erased} erased."]
    lines += [f"That includes the recorded answers that cited it: {series(quoting)}."] * bool(
        quoting
    )
    lines += (
        f"{other} has also stated {count:,} of its facts, and still has them on record."
        for other, count in report.elsewhere.items()
    )
    lines.append(
        "Its name is kept. The file that it came from, and any export or backup, are untouched."
    )
    return "\n".join(map(one_line, lines))


def source_named(engine: Engine, given: str) -> str:
    """By its name, or by the path of its file."""
    sources = [state.source for state in engine.snapshot().states.values()]
    named = [each.name for each in sources if each.name == given]
    if found := named or [s.name for s in sources if s.path and Path(s.path) == real_path(given)]:
        return found[0]
    raise NotFoundError(f"there is no source called {given}; akh audit sources lists them")


def _given(reason: str) -> str:
    if not reason.strip():
        raise InputError("give a reason, which is kept with the revision")
    return reason


def _relied_on(engine: Engine, target: str) -> list[str]:
    count = len(uses(engine, target))
    what = counted(count, "recorded answer or verdict", "recorded answers or verdicts")
    return [f"{what} relied on it; akh audit uses lists them."] * bool(count)
