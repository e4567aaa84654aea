"""Which of a repository's files each one imports, by the rules of its language."""

from akh.sources.repo.filetypes import family_of
from akh.sources.repo.imports.ecmascript import EcmaScript
from akh.sources.repo.imports.go import Go
from akh.sources.repo.imports.java import Java
from akh.sources.repo.imports.model import Link, Resolver, Tie
from akh.sources.repo.imports.python import Python
from akh.sources.repo.imports.rust import Rust
from akh.sources.repo.index import Index
from akh.sources.repo.tree import Tree

__all__ = ["Imports", "Link", "Tie"]

_RESOLVERS: dict[str, type[Resolver]] = {
    "python": Python,
    "typescript": EcmaScript,
    "go": Go,
    "rust": Rust,
    "java": Java,
}


class Imports:
    """Settings that could not be read, such as a tsconfig.json, are listed in `unread`."""

    def __init__(self, tree: Tree, index: Index) -> None:
        self._tree = tree
        self._index = index
        self._resolvers: dict[str, Resolver] = {}

    def of(self, path: str) -> list[Link]:
        family = family_of(path)
        if not family:
            return []
        if family not in self._resolvers:
            self._resolvers[family] = _RESOLVERS[family](self._tree, self._index)
        return [link for link in self._resolvers[family].links(path) if link.target != path]

    @property
    def unread(self) -> list[str]:
        return sorted(path for each in self._resolvers.values() for path in each.unread)
