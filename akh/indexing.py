"""Keeping the graph's facts about a repository, and about its history, up to date."""

import hashlib
import os
from pathlib import Path
from typing import NamedTuple

from akh.project import Project
from akh.sources.history.commits import what_is_missing
from akh.sources.history.facts import commit_parts, recent_commits
from akh.sources.repo.facts import file_parts
from akh.sources.repo.index import VERSION
from akh.sources.repo.repository import Repository
from akh.sources.repo.tree import CommitTree
from akh.stores import HISTORY, REPO
from kg import Engine


class IndexReport(NamedTuple):
    name: str  # of the source, which says what commit it is
    files: int
    parsed: int  # files that the index had not seen
    dependencies: int
    commits: int
    broken: dict[str, int]  # files that did not parse, each with its line
    notes: list[str]


def index_repository(project: Project) -> IndexReport:
    """A store has the facts of one repository. Indexing another replaces them."""
    repo = project.repository()
    name, commits = _update(project, repo)
    declared = {
        each.requirement.name for each in repo.manifests.declared if each.requirement.system
    }
    notes = [f"{path} could not be read: {cause}" for path, cause in repo.manifests.unread.items()]
    notes += [f"{path} could not be opened" for path in sorted(repo.index.unreadable)]
    notes += filter(None, [what_is_missing(repo.tree.git)])
    return IndexReport(
        name,
        len(repo.tree.entries),
        repo.parsed,
        len(declared),
        commits,
        repo.index.broken(),
        notes,
    )


def reindex(engine: Engine, location: str) -> None:
    """Brings up to date a repository that was indexed before."""
    project = Project((engine.path.parent if engine.path else Path()) / location, engine)
    _update(project, project.repository())


def forget(engine: Engine) -> bool:
    return engine.code(REPO).drop() | engine.code(HISTORY).drop()


def _update(project: Project, repo: Repository) -> tuple[str, int]:
    engine, git, root = project.engine, repo.tree.git, project.root
    # From the store where it is inside, so that the two can be moved together.
    is_inside = engine.path and engine.path.is_relative_to(root)
    location = os.path.relpath(root, engine.path.parent) if engine.path and is_inside else str(root)
    code, history = engine.code(REPO), engine.code(HISTORY)
    stamp, name = f"{VERSION} {git.head} {repo.state}", _name(project, repo)
    if code.stamp != stamp or code.location != location:
        if project.progress:
            project.progress("storing the facts", 0, None)
        code.update(name, location, stamp, file_parts(repo))
    commits = recent_commits(git)
    stamp = hashlib.sha256(f"{VERSION} {commits}".encode()).hexdigest()
    if history.stamp != stamp:
        at = f" to {git.head[:7]}" if git.head else ""
        history.update(
            f"git history{at}", location, stamp, commit_parts(git, commits, history.stamps())
        )
    return name, len(commits)


def _name(project: Project, repo: Repository) -> str:
    folder, commit = (
        ascii(project.root.name)[1:-1]
        if not project.root.name.isprintable()
        else project.root.name,
        repo.tree.commit,
    )
    if not commit:
        return f"{folder} (no commit)"
    committed = CommitTree(repo.tree.git, commit).entries
    blobs = ((committed[path].blob, key) for path, key in repo.index.keys.items())
    is_clean = committed.keys() == repo.tree.entries.keys() and all(
        key.startswith(f"{blob}.") for blob, key in blobs
    )
    return f"{folder} at {commit[:7]}" + " with uncommitted changes" * (not is_clean)
