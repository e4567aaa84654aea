"""The index from words to things, and back."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from kg.provenance import Role
from kg.terms import Term
from kg.vocabulary import Naming
from kg.words import name_key


@dataclass(frozen=True, slots=True)
class Match:
    """A thing, or a literal value, that goes by some name."""

    term: Term
    name: str  # as the graph has it
    naming: Naming
    role: Role
    language: str | None = None


class Names(Protocol):
    def find(self, texts: Iterable[str]) -> dict[str, list[Match]]:
        """What each text names, whatever its case, accents and punctuation; best first."""

    def near(self, text: str, limit: int = 5) -> list[str]:
        """Names that the text may be a misspelling or a part of, the nearest first."""

    def complete(self, prefix: str, limit: int = 20) -> list[str]:
        """Names that start with the prefix."""

    def labels(self, terms: Iterable[Term]) -> dict[Term, str]:
        """What to call each term: its label, else its local name; a literal's text.

        A blank node without a label is left out.
        """


def language_rank(language: str | None) -> tuple[int, str]:
    """Orders languages by preference: English, none, regional English, then the rest."""
    if language is None:
        return 1, ""
    return (0 if language == "en" else 2 if language.startswith("en-") else 3), language


def is_typo(text: str, name: str) -> bool:
    """Whether the text is close enough to be taken for the name.

    Other digits make another name (room 101, room 102), and so does another letter in a very
    short one (Iran, Iraq).
    """
    from rapidfuzz.distance import OSA

    typed, meant = name_key(text), name_key(name)
    length = max(len(typed), len(meant))
    if length < 4 or [*filter(str.isdigit, typed)] != [*filter(str.isdigit, meant)]:
        return False
    if len(typed) == len(meant) == 4 and sorted(typed) != sorted(meant):
        return False
    return OSA.distance(typed, meant) <= (1 if length < 10 else 2)
