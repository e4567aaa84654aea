"""What manifests and lock files say."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class System(StrEnum):
    """A family of packages."""

    PYPI = "pypi"
    NPM = "npm"
    GO = "go"
    CARGO = "cargo"
    MAVEN = "maven"

    def key(self, name: str) -> str:
        """The spelling under which two names of a package are the same."""
        return re.sub(r"[-_.]+", "-", name.lower()) if self in (self.PYPI, self.CARGO) else name


@dataclass(frozen=True, slots=True)
class Requirement:
    """A package or a language, with the versions that a file allows."""

    system: System | None  # None for a language
    name: str
    spec: str  # with an operator wherever a bare version would mean more than itself
    is_local: bool = False  # from a path, a workspace, git or a private index

    def __str__(self) -> str:
        return f"{self.name} {self.spec}".strip()


class Stated(NamedTuple):
    requirement: Requirement
    path: str
    line: int

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}"


Reader = Callable[[str], Iterable[Requirement]]


def language(name: str, spec: object) -> list[Requirement]:
    return [Requirement(None, name, str(spec))] if re.search(r"\d", str(spec or "")) else []
