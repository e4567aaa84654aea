"""What a query is made of, and what running one gives."""

from dataclasses import dataclass
from typing import NamedTuple

from kg.errors import InputError
from kg.terms import Term, Triple


@dataclass(frozen=True, slots=True)
class Var:
    name: str

    def __post_init__(self) -> None:
        if not (self.name.isascii() and self.name.isidentifier()):
            raise InputError(f"{self.name!r} cannot name a variable")


class Pattern(NamedTuple):
    subject: Term | Var
    predicate: Term | Var
    object: Term | Var


@dataclass(frozen=True, slots=True)
class OneOf:
    """The variable is one of these terms."""

    var: Var
    terms: tuple[Term, ...]


@dataclass(frozen=True, slots=True)
class InLanguage:
    """The variable is text in this language, or has no language."""

    var: Var
    language: str


Filter = OneOf | InLanguage


@dataclass(frozen=True, slots=True)
class Count:
    """The number of matches, for each combination of the variables selected beside it."""

    name: Var


@dataclass(frozen=True, slots=True)
class Query:
    """The distinct values of `select` for which every pattern and filter holds.

    A store gives the rows in an order of its own that does not change, so `offset` can page.
    """

    select: tuple[Var | Count, ...]
    where: tuple[Pattern, ...]
    filters: tuple[Filter, ...] = ()
    limit: int | None = None
    offset: int = 0

    def __post_init__(self) -> None:
        if not self.select or not self.where:
            raise InputError("a query needs something to select and at least one pattern")
        for var in (*self.selected, *(condition.var for condition in self.filters)):
            if var not in self.variables:
                raise InputError(f"no pattern of the query binds ?{var.name}")

    @property
    def variables(self) -> list[Var]:
        parts = (part for pattern in self.where for part in pattern)
        return list(dict.fromkeys(part for part in parts if isinstance(part, Var)))

    @property
    def terms(self) -> list[Term]:
        """The constants in its patterns and filters."""
        parts = [part for pattern in self.where for part in pattern if isinstance(part, Term)]
        return parts + [term for f in self.filters if isinstance(f, OneOf) for term in f.terms]

    @property
    def selected(self) -> list[Var]:
        return [column for column in self.select if isinstance(column, Var)]

    @property
    def counts(self) -> bool:
        return len(self.selected) < len(self.select)


class Row(NamedTuple):
    """One result. Each support is a way in which it holds: one fact for each pattern.

    Rows with a Count have no supports; the same query without the Count gives them.
    """

    values: tuple[Term, ...]
    supports: tuple[tuple[Triple, ...], ...]
