"""Bars and tops as clauses: `that has more than 3 albums`, `with the lowest age`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from dialogue.english.phrases import Form
from dialogue.english.verbs import verb_of
from dialogue.plan import Bar, Top
from dialogue.telling.comparisons import how_many
from dialogue.telling.joints import verb_for
from dialogue.telling.nouns import several
from kg import Total

if TYPE_CHECKING:
    from dialogue.telling.branches import Branches


def bar_clause(words: Branches, bar: Bar, many: bool) -> str:
    if bar.measure.total is not Total.COUNT or not (amount := how_many(bar.test)):
        return f"whose {_score(words, bar)} {words.test(bar.test)}"
    is_several = bar.test.operand != 1
    counted = words.reference(bar.measure.node, bar.scope, is_several)
    had = f"that {'have' if many else 'has'} {amount} {counted}"
    return _by_verb(words, bar, amount, many, is_several) or had


def top_clause(words: Branches, top: Top, many: bool, sized: bool = False) -> str:
    """`sized` if the noun before it does not say how many."""
    if top.measure.total is Total.COUNT:
        amount = "the most" if top.descending else "the fewest"
        counted = words.reference(top.measure.node, top.scope, many=True)
        text = _by_verb(words, top, amount, many) or f"with {amount} {counted}"
    else:
        is_date = words.sketch.is_date(top.measure.node) and not top.measure.total
        ends = ("earliest", "latest") if is_date else ("lowest", "highest")
        text = f"with the {ends[top.descending]} {_score(words, top)}"
    sized |= top != words.sketch.tops(top.scope)[-1] or words.sketch.is_named(top.scope)
    size = f" (the first {top.count:,})" if sized and top.count is not None else ""
    has_totals = any(column.total for column in words.nouns.shape.plan.columns)
    return text + size + " in its group" * (top.within and has_totals)


def _score(words: Branches, contest: Bar | Top) -> str:
    is_own = contest.measure[:2] == (contest.scope, None)
    return "value" if is_own else words.measure(contest.measure, contest.scope, scaled=True)


def _by_verb(
    words: Branches, contest: Bar | Top, amount: str, many: bool, is_several: bool = True
) -> str | None:
    """`that owns the most shops`, if what is counted is one verb away."""
    nouns, number = words.nouns, contest.measure.node
    node = nouns.shape.nodes[number]
    if node.parent != contest.scope or node.deep or nouns.role(number) or words.clauses(number):
        return None
    phrase, noun = nouns.lookup.phrase(nouns.shape.predicate(number)), nouns.noun(number)
    counted = f"{amount} {several(noun) if is_several else noun}"
    if node.outward:
        return f"that {verb_for(phrase, many)} {counted}"
    if not (verb := verb_of(phrase.text.removesuffix(" by"))) or phrase.object_noun:
        return None
    if phrase.form is Form.PASSIVE:
        return f"that {verb.past if verb.is_act else verb.base if many else verb.present} {counted}"
    return f"{verb.participle} by {counted}" if phrase.form is Form.VERB else None
