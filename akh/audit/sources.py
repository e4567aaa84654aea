"""Each source, and whether its file is still as it was loaded."""

import hashlib
from pathlib import Path
from typing import NamedTuple

from kg import Engine, Role
from kg.store.sources import Action, State

STALE = ("changed", "gone", "unreadable")


class SourceState(NamedTuple):
    source: str
    role: str
    state: str
    assertions: int | None
    revision: int | None  # of its latest change
    time: str | None
    actor: str | None
    hash: str | None
    path: str | None


def sources(engine: Engine) -> list[SourceState]:
    history, rows = engine.history(), []
    sizes, latest = history.sizes(), {change.source: change for change in history.changes}
    for state in engine.snapshot().states.values():
        name, role, path = state.source.name, state.source.role, state.source.path
        if role is Role.CODE:
            rows.append(SourceState(name, role, "no history", None, None, None, None, None, path))
            continue
        if state.action is Action.WITHDRAW:
            verdict = "purged" if latest[name].is_purge else "withdrawn"
        else:
            verdict, path = _file(engine.path, state)
        at = latest[name].revision
        when = (at.number, at.time, at.actor)
        rows.append(SourceState(name, role, verdict, sizes[name], *when, state.source.hash, path))
    return sorted(rows, key=lambda row: list(Role).index(Role(row.role)))


def _file(store: Path | None, state: State) -> tuple[str, str | None]:
    source = state.source
    if not source.path:
        return "no file", None
    try:
        for path in state.paths(store):
            if path.is_file():
                with path.open("rb") as file:
                    is_same = hashlib.file_digest(file, "sha256").hexdigest() == source.hash
                return "unchanged" if is_same else "changed", str(path.resolve())
    except OSError:
        return "unreadable", source.path
    return "gone", source.path
