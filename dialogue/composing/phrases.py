"""What a run of words may mean: a noun that the graph has, an operator, or nothing."""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple

from dialogue.composing.atlas import Field
from dialogue.english.degrees import Degree
from dialogue.english.numbers import Quantity
from kg import Op, Term, Total

# What some small words leave in a draft's cue, in place of themselves.
REQUEST, VERB, NAMED, STOP = "<request>", "<verb>", "named", "."


class Use(Enum):
    """How a property's words stand in the sentence."""

    NOUN = auto()
    ACTIVE = auto()
    PASSIVE = auto()


class Category(NamedTuple):
    """Things of a class; with none, any things of those kinds."""

    ends: int
    kind: Term | None = None
    is_plural: bool = False
    is_verb: bool = False  # "assigned", for assignments


class Property(NamedTuple):
    field: Field
    holders: int
    use: Use = Use.NOUN
    # For a noun, whether it stands for the value; for a verb, whether the holder comes before it.
    forward: bool | None = True
    deep: bool = False
    key: str | None = None  # the "id" of "manager id", where that leads to a thing
    names: int = 0  # the holders that it names: "customer name"
    is_plural: bool = False


class Things(NamedTuple):
    terms: tuple[Term, ...]
    ends: int
    # Where their kinds do not show it, the properties that lead to them, and whether outward.
    links: frozenset[tuple[Term, bool]] | None = None


class Value(NamedTuple):
    field: Field
    holders: int
    terms: tuple[Term, ...]
    is_plural: bool = False  # "laptops", where the value is laptop


class Totalling(NamedTuple):
    total: Total
    asks: bool = False  # "how many"


class Extreme(NamedTuple):
    """`the oldest`, `the 3 largest`, `the most`, `the most common`."""

    degree: Degree
    size: int | None = None
    is_commonest: bool = False

    def turned(self, is_reversed: bool) -> Extreme:
        return self._replace(degree=self.degree._replace(is_up=self.degree.is_up != is_reversed))

    @property
    def total(self) -> Total:
        return Total.MAXIMUM if self.degree.is_up else Total.MINIMUM


class Comparing(NamedTuple):
    op: Op
    nouns: tuple[str, ...] = ()
    needs_than: bool = False


class Amount(NamedTuple):
    """A number, a date or a text to compare with. With no operator, the last one said applies."""

    bounds: tuple[tuple[Op | None, Quantity | str], ...]
    nouns: tuple[str, ...] = ()
    is_count: bool = False  # "twice", "3 times"


class Wanting(NamedTuple):
    """`when`, `where`, `how old`."""

    nouns: tuple[str, ...]


class Ordering(NamedTuple):
    descending: bool | None = None
    nouns: tuple[str, ...] = ()


class Mark(Enum):
    NOT = auto()
    EACH = auto()
    SAME = auto()
    TOGETHER = auto()  # "co-wrote", "wrote together"
    DEEP = auto()


class Glue(NamedTuple):
    """A word passed over. One that `echoes` must turn out to be in a name that the reading uses."""

    word: str
    echoes: frozenset[str] = frozenset()
    is_telling: bool = False  # a verb with a meaning of its own


Noun = Category | Property | Things | Value
Operator = Totalling | Extreme | Comparing | Amount | Wanting | Ordering | Mark
Meaning = Noun | Operator | Glue


class Phrase(NamedTuple):
    """Most have one meaning. A possessive or a taught phrase has several, taken in turn."""

    start: int
    end: int
    meanings: tuple[Meaning, ...]
    cost: float = 0.0
    remark: str | None = None

    def is_a(self, meaning: type) -> bool:
        return len(self.meanings) == 1 and isinstance(self.meanings[0], meaning)
