"""Every phrase of a question, by where it starts."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from math import inf

from dialogue.composing import costs
from dialogue.composing.atlas import UNCLASSED, Atlas, union
from dialogue.composing.columns import Columns
from dialogue.composing.glossary import Glossary
from dialogue.composing.naming import Namer
from dialogue.composing.operators import operator_phrases
from dialogue.composing.phrases import (
    Amount,
    Category,
    Comparing,
    Glue,
    Mark,
    Phrase,
    Property,
    Things,
    Use,
    Value,
)
from dialogue.english import thesaurus
from dialogue.english.phrases import PREPOSITIONS
from dialogue.english.plain import (
    BEFORE_OF,
    EMPTY_VERBS,
    FILLERS,
    GLUE,
    KIN,
    LINKING_VERBS,
    PERSONS,
    REQUESTS,
    SLIGHT,
    STAND_INS,
    UNITS,
)
from dialogue.english.text import is_plural, quoted, singular
from dialogue.english.verbs import BE, DO, HAVE, is_participle
from dialogue.lookup import Lookup
from dialogue.understanding.lexicon import stems
from dialogue.understanding.mentions import Question
from dialogue.understanding.tokens import WH_WORDS
from kg import Op

REQUEST, VERB, STOP = "<request>", "<verb>", "."
_BEFORE_A_REQUEST = {STOP, "and", "please", "also", "you", "to", "just", "only", "then", "now"}
_BEFORE_A_REQUEST |= {"i", "not", "us", "me", "would"}
_AFTER_A_REQUEST = {"the", "me", "all", "their", "its", "how", "them", "those", "each", "to"}
_PERSONAL = re.compile("first.?name|gender|birth|email", re.IGNORECASE)
_NO_REPEATS = re.compile(r"(filter out|without|remove|drop|no)( the| any)? (duplicat|repe[at])\w+")
_OF = Glue("of")
_MOST_CHAINS = 12  # ways to take one run of possessives


class Terrain:
    """All that is worked out once for a graph."""

    def __init__(self, lookup: Lookup) -> None:
        self.lookup = lookup
        self.atlas = Atlas(lookup)
        self.columns = Columns(self.atlas)
        self.glossary = Glossary(self.atlas)
        self.namer = Namer(self.atlas)

    @cached_property
    def people(self) -> int:
        """The kinds whose members may be people."""
        nouns = {
            bit: singular(self.lookup.noun(kind)).split()
            for bit, kind in self.atlas.classes.items()
        }
        known = (bit for bit, words in nouns.items() if any(map(_is_personal, words[-1:])))
        personal = (
            f.holders for f in self.atlas.fields if _PERSONAL.search(self.lookup.label(f.predicate))
        )
        return union([*known, *personal, self.atlas.untyped, UNCLASSED * bool(self.atlas.untyped)])


def _is_personal(noun: str) -> bool:
    return noun in PERSONS or noun in KIN["staff"] or thesaurus.is_person(noun)


@lru_cache(maxsize=2)
def terrain_for(lookup: Lookup) -> Terrain:
    return Terrain(lookup)


class Lattice:
    def __init__(self, question: Question) -> None:
        self.question = question
        self.terrain = terrain = terrain_for(question.lexicon.lookup)
        self.words = question.words()
        self.marks = [_mark(question, n) for n in range(len(self.words))]
        self.is_about_others = False
        self.asks_at = _asking_word(self.words)
        self.phrases: dict[int, list[Phrase]] = defaultdict(list)
        self.add(terrain.glossary.phrases(question))
        operators = list(operator_phrases(question))
        self.add(operators)
        names = [p for p in terrain.namer.phrases(question) if not self._is_bound(p, operators)]
        self.add(
            [p._replace(cost=p.cost + costs.RANKS_NOTHING * self._is_two(p, names)) for p in names]
        )
        self.add(list(self._with_objects()))
        self.add([each for n in range(len(self.words)) for each in self._single(n)])
        self.add(list(self._unnamed_kinds()))

    def add(self, phrases: list[Phrase]) -> None:
        for phrase in phrases:
            words = self.words[phrase.start : phrase.end]
            if _is_a(phrase, Property) and any(word.startswith("co-") for word in words):
                phrase = phrase._replace(meanings=(*phrase.meanings, Mark.TOGETHER))
            self.phrases[phrase.start].append(phrase)

    def add_possessives(self) -> None:
        """`X's owner's age` is also `age of owner of X`, and `X writers` is `writers of X`."""
        names = [p for each in self.phrases.values() for p in each if _is_a(p, Things)]
        chains = names
        while chains := sorted(self._longer(chains), key=lambda c: (-c.end, c.cost))[:_MOST_CHAINS]:
            self.add(chains)

    def likely(self, slack: float) -> dict[int, list[Phrase]]:
        """The phrases on some way through the words that is nearly the cheapest, cheapest first."""
        size = len(self.words)
        phrases = sorted(
            (p for each in self.phrases.values() for p in each), key=lambda p: (p.start, p.cost)
        )
        before, after = [0.0, *[inf] * size], [*[inf] * size, 0.0]
        for phrase in phrases:
            before[phrase.end] = min(before[phrase.end], before[phrase.start] + phrase.cost)
        for phrase in reversed(phrases):
            after[phrase.start] = min(after[phrase.start], after[phrase.end] + phrase.cost)
        found = defaultdict(list)
        for phrase in phrases:
            if before[phrase.start] + phrase.cost + after[phrase.end] <= after[0] + slack:
                found[phrase.start].append(phrase)
        return found

    def uncovered(self) -> list[int]:
        """The words that no phrase accounts for."""
        spans = (range(p.start, p.end) for each in self.phrases.values() for p in each)
        return sorted(set(range(len(self.words))).difference(*spans))

    def _with_objects(self) -> Iterator[Phrase]:
        """`Who owns them?` is `they are owned by whom?`."""
        for phrase in (p for each in self.phrases.values() for p in each):
            verb, rest = phrase.meanings[0], self.words[phrase.end :]
            is_last = len(rest) < 3 and rest[-1:] in (["them"], ["it"], ["those"], ["these"])
            if isinstance(verb, Property) and verb.use is not Use.NOUN and is_last:
                if verb.field.values and PREPOSITIONS.issuperset(rest[:-1]):
                    turned = verb._replace(
                        forward=None if verb.forward is None else not verb.forward
                    )
                    yield Phrase(
                        phrase.start, len(self.words), (turned,), phrase.cost + costs.LONGER_NAME
                    )

    def _is_two(self, name: Phrase, names: list[Phrase]) -> bool:
        """Whether `Acme Team` is sooner the team Acme than something else with the whole name."""
        own = name.meanings[0]
        kinds = (
            p.meanings[0]
            for p in self.phrases[name.end - 1]
            if p.end == name.end and p.cost < costs.RELATIVE
        )
        ends = union(kind.ends for kind in kinds if isinstance(kind, Category))
        parts = (p.meanings[0] for p in names if p[:2] == (name.start, name.end - 1))
        is_other = isinstance(own, Things) and not own.ends & ends
        return is_other and any(isinstance(part, Things) and part.ends & ends for part in parts)

    def _is_bound(self, name: Phrase, operators: list[Phrase]) -> bool:
        """The 20 of `over 20` is a number, even if something has that value or that name."""
        is_number = any(p[:2] == name[:2] and _is_a(p, Amount) for p in operators)
        if is_number and any(
            _is_a(p, Category) and p.cost < costs.RELATIVE for p in self.phrases[name.end]
        ):
            return self.words[name.start - 1] in (
                "with",
                "only",
                "exactly",
                "just",
                *HAVE,
            )  # "with 1 race"
        leading = (p.meanings[0] for p in operators if p.end == name.start)
        return is_number and (
            self.words[name.start - 1 : name.start] == ["than"]
            or any(isinstance(each, Comparing) and each.op is not Op.EQ for each in leading)
        )

    def _longer(self, chains: list[Phrase]) -> Iterator[Phrase]:
        for chain in chains:
            is_owner = self.words[chain.end : chain.end + 1] == ["'s"]
            for phrase in self.phrases.get(chain.end + is_owner, ()):
                first, last = phrase.meanings[0], phrase.meanings[-1]
                if not (isinstance(first, Property) and isinstance(last, Property)):
                    continue
                is_bare = len(chain.meanings) == 1 and first.field.values and chain.start
                if first.use is Use.NOUN and (is_owner or is_bare):
                    meanings = (*phrase.meanings, _OF, *chain.meanings)
                    cost = chain.cost + phrase.cost + costs.LONGER_NAME * is_owner
                    yield Phrase(chain.start, phrase.end, meanings, cost, chain.remark)

    def _single(self, n: int) -> Iterator[Phrase]:
        token, glossary = self.question.tokens[n], self.terrain.glossary
        word = token.word
        if token.quoted:
            return
        is_subject = n == 0 and word == "who" and not self._opens_with_a_noun()
        if is_subject and (
            people := self.terrain.people & ~self.terrain.atlas.untyped & ~UNCLASSED
        ):
            yield Phrase(n, n + 1, (Category(people),), costs.LONGER_NAME)
        if word == "together" and self.words[n + 1 : n + 2] == ["with"]:
            yield Phrase(n, n + 1, (Mark.TOGETHER,))
        if word in GLUE:
            yield Phrase(n, n + 1, (Glue(word), *[Glue(REQUEST)] * (n == self.asks_at)))
            return
        before = self.words[n - 1] if n and self.marks[n] != STOP else STOP
        after = self.words[n + 1 : n + 2]
        if word in REQUESTS and (before in _BEFORE_A_REQUEST or self.marks[n]) and after != ["of"]:
            is_plain = before == STOP or not _AFTER_A_REQUEST.isdisjoint(after)
            yield Phrase(n, n + 1, (Glue(REQUEST),), costs.AGAINST_GRAMMAR * (not is_plain))
        if word in SLIGHT or (word == "number" and after and after[0][0].isdigit()):
            yield Phrase(n, n + 1, (Glue(word),), costs.SYNONYM * (word in SLIGHT))
        is_listed = before in ("and", "or") or self.marks[n] == ","
        is_of = self.words[n + 1 : n + 2] == ["of"]
        if singular(word) in FILLERS or (singular(word) in BEFORE_OF and is_of and not is_listed):
            cost = (
                costs.FILLER
                + costs.SYNONYM * is_listed
                + costs.RELATIVE * (singular(word) in BEFORE_OF)
            )
            is_column = any(_is_a(p, Property) and p.cost < costs.ECHO for p in self.phrases[n])
            cost += costs.COMMON_WORD * (is_column and singular(word) in FILLERS)
            yield Phrase(n, n + 1, (Glue(singular(word)),), cost)
        if (before, word) in (("in", "total"), ("by", "name")) or word in ("total", "name"):
            is_idiom = before in ("in", "by", "with", "whose") or self.words[n - 2 : n] == [
                "with",
                "the",
            ]
            yield Phrase(n, n + 1, (Glue(word),), costs.FILLER + costs.LOOSE_END * (not is_idiom))
        if word in STAND_INS or singular(word) in STAND_INS:
            anything = Category(self.terrain.atlas.everything, None, is_plural(word))
            yield Phrase(n, n + 1, (anything,), costs.FILLER)
        if singular(word) in PERSONS and (people := self.terrain.people):
            yield Phrase(n, n + 1, (Category(people, None, is_plural(word)),), costs.FILLER)
        if singular(word) in UNITS and n and self.words[n - 1][-1].isdigit():
            yield Phrase(n, n + 1, (Glue(word),), costs.SYNONYM)
        if (before, word, after) == ("in", "terms", ["of"]):
            yield Phrase(n, n + 2, (Glue("by"),))
        if (word, after) == ("break", ["down"]):
            yield Phrase(n, n + 2, (Glue(REQUEST),))
        if match := re.fullmatch("(?:un|in|non-?)(.{4,})", word):
            for flag in self._flags(match[1]):
                yield Phrase(n, n + 1, (Mark.NOT, flag), costs.WORD_FORM)
        if (word, after) == ("how", ["about"]):
            yield Phrase(n, n + 1, (Glue("what"),))
        if match := _NO_REPEATS.match(" ".join(self.words[n : n + 4])):  # rows are distinct anyway
            yield Phrase(n, n + len(match[0].split()), (Glue("distinct"),), costs.TAUGHT)
        if (word, after) == ("not", ["only"]):
            yield Phrase(n, n + 2, (Glue("both"),), costs.TAUGHT * 3)
        if word in ("times", "time") and before in ("of", "many"):
            yield Phrase(n, n + 1, (Glue(word),), costs.WORD_FORM)
        if LINKING_VERBS.intersection(thesaurus.bases(word)) and not glossary.is_link(word):
            is_naming = word in ("named", "called", "titled")
            if before not in ("the", "a", "an", "each") or word.endswith(("ed", "ing")):
                is_name = any(_is_a(p, Value) and p.end == n + 1 for p in self.phrases[n])
                is_empty = EMPTY_VERBS.intersection(thesaurus.bases(word))
                remark = f"The graph does not say {quoted(word)}, so I follow the link that it has."
                meaning = Glue("named" if is_naming else VERB)
                yield Phrase(
                    n,
                    n + 1,
                    (meaning,),
                    costs.LINKING_VERB + costs.ECHO * is_name,
                    None if is_empty else remark,
                )
        if near := frozenset(
            w for w, cost in glossary.readings(word).items() if cost <= costs.SYNONYM
        ):
            yield Phrase(n, n + 1, (Glue(VERB, near),), costs.ECHO * (1 + is_listed))

    def _flags(self, word: str) -> Iterator[Property]:
        for field in self.terrain.atlas.fields:
            is_it = not field.values and stems(self.terrain.lookup.label(field.predicate)) == stems(
                word
            )
            if is_it and self.terrain.columns.profile(field.predicate, field.holders).yes:
                yield Property(field, field.holders, Use.ACTIVE)

    def _opens_with_a_noun(self) -> bool:
        """`Who is the owner` and `who does X manage`, but not `who is on` or `who has`."""
        second, third = [*self.words[1:3], "", ""][:2]
        return second in DO or (
            second in BE and not (third in PREPOSITIONS or is_participle(third))
        )

    def _unnamed_kinds(self) -> Iterator[Phrase]:
        """A list of triples has no classes, so its things go by any noun that has no other use."""
        untyped = self.terrain.atlas.untyped
        if not untyped or self.terrain.atlas.classes:
            return
        for n, token in enumerate(self.question.tokens):
            is_known = any(p.cost < costs.ECHO for p in self.phrases[n] if not _is_a(p, Things))
            is_noun = thesaurus.parts_of_speech(token.word).startswith("n")
            # "X's dad" and "the dad of X" are relations, and no kinds.
            is_noun &= self.words[n + 1 : n + 2] != ["of"] and self.words[n - 1 : n] != ["'s"]
            if is_noun and not is_known and self.question.text[token.start].islower():
                remark = f"The graph names no kinds, so {quoted(token.word)} narrows nothing."
                anything = Category(untyped, None, is_plural(token.word))
                yield Phrase(n, n + 1, (anything,), costs.UNNAMED_KIND, remark)


def _asking_word(words: list[str]) -> int | None:
    """The place of the question word in `X was directed by whom?` or `X is in which teams?`."""
    if not words or words[0] in WH_WORDS | REQUESTS | {"how", "when", "where", "whose", "please"}:
        return None
    for n, word in enumerate(words[1:], 1):
        is_last = n == len(words) - 1
        is_free = word in ("which", "what") and not is_last and words[n + 1] not in GLUE
        is_governed = (
            words[n - 1] in PREPOSITIONS or "v" in thesaurus.parts_of_speech(words[n - 1])[:1]
        )
        if word in WH_WORDS and (
            is_last or (is_free and (is_governed or words[n - 1].endswith("ed")))
        ):
            return n
    return None


def _is_a(phrase: Phrase, meaning: type) -> bool:
    return len(phrase.meanings) == 1 and isinstance(phrase.meanings[0], meaning)


def _mark(question: Question, n: int) -> str | None:
    """The punctuation before a word: a comma, a bracket or the end of a sentence."""
    tokens = question.tokens
    gap = question.text[tokens[n - 1].end : tokens[n].start] if n else ""
    names = (m.match.name for m in question.things if m.span.end == n and m.match)
    if gap.strip() and any(name.endswith(gap.strip()) for name in names):  # Jr.
        return None
    if re.search(r"[?!;]|\.\s", gap):
        return STOP
    return "," if re.search("[,:]", gap) else "(" if "(" in gap else None
