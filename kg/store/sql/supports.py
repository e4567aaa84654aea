"""From the ways that SQL gives, as text, to facts."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any

from kg.query import Inference
from kg.store.database import listed
from kg.store.dictionary import terms_of
from kg.store.sql.reach import Ids, chains
from kg.store.sql.statement import Statement
from kg.terms import Term, Triple

Way = tuple[Triple, ...]
_REPEATS = 50_000  # facts of subselects that one result may list more than once


class Supports:
    """The supports of one result. Each distinct word of its ways is looked up once.

    A subselect's row lends all its facts to the first way that uses it, and to the first of each
    later row until `_REPEATS` is spent. Other ways get its first way alone, so that the result
    does not grow as the product of the two.
    """

    def __init__(
        self, statement: Statement, found: Sequence[Any], terms: Mapping[int, Term]
    ) -> None:
        self._statement = statement
        self._terms = {**terms, **{number: term for term, number in statement.ids.items()}}
        self._texts = {f"{row[0]}:{row[1]}": row[2] for row in found}
        self._ways: dict[str, list[list[str]]] = {}  # by the word for a row
        self._facts: dict[str, Way] = {}  # by any other word
        self._lent: dict[str, tuple[Way, Way]] = {}  # a row's first way, and all its facts
        self._stated: set[str] = set()
        self._spare = _REPEATS

    def of(self, rows: Sequence[Any]) -> list[tuple[Way, ...]]:
        names = [f"{row[0]}:{row[1]}" for row in rows]
        self._look_up(self._words(names))
        return [self._row(name) for name in names]

    def _words(self, rows: list[str]) -> set[str]:
        """The words in these rows' ways, and in those of the rows that they use."""
        words: set[str] = set()
        while rows:
            new: set[str] = set()
            for row in rows:
                texts = dict.fromkeys((self._texts[row] or "").split(","))
                most = self._statement.selects[row.partition(":")[0]]
                self._ways[row] = ways = list(map(str.split, islice(texts, most)))
                new.update(*ways)
            rows = [word for word in new - words if word[0] == "q"]
            words |= new
        return words

    def _look_up(self, words: set[str]) -> None:
        facts: dict[str, list[int]] = {}
        pairs: dict[str, dict[tuple[int, int], str]] = defaultdict(dict)
        for word in words:
            if word[0] == "r":
                table, _, ends = word.partition(":")
                near, far = map(int, ends.split("."))
                pairs[table][near, far] = word
            elif word[0] not in "q(":
                facts[word] = list(map(int, word.lstrip("=").split(".")))
        walks = {table: chains(self._statement, table, ends) for table, ends in pairs.items()}
        steps = {fact for found in walks.values() for walk in found.values() for fact in walk}
        terms = self._terms
        terms |= terms_of(self._statement.db, set().union(*facts.values(), *steps) - terms.keys())
        for word, (s, p, o) in facts.items():
            self._facts[word] = (Triple(terms[s], terms[p], terms[o]),)
        triples = {(s, p, o): Triple(terms[s], terms[p], terms[o]) for s, p, o in steps}
        for table, found in walks.items():
            for pair, walk in found.items():
                self._facts[pairs[table][pair]] = self._chain(table, pair, walk, triples)
        self._find_stated({word: ids for word, ids in facts.items() if word[0] == "="})

    def _chain(
        self, table: str, pair: tuple[int, int], walk: list[Ids], triples: dict[Ids, Triple]
    ) -> Way:
        reach, forward = self._statement.reaches[table]
        facts = tuple(map(triples.__getitem__, walk))
        if reach.implies is None or len(facts) < 2:
            return facts
        subject, object = (self._terms[end] for end in (pair if forward else pair[::-1]))
        return (Inference(subject, reach.implies, object, facts),)

    def _find_stated(self, implied: dict[str, list[int]]) -> None:
        if implied:
            words = list(implied)
            indexes = self._statement.db.column(
                f"""SELECT j.key FROM json_each(?) j CROSS JOIN assertion a
                    ON a.s = j.value ->> 0 AND a.p = j.value ->> 1 AND a.o = j.value ->> 2
                    WHERE {self._statement.view.holds()}""",
                listed(implied.values()),
            )
            self._stated = {words[index] for index in indexes}

    def _row(self, name: str) -> tuple[Way, ...]:
        borrowed: set[str] = set()
        ways = [self._way(iter(words), borrowed) for words in self._ways[name]]
        return tuple(dict.fromkeys(filter(None, ways)))

    def _way(self, words: Iterator[str], borrowed: set[str]) -> Way:
        """The facts up to the end, or else the one fact that a closing word makes of them."""
        facts: list[Triple] = []
        for word in words:
            if word[0] == "=":
                made = self._facts[word]
                return made if word in self._stated else (Inference(*made[0], tuple(facts)),)
            if word == "(":
                facts += self._way(words, borrowed)
            else:
                facts += self._borrow(word, borrowed) if word[0] == "q" else self._facts[word]
        return tuple(facts)

    def _borrow(self, row: str, borrowed: set[str]) -> Way:
        is_new = row not in self._lent
        if is_new:
            ways = self._row(row)
            self._lent[row] = ways[0] if ways else (), tuple(dict.fromkeys(chain(*ways)))
        first, whole = self._lent[row]
        if not is_new:
            if row in borrowed or len(whole) > self._spare:
                return first
            self._spare -= len(whole)
        borrowed.add(row)
        return whole
