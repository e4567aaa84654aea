"""The phrases that name a kind or a property, wholly or in part, in any form of its words."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from dialogue.composing import costs
from dialogue.composing.atlas import UNCLASSED, Atlas, Field, union
from dialogue.composing.phrases import Category, Phrase, Property
from dialogue.composing.voice import uses
from dialogue.english import thesaurus
from dialogue.english.phrases import PREPOSITIONS
from dialogue.english.plain import CLASSIFIERS, GLUE, KIN, OMISSIBLE
from dialogue.english.text import is_plural, quoted, singular
from dialogue.english.verbs import doer_of, is_participle
from dialogue.understanding.lexicon import content_words, stem, stems
from dialogue.understanding.mentions import Question, Span
from kg.names import is_typo
from kg.vocabulary import RDF, RDFS, SKOS
from kg.words import KEY_WORDS, lower_words, name_key

_LONGEST = 7  # tokens in a name
_DEAREST = 1.45
_INSIDE = {"of", "the", "in", "for", "on", "to", "per", "a", "or", "and", "by", "at", "was", "'s"}
_NUMBERS = {"number", "num", "no", "nbr", "count"}
_OPERATORS = frozenset(map(stem, ("max", "min", "maximum", "minimum", "average", "total")))
_JOINERS = {"and", "or"}
_OMISSIBLE = frozenset(map(stem, OMISSIBLE))
_ABOVE = ("parent", "parent class", "superclass", "super class", "supertype", "broader term")
_BELOW = ("child", "child class", "subclass", "subtype", "narrower term", "kind", "type", "under")
# Other names for the standard hierarchies: whether each names the upper end, and at any depth.
_HIERARCHY = {
    **dict.fromkeys(_ABOVE, (True, False)),
    **dict.fromkeys(_BELOW, (False, False)),
    "ancestor": (True, True),
    "descendant": (False, True),
}
_STANDARD = {
    RDFS.subClassOf: _HIERARCHY,
    SKOS.broader: _HIERARCHY,
    RDF.type: {
        **dict.fromkeys(("instance", "member"), (False, False)),
        **dict.fromkeys(("type", "class", "kind"), (True, False)),
    },
}


class Entry(NamedTuple):
    words: tuple[str, ...]  # stems
    name: str
    target: Field | Category
    cost: float = 0.0
    standard: tuple[bool, bool] | None = None


class Glossary:
    def __init__(self, atlas: Atlas) -> None:
        self._atlas = atlas
        self._entries: dict[str, list[Entry]] = defaultdict(list)
        self._joined: dict[str, list[Entry]] = defaultdict(list)
        self._initials: dict[str, list[Entry]] = defaultdict(list)
        self._spellings: set[str] = set()
        for entry in dict.fromkeys([*self._kinds(), *self._properties()]):
            self._joined[stem(name_key(entry.name))].append(entry)
            if 1 < len(parts := content_words(entry.name)) < 5:
                self._initials["".join(part[0] for part in parts).upper()].append(entry)
            self._spellings.update(content_words(entry.name))
            for word in dict.fromkeys(entry.words):
                self._entries[word].append(entry)
        # Part of a name is likelier to mean it if no other name has those words.
        self._unique = {
            w for w, entries in self._entries.items() if len({e.target for e in entries}) == 1
        }
        self.readings = cache(self._readings)

    def is_link(self, word: str) -> bool:
        """Whether the word is the whole name of a kind, or of a property that leads to things."""
        return any(
            len(each.words) == 1 and (isinstance(each.target, Category) or each.target.values)
            for each in self._entries.get(stem(word), ())
        )

    def phrases(self, question: Question) -> list[Phrase]:
        words = [[] if token.quoted else _parts(token.word) for token in question.tokens]
        said = {s for part in words for word in part for s, c in self.readings(word).items()}
        found: list[tuple[Span, Entry, int, float]] = []
        for span, typed, leading in self._spans(question, words):
            is_joined = not _JOINERS.isdisjoint(question.words(*span))
            matches = self._matches(typed, leading, said)
            found += (
                (span, *m) for m in matches if not is_joined or _JOINERS & {*lower_words(m[0].name)}
            )
        for n in range(len(words)):  # "OS", "POs"
            typed_as = question.typed(span := Span(n, n + 1)).removesuffix("s")
            found += ((span, e, 0, costs.SYNONYM) for e in self._initials.get(typed_as, ()))
        named = union(
            entry.target.ends
            for _, entry, _, cost in found
            if isinstance(entry.target, Category) and cost < costs.SYNONYM
        )
        exact = {
            s
            for s, e, _, cost in found
            if isinstance(e.target, Category)
            and cost < costs.ROLE + costs.LONGER_NAME * (len(s.positions) - 1)
        }
        least: dict[Span, float] = {}
        for span, _, _, cost in found:
            least[span] = min(least.get(span, cost), cost)
        found = [each for each in found if each[3] < least[each[0]] + costs.AGAINST_GRAMMAR]
        best: dict[tuple[Span, object], Phrase] = {}
        for span, entry, holders, cost in found:
            if span in exact and len(entry.words) > len(span.positions):
                if entry.words[-1] in KEY_WORDS:
                    continue
                cost += costs.UNSAID  # "loans" are not the `number of loans` if there are loans
            is_count = (
                question.words(*span)[:2] == ["number", "of"] and entry.words[0] not in _NUMBERS
            )
            if is_count and any(each.end == span.end for each in exact):
                continue  # "the number of flights" is no flight number
            if span in exact and isinstance(entry.target, Field):
                cost += costs.UNMENTIONED_KIND
            for phrase in self._phrases(question, span, entry, holders, cost, named):
                key = span, phrase.meanings
                best[key] = min(best.get(key, phrase), phrase, key=lambda each: each.cost)
        return list(best.values())

    def _spans(
        self, question: Question, words: list[list[str]]
    ) -> Iterator[tuple[Span, list[str], int]]:
        """Each run of words, and how many of them come before its first preposition."""
        for start, first in enumerate(question.tokens):
            if first.quoted:
                yield Span(start, start + 1), content_words(first.word), 0
            typed: list[str] = []
            leading = 0
            for end in range(start, min(start + _LONGEST, len(words))):
                word = question.tokens[end].word
                if (
                    typed
                    and ","
                    in question.text[question.tokens[end - 1].end : question.tokens[end].start]
                ):
                    break
                if typed and word in ("from", "to"):
                    yield Span(start, end + 1), [*typed, word], leading
                if word in GLUE or not words[end]:
                    if not typed or word not in _INSIDE:
                        break
                    leading = leading or len(typed) * (word in PREPOSITIONS)
                    continue
                typed = [*typed, *words[end]]
                yield Span(start, end + 1), typed, leading

    def _matches(
        self, typed: list[str], leading: int, said: set[str]
    ) -> Iterator[tuple[Entry, int, float]]:
        """Each entry that accounts for all these words; the holders that do, if any; the cost."""
        bonus = costs.LONGER_NAME * (len(typed) - 1)
        for entry in self._joined.get(stem("".join(typed)), ()) if typed and not leading else ():
            yield entry, 0, entry.cost + bonus + _form(typed, entry)
        if len(typed) > 1 and singular(typed[-1]) in CLASSIFIERS and not leading:
            for entry, holders, cost in self._matches(typed[:-1], leading, said):
                if isinstance(entry.target, Field) and not entry.target.values:
                    yield entry, holders, cost + costs.UNSAID_GENERIC
        readings = [self.readings(word) for word in typed]
        if not typed or not all(readings):
            return
        if leading and singular(typed[leading - 1]) in ("number", "count", "amount", "total"):
            counts = {*_NUMBERS, stem(typed[leading - 1])}  # and no id
            readings[leading - 1] = {w: c for w, c in readings[leading - 1].items() if w in counts}
        for entry in dict.fromkeys(e for s in readings[-1] for e in self._entries.get(s, ())):
            left, cost, extra = list(entry.words), entry.cost, []
            cost += _form(typed, entry) * (stem(typed[-1]) in left)
            is_whole = (
                not leading
                or isinstance(entry.target, Field)
                or not PREPOSITIONS.isdisjoint(lower_words(entry.name))
            )
            for place, options in reversed(list(enumerate(readings))):
                if fitting := [word for word in left if word in options]:
                    left.remove(word := min(fitting, key=options.__getitem__))
                    cost += options[word]
                    is_after = (
                        bool(leading)
                        and place >= leading
                        and 0 < entry.words.index(word) < len(entry.words) - 1
                    )
                    cost += costs.UNSAID * is_after  # a name is not torn apart
                    cost -= costs.LONGER_NAME * (options[word] > costs.SYNONYM and len(typed) > 1)
                else:
                    extra.append(options)
                    is_whole &= place >= leading
            for holders, more in self._remainders(entry, left, extra, said) if is_whole else ():
                more *= 0.6 if self._unique.issuperset({*entry.words} - {*left}) else 1
                if cost + more < _DEAREST:
                    yield entry, holders, cost + more + bonus

    def _remainders(
        self, entry: Entry, left: list[str], extra: Sequence[dict[str, float]], said: set[str]
    ) -> Iterator[tuple[int, float]]:
        """The holder's own name explains words on either side: "customer name" and `name`."""
        if not extra:
            yield 0, _unsaid(entry, left, said)
        if isinstance(entry.target, Field) and (extra or left):
            for bit in self._atlas.each(entry.target.holders):
                own = self._atlas.kind_words(bit)
                prices = [min((o[w] for w in own if w in o), default=None) for o in extra]
                if (extra or own.intersection(left)) and None not in prices:
                    rest = _unsaid(entry, [word for word in left if word not in own], said)
                    rest += costs.RELATIVE * bool(
                        own.intersection(left) and entry.words[0] not in own
                    )
                    yield -bit if extra else bit, rest + sum(filter(None, prices)) + 0.02

    def _phrases(
        self, question: Question, span: Span, entry: Entry, holders: int, cost: float, named: int
    ) -> Iterator[Phrase]:
        typed, target = question.typed(span), entry.target
        last = (lower_words(typed) or [""])[-1]
        slips = (w for w in lower_words(typed) if costs.MISSPELT in self.readings(w).values())
        remark = f"Reading {quoted(typed)} as {quoted(entry.name)}." if any(slips) else None
        if isinstance(target, Category):
            is_one = (
                target.kind and self._atlas.rules.is_taxonomy(target.kind) and not is_plural(last)
            )
            cost += costs.RELATIVE * bool(is_one)  # the class itself, sooner than those below it
            is_verb = _is_verbal(last, entry) and last not in lower_words(entry.name)
            yield Phrase(
                *span, (target._replace(is_plural=is_plural(last), is_verb=is_verb),), cost, remark
            )
            return
        if (
            holders < 0
            and _is_verbal(last, entry)
            and stem(lower_words(typed)[0]) not in entry.words
        ):
            return  # "branches opened" is a noun and its verb
        cost += costs.UNSAID * (
            holders < 0
            and is_plural(lower_words(typed)[0])
            and " of " not in typed
            and "'" not in typed
            and last not in lower_words(entry.name)
        )
        ends, said = abs(holders) or target.holders, set(stems(typed))
        owners = union(bit for bit in self._atlas.each(ends) if self._is_named(bit, said))
        plain = Property(
            target,
            ends,
            key=last if target.values and last in KEY_WORDS else None,
            names=ends if holders < 0 else owners,
            is_plural=is_plural(last),
        )
        cost += costs.UNMENTIONED_KIND * (not ends & (named | self._atlas.untyped))
        if entry.standard:
            forward, deep = entry.standard
            yield Phrase(*span, (plain._replace(forward=forward, deep=deep),), cost)
            return
        for use, forward, more in uses(question, span, target):
            yield Phrase(*span, (plain._replace(use=use, forward=forward),), cost + more, remark)

    def _is_named(self, bit: int, said: set[str]) -> bool:
        return bool(self._atlas.kind_words(bit)) and self._atlas.kind_words(bit) < said

    def _readings(self, word: str) -> dict[str, float]:
        """The words of the graph's names that a word may stand for, and at what cost."""
        bases = thesaurus.bases(word)
        kin = {other for base in (word, *bases) for other in KIN.get(base, ())}
        short = (w for w in self._spellings if len(w) > 2 and word.startswith(w) and w != word)
        stub = singular(word)  # "apps"
        long = [
            w
            for w in self._spellings
            if len(stub) > 2 and w.startswith(stub) and len(w) > len(stub) + 3
        ]
        near = (
            w
            for w in self._spellings
            if not bases and len(word) > 4 and is_typo(word.removesuffix("s"), w)
        )
        found: dict[str, float] = {}
        for others, cost in (
            (near, costs.MISSPELT),
            (long if len(stub) < 5 and not thesaurus.bases(word) else (), costs.SYNONYM),
            (filter(doer_of, thesaurus.broader(word)), costs.SYNONYM + costs.RELATIVE),
            (thesaurus.synonyms(word), costs.SYNONYM + costs.WORD_FORM),
            (["detail"] * (singular(word) == "name"), costs.OWN_NAME - costs.UNSAID_ELSEWHERE / 2),
            (kin, costs.SYNONYM + costs.ROLE * (singular(word) == "id")),
            ((w for w in short if not thesaurus.bases(w) or len(w) == 3), costs.SYNONYM),
            (thesaurus.relatives(word), costs.RELATIVE),
            ([*bases, *_spellings(word)], costs.WORD_FORM),
            ([word], 0.0),
        ):
            found |= {stem(other): cost for other in sorted(others) if stem(other) in self._entries}
        return found

    def _kinds(self) -> Iterator[Entry]:
        atlas = self._atlas
        classes = sorted(atlas.rules.named_classes())
        labels = atlas.lookup.snapshot.names.labels(classes)
        for kind in classes:
            if ends := atlas.ends_of(kind):
                for name in dict.fromkeys((labels[kind], kind.local_name)):
                    is_clause = not GLUE.isdisjoint(lower_words(name)[:1])  # has_amenity
                    yield Entry(_stems(name), name, Category(ends, kind), costs.UNSAID * is_clause)
        for ends, name in atlas.aliases:
            yield Entry(_stems(name), name, Category(ends, atlas.classes[ends]), costs.WORD_FORM)

    def _properties(self) -> Iterator[Entry]:
        atlas, lookup = self._atlas, self._atlas.lookup
        literal = {field.predicate: field.holders for field in atlas.fields if not field.values}
        for field in atlas.fields:
            predicate = field.predicate
            for name, way in _STANDARD.get(predicate, {}).items() if field.values else ():
                cost = costs.OWN_NAME + costs.UNSAID * (predicate == RDF.type and way[0])
                if predicate != RDF.type or way[0] or field.values & ~UNCLASSED:
                    yield Entry(_stems(name), name, field, cost, way)
            # An order's `customer id` that leads to a customer means that customer's own.
            if predicate != RDF.type and not field.values & literal.get(predicate, 0):
                names = {lookup.label(predicate), predicate.local_name}
                names.add(lookup.phrase(predicate, bool(field.values)).label)
                if field.values in atlas.classes:  # a city's `state` is what "state" says anyway
                    names = {n for n in names if set(stems(n)) != atlas.kind_words(field.values)}
                yield from (Entry(_stems(name), name, field) for name in sorted(names))
            own = set(stems(lookup.label(predicate)))  # an aircraft's `aircraft` is its name
            if holders := union(
                b for b in atlas.classes if b & field.holders and atlas.kind_words(b) == own
            ):
                if not field.values:
                    yield Entry(("name",), "name", Field(predicate, holders), costs.RELATIVE)
        label = Field(RDFS.label, atlas.everything)
        for name in ("name", "full name"):
            yield Entry(_stems(name), name, label, costs.OWN_NAME)


def _parts(word: str) -> list[str]:
    return [
        each
        for part in lower_words(word)
        if part not in GLUE and part != "co"
        for each in _split(part)
    ]


def _stems(name: str) -> tuple[str, ...]:
    words = [part for word in content_words(name) if word not in GLUE for part in _split(word)]
    last = lower_words(name)[-1:]
    is_dated = last in (["from"], ["to"]) and _OMISSIBLE.intersection(map(stem, words))
    return tuple(map(stem, words + last if is_dated else words))


def _split(word: str) -> list[str]:
    """`releasedate` is two words."""
    if match := re.fullmatch(r"([a-z]{2,})(\d+)", word):
        return [*match.groups()]
    if len(word) > 4 and word.isalpha() and not thesaurus.bases(word):
        for cut in range(len(word) - 2, 2, -1):
            head, tail = word[:cut], word[cut:]
            if tail == "id" or (len(tail) > 3 and thesaurus.bases(head) and thesaurus.bases(tail)):
                return [head, tail]
        if word.endswith("name") and len(word) == 5 and word not in KIN:
            return ["name"]
    return [word]


def _is_verbal(word: str, entry: Entry) -> bool:
    return is_participle(word) or (word.endswith("ing") and word not in lower_words(entry.name))


def _spellings(word: str) -> list[str]:
    """British and American."""
    pairs = (
        ("iz", "is"),
        ("or", "our"),
        ("nse", "nce"),
        ("ter", "tre"),
        ("ll", "l"),
        ("og", "ogue"),
    )
    swaps = (*pairs, *((b, a) for a, b in pairs))
    return [word[:3] + word[3:].replace(a, b) for a, b in swaps if a in word[3:]]


def _form(typed: list[str], entry: Entry) -> float:
    """`director` is nearer to a property of that name than to `directed`."""
    own = {word.removesuffix("s") for word in lower_words(entry.name)}
    is_same = typed[-1].removesuffix("s") in own or own.intersection(thesaurus.bases(typed[-1]))
    is_verb = typed[-1].endswith(("ed", "ing")) and typed[-1] not in own
    is_doer = bool(doer_of(typed[-1])) != any(map(doer_of, own))  # a visitor is no visit
    is_other = is_doer and not is_same and not is_verb and isinstance(entry.target, Category)
    return costs.WORD_FORM * ((not is_same) + is_verb) + costs.UNSAID * is_other


def _unsaid(entry: Entry, left: Sequence[str], said: set[str]) -> float:
    cost = 0.0
    for word in left:
        if word in said and word not in _OPERATORS:
            cost += costs.UNSAID_ELSEWHERE
        elif word in _OMISSIBLE or word.isdigit():
            cost += costs.UNSAID_GENERIC + costs.WORD_FORM * ((word == "id") - (word == "name"))
        else:
            cost += costs.UNSAID + costs.RELATIVE * (word == entry.words[-1])
    if isinstance(entry.target, Category):  # "games" for video games, sooner than "video"
        return (
            cost / 2
            + costs.UNSAID * (entry.words[-1] in left and entry.words[-1] not in _OMISSIBLE)
            + costs.WORD_FORM * bool(left)
        )
    return cost
