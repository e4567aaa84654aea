"""Superlatives: what is ranked, and by what."""

from collections.abc import Iterator

from dialogue.composing import costs
from dialogue.composing.counting import repeated
from dialogue.composing.draft import Best, Draft
from dialogue.composing.measuring import measured
from dialogue.composing.phrases import Extreme
from dialogue.composing.terrain import Terrain
from dialogue.english.degrees import ANY, TIME
from dialogue.plan import Measure
from kg import Scale, Total


def by_degree(node: int) -> Measure:
    """Stands for whichever property of the node the adjective turns out to measure."""
    return Measure(node, Total.ANY)


def ranked(draft: Draft, scope: int, extreme: Extreme, measure: Measure | None = None) -> Draft:
    """`The top 3 … with the largest` is one ranking, and so is `the 3 … with the largest`."""
    bests, size = draft.bests, extreme.size or draft.limit
    if bests and bests[-1].measure is None and bests[-1].extreme.size:
        bests, size = bests[:-1], extreme.size or bests[-1].extreme.size
    bests = (*bests, Best(scope, extreme._replace(size=size), measure))
    return draft.wait(extreme=None).but(bests=bests, limit=None, last=None, restricting=True)


def as_total(draft: Draft) -> Draft:
    extreme = draft.waiting.extreme
    return (
        draft.wait(extreme=None, totals=(*draft.waiting.totals, extreme.total))
        if extreme
        else draft
    )


def flushed(draft: Draft) -> Draft:
    """A superlative that no noun follows is said of the subject: `which is the oldest`."""
    extreme = draft.waiting.extreme
    if not extreme or not draft.heads:
        return draft
    nouns, first, last = extreme.degree.nouns, draft.heads[0], draft.last
    things = [head for head in draft.heads if draft.spots[head].ends]
    if again := _of_the_last_answer(draft, extreme):
        return again
    scope = things[0] if things else draft.holder(first)
    is_loose = (
        last and not extreme.is_commonest and any(each.measure == last for each in draft.loose)
    )
    is_ordered = last and (last.scale is not Scale.TEXT or TIME in nouns)
    if last and is_loose and is_ordered and not draft.spots[last.node].ends:
        return ranked(draft.settle(last.node), scope, extreme, last)  # "whose price is highest"
    if nouns and not extreme.is_commonest:
        return ranked(draft, scope, extreme, by_degree(scope))
    # In "the name of the team that wins most", it is the team that is ranked.
    is_clause = len(things) > 1 or (draft.restricting and not extreme.is_commonest)
    scope = draft.holder(first) if is_clause and draft.holder(first) in things else first
    return ranked(draft, scope, extreme).wait(totals=())


def _of_the_last_answer(draft: Draft, extreme: Extreme) -> Draft | None:
    """`What is the highest?` totals its last number, and `which has the most?` ranks by that."""
    numbers = [m for m in draft.earlier if m.total or m.scale is not Scale.TEXT]
    numbers += (each.measure for each in draft.order)
    is_general = not extreme.is_commonest and (
        not extreme.degree.nouns or ANY in extreme.degree.nouns
    )
    if not (numbers and is_general and draft.inherited == len(draft.spots)):
        return None
    if draft.expecting and not draft.columns:
        return as_total(draft)
    return ranked(draft.but(order=()), draft.heads[0], extreme, numbers[-1])


def with_measures(terrain: Terrain, draft: Draft, start: int = 0) -> Iterator[Draft]:
    """Finds the measure of each superlative that the words have given none."""
    if start == len(draft.bests):
        yield draft
        return
    for each, best in _measures_of(terrain, draft, draft.bests[start]):
        bests = (*draft.bests[:start], best, *draft.bests[start + 1 :])
        yield from with_measures(terrain, each.but(bests=bests), start + 1)


def _measures_of(terrain: Terrain, draft: Draft, best: Best) -> Iterator[tuple[Draft, Best]]:
    scope, extreme, measure = best
    if measure is None and draft.order:  # "the top 3, sorted by price"
        yield draft, best._replace(measure=draft.order[0].measure)
    elif measure is None:
        for each, node in repeated(terrain, draft, scope):
            yield each.settle(node), best._replace(measure=Measure(node, Total.COUNT))
    elif measure == by_degree(measure.node):
        for each, node, is_reversed in measured(terrain, draft, measure.node, extreme.degree.nouns):
            if (profile := terrain.profile(each, node)) and profile.is_ordered:
                own = Measure(node, None, profile.scale)
                yield each, Best(scope, extreme.turned(is_reversed), own)
    else:
        yield draft, best


def scopes(before: Draft, draft: Draft, holder: int, is_had: bool) -> Iterator[tuple[int, float]]:
    """`The state with the largest city` ranks states; `in the largest city` ranks cities."""
    heads = [h for h in before.heads if draft.spots[h].ends and not draft.spots[h].is_identified]
    if is_had and heads and draft.path(heads[-1], holder) and not draft.is_enclosed(heads[-1]):
        yield heads[-1], 0.0
        if heads[0] != heads[-1]:
            yield heads[0], costs.DISTANT
    else:
        yield holder, 0.0
