"""The graph's properties and classes, by the stems of their words."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

import Stemmer

from dialogue.english.phrases import PREPOSITIONS
from dialogue.english.text import singular
from dialogue.english.verbs import doer_of, verb_of
from dialogue.lookup import Lookup
from dialogue.understanding.tokens import ARTICLES, BE, HAVE
from kg import Snapshot, Term
from kg.words import lower_words, name_key

_GRAMMATICAL = PREPOSITIONS | ARTICLES | BE | HAVE
Stems = tuple[str, ...]


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    """One stem for `owns`, `owned` and `owner`, and for `child` and `children`."""
    verb = verb_of(word) or doer_of(word)
    root = verb.base if verb else singular(name_key(word))
    return str(Stemmer.Stemmer("english").stemWord(root))  # a Stemmer cannot be shared by threads


def content_words(name: str) -> list[str]:
    """`isPartOf` has one: part."""
    return [word for word in lower_words(name) if word not in _GRAMMATICAL]


def stems(name: str) -> Stems:
    return tuple(map(stem, content_words(name)))


class Lexicon:
    def __init__(self, lookup: Lookup) -> None:
        self.lookup = lookup
        self.properties = self._index(
            (predicate, name)
            for predicate in lookup.schema.properties
            for name in self.names_of(predicate)
        )
        classes = [kind.term for kind in lookup.schema.members if kind.typed]
        self.kinds = self._index(
            (kind, name) for kind in classes for name in (lookup.label(kind), kind.local_name)
        )

    def names_of(self, predicate: Term) -> set[str]:
        lookup = self.lookup
        return {lookup.label(predicate), predicate.local_name, lookup.phrase(predicate).label}

    def particles(self, predicate: Term) -> set[str]:
        """The prepositions in a property's names, which a question may put anywhere."""
        return {w for name in self.names_of(predicate) for w in lower_words(name)} & PREPOSITIONS

    @staticmethod
    def _index(names: Iterable[tuple[Term, str]]) -> dict[Stems, list[Term]]:
        index: dict[Stems, dict[Term, None]] = defaultdict(dict)
        for term, name in names:
            index[stems(name)][term] = None
        return {key: list(terms) for key, terms in index.items() if key}


@lru_cache(maxsize=2)
def lexicon_for(snapshot: Snapshot) -> Lexicon:
    """Shared by all conversations on a snapshot, since a large schema takes a while to index."""
    return Lexicon(Lookup(snapshot))
