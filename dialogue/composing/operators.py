"""The phrases that do something to a noun: how many, more than 3, the oldest, not, sorted by.

Each rule is a pattern over the question's words, in which `#` is a number or a date and `§` is
quoted text. Their examples are in tests/dialogue/test_composing.py.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate

from dialogue.composing import costs
from dialogue.composing.columns import PLACE
from dialogue.composing.phrases import (
    Amount,
    Comparing,
    Extreme,
    Mark,
    Meaning,
    Ordering,
    Phrase,
    Totalling,
    Wanting,
)
from dialogue.english import thesaurus
from dialogue.english.degrees import COMPARATIVE, MONEY, PLAIN, SUPERLATIVE, TIME, Degree
from dialogue.english.numbers import Quantity, quantity_at
from dialogue.english.plain import GLUE
from dialogue.understanding.mentions import Question, Span
from dialogue.understanding.tokens import POSSESSIVES
from kg import Op, Total

Given = Sequence[Quantity | str]  # what stands for each # and § of a match
Rule = Callable[[re.Match[str], Given], Meaning | None]

_PLAIN, _MORE, _MOST = ("|".join(words) for words in (PLAIN, COMPARATIVE, SUPERLATIVE))
_UP = "more|greater|above|over|after|later|up|beyond"
_DOWN = "less|fewer|below|under|before|earlier"
_PIECE = r"(?:(?:the|a) )?(?:word|letter|substring|string|phrase|text|character|term)s?"
_SORT = r"(?:sort|order|rank|arrange)(?:ed|ing)?"
_RULES: list[tuple[re.Pattern[str], Rule, float]] = []


def _rule(pattern: str, meaning: Meaning | Rule, cost: float = 0.0) -> None:
    made = meaning if callable(meaning) else lambda match, given: meaning
    _RULES.append((re.compile(f"(?:{pattern})(?= )"), made, cost))


def _count(given: Given) -> int | None:
    number = given[0].number if given and isinstance(given[0], Quantity) else None
    return int(number) if number and number > 0 else None


def _extreme(match: re.Match[str], given: Given) -> Extreme:
    word = match["word"] or "most"
    degree = SUPERLATIVE.get(word) or Degree(word in ("most", "top"))
    if adjective := match["plain"]:
        degree = Degree(PLAIN[adjective].is_up == degree.is_up, PLAIN[adjective].nouns)
    return Extreme(degree, _count(given), bool(match["common"]))


def _comparing(match: re.Match[str], given: Given) -> Comparing:
    word = match["word"]
    degree = COMPARATIVE.get(word) or Degree(word == "more")
    if adjective := match["plain"]:
        degree = Degree(PLAIN[adjective].is_up == degree.is_up, PLAIN[adjective].nouns)
    ops = (Op.GE, Op.LE) if match["equal"] else (Op.GT, Op.LT)
    return Comparing(ops[not degree.is_up], degree.nouns, needs_than=not match["than"])


def _or_more(match: re.Match[str], given: Given) -> Amount:
    word = match["word"]
    degree = COMPARATIVE.get(word) or Degree(word in _UP.split("|"))
    nouns = (TIME,) if word in ("after", "before") else degree.nouns
    nouns = ("age",) if match["age"] else nouns
    return Amount(((Op.GE if degree.is_up else Op.LE, given[0]),), nouns, bool(match["times"]))


def _text(op: Op) -> Rule:
    return lambda match, given: Amount(((op, given[-1]),)) if isinstance(given[-1], str) else None


def _from_to(match: re.Match[str], given: Given) -> Ordering | None:
    word = match.groupdict().get("plain") or match["word"]
    degree = PLAIN.get(word) or SUPERLATIVE.get(word) or Degree(word in ("most", "more", "z"))
    return Ordering(degree.is_up != (word != match["word"] == "least"), degree.nouns)


_rule("how many|count(?: of)?", Totalling(Total.COUNT, asks=True))
_rule("(?:numbers?|counts?) of|counts?", Totalling(Total.COUNT))
_rule(
    r"(?:(?<=\bthe )|(?<=\band )|(?<=\btotal )|(?<=\btheir ))numbers?|frequency",
    Totalling(Total.COUNT),
    costs.UNUSUAL,
)
_rule("(?:amounts?|quantity) of", Totalling(Total.COUNT), costs.LOOSE_END)
_rule("total|sum|add up|combined(?! with)|cumulative|summed", Totalling(Total.SUM))
_rule("average|mean|avg", Totalling(Total.AVERAGE))
_rule("maximum|max|maximal", Extreme(Degree(True)))
_rule("minimum|min|minimal", Extreme(Degree(False)))
_rule(
    rf"(?<!\bat )(?:(?:top )?# |top (?=(?:{_MOST}|most) ))?"
    rf"(?P<word>{_MOST}|most|least|fewest|top|bottom)(?: (?P<plain>{_PLAIN})(?:ly)?"
    r"| (?P<common>(?:common|frequent|popular|often|usual)(?:ly)?|(?:number of |of the )?times))?"
    r"(?: #(?: (?:most|highest|largest))?)?",
    _extreme,
)
_rule(
    rf"(?P<word>{_MORE}|more|less|fewer)(?: (?P<plain>{_PLAIN}))?"
    r"(?P<than> than)?(?P<equal> or equal(?: to)?)?",
    _comparing,
)
_rule("over|above|exceed(?:s|ed|ing)?|beyond|in excess of|>", Comparing(Op.GT))
_rule("under|below|<", Comparing(Op.LT))
_rule("at least|a minimum of|>=", Comparing(Op.GE))
_rule("at most|up to|a maximum of|<=", Comparing(Op.LE))
_rule("exactly|equals?(?: to)?|==?", Comparing(Op.EQ))
_rule("after", Comparing(Op.GT, (TIME,)))
_rule("before|prior to", Comparing(Op.LT, (TIME,)))
_rule("since|(?:in|on) or after", Comparing(Op.GE, (TIME,)))
_rule("until|(?:in|on) or before", Comparing(Op.LE, (TIME,)))
_rule("#", lambda _, given: Amount(((None, given[0]),)))
_rule("# years?(?: old| of age)", lambda _, given: Amount(((None, given[0]),), ("age",)))
_rule(
    "(?:the )?years? (?:of )?#",
    lambda _, given: Amount(((None, given[0]),), (TIME,)),
    costs.SYNONYM,
)
_rule("# times?", lambda _, given: Amount(((None, given[0]),), is_count=True))
_rule("once", Amount(((None, Quantity(1)),), is_count=True))
_rule("twice", Amount(((None, Quantity(2)),), is_count=True))
_rule("multiple|several", Amount(((Op.GT, Quantity(1)),)))
_rule(
    rf"#(?P<age> years old)? (?:or|and) (?P<word>{_UP}|{_DOWN}|{_MORE})(?! than| #)"
    r"(?P<times> times)?",
    _or_more,
)
_rule(
    "(?:between|(?:in the )?range(?: of| between| from)?|from) # (?:and|to|through) #|# to #",
    lambda _, given: Amount(((Op.GE, given[0]), (Op.LE, given[1]))),
)
_rule(
    rf"(?:contain|includ)(?:e|es|s|ed|ing)?(?: {_PIECE})? §|{_PIECE} §|like §|§ as a substring"
    r"|§(?= in (?:its|their|the|his|her|it) )",
    _text(Op.CONTAINS),
)
_rule(
    r"(?<=§ or )§", lambda m, given: _text(Op.CONTAINS)(m, given) if "contain" in m.string else None
)
_rule(rf"(?:start|begin)(?:s|ed|n?ing)? with(?: {_PIECE})? §|prefix §", _text(Op.STARTS))
_rule(rf"end(?:s|ed|ing)? (?:with|in)(?: {_PIECE})? §|suffix §", _text(Op.ENDS))
_rule("when|(?:what|which) (?:time|date|year)s?", Wanting((TIME,)))
_rule("where", Wanting((PLACE,)))
_rule("how much", Wanting(MONEY))
_rule(f"how (?P<word>{_PLAIN})", lambda match, _: Wanting(PLAIN[match["word"]].nouns))
_rule(
    rf"{_SORT}(?= by| them| the| all| in (?!total)\w+| according| (?:a|de)scending| \w+ly)"
    r"|sorted|order(?= of)|(?<=ing )order|(?<=al )order",
    Ordering(),
)
_rule(r"(?<!\ba )(?<!\ban )(?:sort|order|rank|arrange)", Ordering(), costs.UNUSUAL)
_rule(
    r"(?:ascending|increasing|alphabetic(?:al)?|lexicographic(?:al)?)(?:ly)?|asc", Ordering(False)
)
_rule(
    r"(?:descending|decreasing|reversed?)(?:ly)?(?: (?:alphabetic|lexicographic)(?:al)?)?|desc",
    Ordering(True),
)
_rule(
    rf"(?:with )?(?:the )?(?P<word>{_MOST}|most|least|fewest)(?: (?P<plain>{_PLAIN}))? first",
    _from_to,
    costs.FAVOURED,
)
_rule("chronological(?:ly)?", Ordering(False, (TIME,)))
_rule(
    rf"from (?:the )?(?P<word>{_PLAIN}|{_MOST}|most|least|more|less|a|z) to (?:the )?\w+", _from_to
)
_rule(
    r"not|non|no|never|none|without|except(?: for)?|exclud(?:e|ing)|other than|besides|neither|nor"
    r"|apart from|outside|lack(?:s|ing)?|missing|cannot|(?<= )\w+n['’]t|do(?:n['’]t)|!=",
    Mark.NOT,
)
_rule("each|every|per|group(?:ed)? by|broken down by", Mark.EACH)
_rule("same|shar(?:e|es|ing)", Mark.SAME)
_rule(
    r"(?:direct(?:ly)? (?:or|and) )?indirect(?:ly)?|transitive(?:ly)?|recursive(?:ly)?"
    r"|at (?:any|all|every) (?:depth|level)s?|including (?:those of )?(?:its |their )?sub-?\w+",
    Mark.DEEP,
)
_TAKES_TEXT = re.compile(
    r"(word|letter|substring|string|phrase|character|prefix|suffix|contain\w*"
    r"|(start|begin|end)\w* with) $"
)


def operator_phrases(question: Question) -> Iterator[Phrase]:
    symbols, spans, given = _symbols(question)
    line = " ".join(symbols) + " "
    offsets = [0, *accumulate(len(symbol) + 1 for symbol in symbols)]
    for first, offset in enumerate(offsets[:-1]):
        for pattern, rule, doubt in _RULES:
            if match := pattern.match(line, offset):
                last = offsets.index(match.end() + 1)
                held = [given[n] for n in range(first, last) if n in given]
                if meaning := rule(match, held):
                    cost = doubt + costs.FAVOURED * min(last - first - 1, 2)
                    yield Phrase(spans[first].start, spans[last - 1].end, (meaning,), cost)


def _symbols(question: Question) -> tuple[list[str], list[Span], dict[int, Quantity | str]]:
    """The words, with # for a quantity and § for text; the tokens of each; and what they hold."""
    words = question.words()
    symbols: list[str] = []
    spans: list[Span] = []
    given: dict[int, Quantity | str] = {}
    while (start := spans[-1].end if spans else 0) < len(words):
        token, end = question.tokens[start], start + 1
        is_text = bool(_TAKES_TEXT.search(" ".join(symbols[-2:]) + " ")) and not re.fullmatch(
            f"the|{_PIECE}|an? {_PIECE}", " ".join(words[start : start + 1 + (token.word == "a")])
        )
        if start and _is_within_a_text(question, start):
            is_text = True
        elif is_text and symbols[-1].startswith("contain") and end < len(words):
            is_text = question.text[token.start].isupper() or not thesaurus.bases(token.word)
            is_text = is_text and token.word not in GLUE and not quantity_at(words, start)
        is_pronoun = token.word == "one" and symbols[-1:] in (
            ["the"],
            ["which"],
            ["each"],
            ["that"],
        )
        if not (is_text or is_pronoun) and (found := quantity_at(words, start)):
            end, given[len(symbols)] = found
            symbols.append("#")
        elif token.quoted or is_text:
            given[len(symbols)] = question.typed(Span(start, end))
            symbols.append("§")
        else:
            symbols.append(re.sub(r"[#§\s]", "?", token.word))
        spans.append(Span(start, end))
    return symbols, spans, given


def _is_within_a_text(question: Question, n: int) -> bool:
    """`TN in their address` is part of a text, but `Ann in their team` is a member."""
    token, after = question.tokens[n], question.words(n + 1, n + 4)
    if len(after) < 3 or after[0] != "in" or not question.text[token.start].isupper():
        return False
    if after[2] in ("name", "names", "title", "titles"):
        return after[1] in {"the", *POSSESSIVES}
    things = (m for m in question.things if m.span == (n, n + 1) and not m.term.is_literal)
    return after[1] in POSSESSIVES and not any(things)
