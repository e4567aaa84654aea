"""The part that a noun plays: asked for, counted, ranked by, grouped by, sorted by."""

from collections.abc import Iterator

from dialogue.composing import costs
from dialogue.composing.conditions import (
    barred,
    leads_to_many,
    profile_of,
    subjects,
    tested,
    tests_for,
)
from dialogue.composing.draft import Best, Draft, Loose, Waiting
from dialogue.composing.lattice import Terrain
from dialogue.composing.phrases import Extreme
from dialogue.english.degrees import AGO, ANY, TIME
from dialogue.english.numbers import Quantity
from dialogue.english.verbs import HAVE
from dialogue.plan import Measure, Sorting
from kg import Scale, Total

_HAVING = {*HAVE, "having", "with", "whose"}
_SHOWING = {"their", "its", "his", "her", "along", "together", "corresponding", "well", "also"}
_SHOWING |= {"respective", "plus"}
DISTINCT = {"different", "distinct", "unique"}


def as_head(terrain: Terrain, before: Draft, draft: Draft, node: int) -> Iterator[Draft]:
    """Applies all that was waiting for a noun."""
    waiting = draft.waiting
    measures = _measures(terrain, before, draft, node)
    if not measures:
        return
    if draft.lineage(node)[-1] and draft.references:
        draft, measures, waiting = _referred(terrain, draft, measures)
    draft = draft.but(last=measures[-1], listing=False)
    if waiting.each:
        draft = draft.but(groups=(*draft.groups, node))
    if waiting.amount and _is_a_limit(before, draft, measures[0]):
        limit = waiting.amount.bounds[0][1]
        count = (
            int(limit.number or 0)
            if isinstance(limit, Quantity) and "all" not in before.cue
            else None
        )
        found = _plainly(terrain, before, draft.but(limit=count), measures)
    elif waiting.amount:
        found = _with_amount(terrain, draft, measures[0])
    elif waiting.extreme:
        found = _with_extreme(terrain, before, draft, measures, waiting.extreme)
    else:
        found = _plainly(terrain, before, draft, measures)
    for each in found:
        kept = Waiting(
            waiting.held, comparing=waiting.comparing, negated=each.waiting.negated, same=waiting.same,
            sorts=waiting.sorts and each.listing,
        )  # fmt: skip
        yield each.but(waiting=kept, heads=(*each.heads, node))


def _is_a_limit(before: Draft, draft: Draft, measure: Measure) -> bool:
    """`The 3 counties` has a superlative to come."""
    amount = draft.waiting.amount
    is_bare = amount is not None and amount.bounds[0][0] is None and not measure.total
    is_subject = not draft.restricting and bool(draft.spots[measure.node].ends)
    return is_bare and is_subject and (draft.expecting or before.cue[-2:-1] in (("the",), ("all",)))


def _measures(terrain: Terrain, before: Draft, draft: Draft, node: int) -> list[Measure]:
    """`The number of` a quantity is that quantity; and `the total` of things is their count."""
    profile, totals = profile_of(terrain, draft, node), draft.waiting.totals
    scale = profile.scale if profile else Scale.TEXT
    is_quantity = profile is not None and profile.is_number and not profile.is_key
    is_quantity = is_quantity and not DISTINCT.intersection(before.cue)
    is_listed = {"and", ","}.intersection(before.cue)
    if is_quantity and is_listed and totals[:1] == (Total.COUNT,) and len(totals) > 1:
        rest = tuple(total for total in totals if total is not Total.COUNT)  # "number and mean age"
        return [Measure(draft.holder(node), Total.COUNT), *(Measure(node, t, scale) for t in rest)]
    if is_quantity and profile and not profile.is_time and Total.COUNT in totals:
        rest = tuple(total for total in totals if total is not Total.COUNT)
        shown = [m.node for m in (*draft.columns, *draft.earlier) if not m.total] + [*draft.groups]
        is_alone = draft.expecting and not shown and not draft.waiting.extreme
        is_alone |= (
            any(leads_to_many(terrain, draft, draft.holder(n), node) for n in shown)
            and not draft.waiting.extreme
            and not draft.restricting
        )
        totals = rest or (Total.SUM,) * is_alone
    elif Total.SUM in totals and not is_quantity:
        totals = tuple(dict.fromkeys(Total.COUNT if t is Total.SUM else t for t in totals))
    if Total.COUNT in totals and len(totals) > 1 and not is_listed:
        return []  # an average of counts
    for total in totals:
        is_apt = total is Total.COUNT or (profile is not None and profile.is_ordered)
        is_summable = scale is not Scale.TEXT and not (profile and profile.is_key)
        if not is_apt or (total in (Total.SUM, Total.AVERAGE) and not is_summable):
            return []
    return [Measure(node, total, scale) for total in totals] or [Measure(node, None, scale)]


def _referred(
    terrain: Terrain, draft: Draft, measures: list[Measure]
) -> tuple[Draft, list[Measure], Waiting]:
    """In `above the average age`, the noun says what is compared with."""
    reference, measure, extreme = draft.references[-1], measures[0], draft.waiting.extreme
    profile = profile_of(terrain, draft, measure.node)
    is_first = len(draft.spots) - reference.measure.node < 3 and not draft.waiting.amount
    if profile and profile.is_ordered and is_first and not draft.spots[measure.node].tests:
        if measure.node == reference.measure.node or reference.measure.total or extreme:
            total = _total_of(extreme) if extreme else reference.measure.total
            measure = measure._replace(total=measure.total or total)
            references = (*draft.references[:-1], reference._replace(measure=measure))
            draft = draft.but(references=references).wait(extreme=None)
            measures = [measure._replace(total=None)]
    return draft, measures, draft.waiting


def _total_of(extreme: Extreme, is_reversed: bool = False) -> Total:
    return Total.MAXIMUM if extreme.degree.is_up != is_reversed else Total.MINIMUM


def _plainly(
    terrain: Terrain, before: Draft, draft: Draft, measures: list[Measure]
) -> Iterator[Draft]:
    cue, waiting, node = before.cue, draft.waiting, measures[0].node
    if waiting.sorts:
        order = (*draft.order, Sorting(measures[0], bool(waiting.descending)))
        yield draft.but(order=order, listing=True)
    elif _fills_best(before, draft, measures[0]):
        best = draft.bests[-1]._replace(measure=measures[0])
        yield draft.but(bests=(*draft.bests[:-1], best))
    elif is_asked(before, draft, measures[0]):
        if shared := _shared_totals(terrain, before, draft, measures[0]):
            yield asked(draft, shared)
            draft = draft.but(costs.DISTANT)
        yield asked(draft, measures)
    elif waiting.each or any(node == each.measure.node for each in draft.references):
        yield draft
    else:
        is_listed = {"and", ","}.intersection(cue) and not before.restricting
        is_its = _SHOWING.intersection(cue) and (
            not draft.spots[node].ends or {"in", "of", "for", "to"}.isdisjoint(cue)
        )
        is_shown = bool(measures[0].total or is_its or is_listed)
        if is_listed and before.last and before.last.node in draft.groups and not measures[0].total:
            yield draft.but(costs.LONGER_NAME / 2, groups=(*draft.groups, node))
        is_known = node < len(before.spots) and before.spots[node].named and not is_shown
        loose = () if is_known else (Loose(measure, is_shown) for measure in measures)
        listing = (
            {"listing": True, "restricting": False}
            if is_its and not draft.is_enclosed(node)
            else {}
        )
        yield draft.but(loose=(*draft.loose, *loose), **listing)
        last = draft.columns[-1] if draft.columns else None
        if cue[:1] == ("by",) and last and not last.total and draft.sorts_by is None:
            profile = profile_of(terrain, draft, last.node)  # "total amount by region"
            if profile and profile.is_number and not (profile.is_key or profile.is_time):
                columns = (*draft.columns[:-1], last._replace(total=Total.SUM))
                yield draft.but(
                    costs.LONGER_NAME / 2, columns=columns, groups=(*draft.groups, node)
                )
        if "by" in cue[-2:] and any(m.total for m in draft.columns) and not measures[0].total:
            yield draft.but(costs.DISTANT, groups=(*draft.groups, node))
    if DISTINCT.intersection(cue[-1:]) and {"for", "in", "of"}.intersection(cue[:1]):
        if any(m.total for m in before.columns) and not measures[0].total:
            yield draft.but(costs.LONGER_NAME, groups=(*draft.groups, node))


def _shared_totals(
    terrain: Terrain, before: Draft, draft: Draft, measure: Measure
) -> list[Measure]:
    """`The average height and weight` is two averages."""
    profile, last = profile_of(terrain, draft, measure.node), before.last
    if (
        measure.total
        or not (profile and profile.is_number and last)
        or profile.is_key
        or draft.waiting.each
    ):
        return []
    totals = [m.total for m in before.columns if m.node == last.node and m.total is not Total.COUNT]
    is_bare = set(before.cue) <= {"and", ","}
    return [measure._replace(total=total) for total in totals if total and is_bare]


def is_asked(before: Draft, draft: Draft, measure: Measure) -> bool:
    cue = before.cue
    if not draft.expecting or draft.is_enclosed(measure.node):
        return False
    if draft.waiting.held or (draft.waiting.each and {"for", "in", "per", "by"}.intersection(cue)):
        return False
    return bool(measure.total and "many" in cue) or not (
        _HAVING.intersection(cue) and not _SHOWING.intersection(cue)
    )


def asked(draft: Draft, measures: list[Measure]) -> Draft:
    columns = tuple(dict.fromkeys((*draft.columns, *measures)))
    draft = draft.settle(measures[0].node).but(costs.LOOSE_END * (measures[0] in draft.columns))
    return draft.but(columns=columns, expecting=False, listing=True, restricting=False)


def _fills_best(before: Draft, draft: Draft, measure: Measure) -> bool:
    """`the largest state by area`."""
    old = draft.bests[-1].measure if draft.bests else measure
    is_open = bool(draft.bests) and (old is None or old.total is Total.ANY)
    is_value = not draft.spots[measure.node].ends or measure.total is not None
    is_ordered = measure.scale is not Scale.TEXT or measure.total is not None
    return is_open and is_value and is_ordered and bool({"by", "in"}.intersection(before.cue[:1]))


def _with_amount(terrain: Terrain, draft: Draft, measure: Measure) -> Iterator[Draft]:
    """`4 stars` is a value of the noun, and `more than 3 albums` a count of it."""
    amount, profile = draft.waiting.amount, profile_of(terrain, draft, measure.node)
    if amount is None or draft.waiting.extreme:
        return
    op, given = amount.bounds[0]
    is_value = profile and (isinstance(given, str) or (profile.is_number and not profile.is_key))
    if is_value and not measure.total:
        if tests := tests_for(amount, profile):
            yield tested(draft, measure.node, *tests).but(last=None, restricting=True)
    elif not isinstance(given, str) and not (given.date and op is None):
        measure = measure._replace(total=measure.total or Total.COUNT)
        if (
            given.number == 1
            and op is not None
            and op.value == ">="
            and measure.total is Total.COUNT
        ):
            yield draft.but(last=None, restricting=True)
        else:
            cost = costs.DISTANT * (op is None)
            yield from barred(terrain, draft.but(cost, restricting=True), measure, amount)


def _with_extreme(
    terrain: Terrain, before: Draft, draft: Draft, measures: list[Measure], extreme: Extreme
) -> Iterator[Draft]:
    measure, nouns = measures[0], extreme.degree.nouns
    node, spot = measure.node, draft.spots[measure.node]
    profile, holder = profile_of(terrain, draft, node), draft.holder(node)
    is_wanted = is_asked(before, draft, measure)
    if extreme.is_commonest:
        yield from _plainly(terrain, before, ranked(draft, node, extreme), measures)
    elif measure.total:
        if not is_wanted or draft.inherited or draft.columns:
            yield from _by_total(terrain, draft, measure, extreme)
    elif profile and spot.predicate and _is_measure(terrain, draft, measure, nouns):
        is_reversed = AGO in nouns and profile.is_time
        if is_wanted and not extreme.count:
            yield asked(draft, [measure._replace(total=_total_of(extreme, is_reversed))])
            return
        own = extreme._replace(
            degree=extreme.degree._replace(is_up=extreme.degree.is_up != is_reversed)
        )
        draft = asked(draft, measures) if is_wanted else draft.settle(node)
        for scope, cost in _scopes(before, draft, holder):
            yield ranked(draft.but(cost), scope, own, measure)
    elif nouns:
        for each in _plainly(terrain, before, draft, measures):
            for scope, cost in _scopes(before, each, holder):
                yield ranked(
                    each.but(cost).settle(node), scope, extreme, Measure(holder, Total.ANY)
                )
    elif extreme.count and not _HAVING.intersection(before.cue):  # "the top 3 products by price"
        scope = holder if profile and profile.is_unique else node
        yield ranked(asked(draft, measures) if is_wanted else draft, scope, extreme)
    else:
        yield from _by_total(terrain, draft, measure._replace(total=Total.COUNT), extreme)


def _is_measure(terrain: Terrain, draft: Draft, measure: Measure, nouns: tuple[str, ...]) -> bool:
    """Whether the noun is what is large or late, and not only a property of what is."""
    spot, profile = draft.spots[measure.node], profile_of(terrain, draft, measure.node)
    if not (profile and profile.is_ordered and spot.predicate):
        return False
    ends = draft.spots[draft.holder(measure.node)].ends
    is_general = not nouns or ANY in nouns or not {TIME, "age"}.intersection(nouns)
    is_general &= bool(nouns) or not profile.is_key or draft.expecting
    return is_general or terrain.columns.fits(spot.predicate, ends, nouns)


def _scopes(before: Draft, draft: Draft, holder: int) -> Iterator[tuple[int, float]]:
    """`The state with the largest city` ranks states; `in the largest city` ranks cities."""
    heads = [h for h in before.heads if draft.spots[h].ends and not draft.spots[h].is_identified]
    is_had = _HAVING.intersection(before.cue) and heads and draft.path(heads[-1], holder)
    if is_had and not draft.is_enclosed(heads[-1]):
        yield heads[-1], 0.0
        if heads[0] != heads[-1]:
            yield heads[0], costs.DISTANT
    else:
        yield holder, 0.0


def _by_total(
    terrain: Terrain, draft: Draft, measure: Measure, extreme: Extreme
) -> Iterator[Draft]:
    for scope, cost in subjects(terrain, draft, measure.node):
        yield ranked(draft.settle(measure.node).but(cost), scope, extreme, measure)


def ranked(draft: Draft, scope: int, extreme: Extreme, measure: Measure | None = None) -> Draft:
    """A measure of Total.ANY stands for whichever property of its node the degree suggests."""
    if draft.bests and (open_ := draft.bests[-1]).measure is None and open_.extreme.count:
        draft = draft.but(bests=draft.bests[:-1], limit=open_.extreme.count)
    best = Best(scope, extreme._replace(count=extreme.count or draft.limit), measure)
    draft = draft.but(limit=None)
    return draft.wait(extreme=None).but(bests=(*draft.bests, best), last=None, restricting=True)
