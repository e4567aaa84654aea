"""A repository's recent commits as facts, in one part for each."""

from collections.abc import Iterator, Mapping
from functools import partial

from akh.facts import AKH, about, moment
from akh.sources.git import Git
from akh.sources.history.commits import Commit, with_changes
from akh.sources.repo.facts import file_node
from kg import Part, Term
from kg.statements import Statement

MOST_COMMITS = 2_000
_MOST_CHANGES = 1_000  # a commit with more is an import or a reformatting
_VERBS = {"A": "added", "M": "changed", "D": "deleted"}


def recent_commits(git: Git) -> dict[str, str]:
    """Each one's parents, which deepening a shallow clone changes."""
    lines = git.text("rev-list", "--parents", "-n", str(MOST_COMMITS), git.head) if git.head else ""
    return {line.partition(" ")[0]: line for line in lines.splitlines()}


def commit_parts(git: Git, commits: Mapping[str, str], held: Mapping[str, str]) -> Iterator[Part]:
    new = with_changes(git, [hash for hash, stamp in commits.items() if held.get(hash) != stamp])
    read = {commit.hash: commit for commit in new}

    def statements(hash: str) -> Iterator[Statement]:
        return _statements(read.get(hash) or with_changes(git, [hash])[0], git.is_shallow)

    return (Part(hash, stamp, partial(statements, hash)) for hash, stamp in commits.items())


def _statements(commit: Commit, is_cut: bool) -> Iterator[Statement]:
    node, place = Term.mint("commit", commit.hash), f"commit {commit.short}"
    yield from about(
        node,
        place,
        AKH.Commit,
        name=commit.short,
        message=commit.subject,
        author=commit.author,
        date=moment(commit.time),
    )
    if len(commit.changes) > _MOST_CHANGES or (commit.is_root and is_cut):
        return
    for status, path, old_path in commit.changes:
        if old_path:
            yield from about(file_node(old_path), place, None, renamedTo=file_node(path))
        yield from about(node, place, None, **{_VERBS.get(status, "changed"): file_node(path)})
