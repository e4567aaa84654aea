"""One state of a repository, and all that can be asked of it."""

import hashlib
import re
from collections.abc import Collection, Iterator
from functools import cached_property
from pathlib import Path

from akh.deadline import Deadline
from akh.grounding.sanitiser import sanitize_grounding_query
from akh.sources.repo.filetypes import LANGUAGES, suffix_of
from akh.sources.repo.index import Index
from akh.sources.repo.manifests import Manifests
from akh.sources.repo.tree import Tree
from kg import Progress
from kg.text import shortened


class Repository:
    """The index is brought up to date when first needed, for as long as `indexing` allows."""

    def __init__(
        self,
        tree: Tree,
        store: Path | None = None,
        indexing: Deadline | None = None,
        progress: Progress | None = None,
    ) -> None:
        self.tree = tree
        self.manifests = Manifests(tree)
        self.parsed = 0  # files that the index did not have
        self._store = store
        self._indexing = indexing or Deadline()
        self._progress = progress
        self._index: Index | None = None

    @property
    def index(self) -> Index:
        if self._index is None:
            index = Index(self.tree, self._store)
            self.parsed = index.fill(self._indexing, self._progress)
            self._index = index
        return self._index

    @property
    def unindexed(self) -> int:
        """How many files there was no time for. It is 0 while nothing has needed the index."""
        return len(self._index.missing) - len(self._index.unreadable) if self._index else 0

    @cached_property
    def state(self) -> str:
        """Changes with any file's name or content."""
        keys = self.index.keys
        listing = "".join(f"{path}\0{keys.get(path, '')}\0" for path in self.tree.entries)
        return hashlib.sha256(listing.encode()).hexdigest()

    def lines_with(self, word: str, path: str) -> list[int]:
        """In code, a line that is all comment does not count."""
        pattern = re.compile(rf"(?<![A-Za-z0-9_]){re.escape(word)}(?![A-Za-z0-9_])")
        comments = ("# ", "//", "/*", "* ") if suffix_of(path) in LANGUAGES else ()
        return [
            number
            for number, line in enumerate(self.tree.lines(path) or (), 1)
            if word in line and pattern.search(line) and not line.lstrip().startswith(comments)
        ]

    def occurrences(self, word: str, among: Collection[str]) -> Iterator[tuple[str, int]]:
        """The first line with the word in each of these files that has it."""
        for path in self.index.may_have(word):
            if path in among and (lines := self.lines_with(word, path)):
                yield path, lines[0]

    def excerpt(self, path: str, line: int) -> str:
        text = "".join((self.tree.lines(path) or [])[line - 1 : line])
        return shortened(sanitize_grounding_query(text[:2000]), 120)
