"""Comparisons: with a number, a date or a text, or with the value of something else."""

from collections.abc import Iterator

from dialogue.composing import costs
from dialogue.composing.anchoring import anchors, enclose
from dialogue.composing.conditions import OPPOSITE, denied, tested, tests_for
from dialogue.composing.counting import barred, repeated, subjects
from dialogue.composing.draft import NOWHERE, Draft, Reference, Spot
from dialogue.composing.measuring import NAME, measured
from dialogue.composing.phrases import VERB, Amount
from dialogue.composing.terrain import Terrain
from dialogue.english.degrees import AGO, ANY, MONEY, TIME
from dialogue.english.numbers import Quantity
from dialogue.plan import Measure
from kg import Op, Total

_REVERSED = {Op.GT: Op.LT, Op.GE: Op.LE, Op.LT: Op.GT, Op.LE: Op.GE}


def compare(terrain: Terrain, draft: Draft, amount: Amount, leads: bool) -> Iterator[Draft]:
    """A number or a text belongs to the noun before it, the noun after it, or one left unsaid."""
    op, given = amount.bounds[0]
    if comparing := draft.waiting.comparing:
        if comparing.needs_than or op is not None:
            return
        amount = Amount(((comparing.op, given),), comparing.nouns or amount.nouns, amount.is_count)
        draft = draft.wait(comparing=None)
    if not (draft.waiting.amount or amount.is_count or "age" in amount.nouns):
        yield draft.wait(amount=amount).but(cue=(*draft.cue, "#"))
    draft = draft.but(costs.UNUSUAL * (leads and not isinstance(given, str)))
    if amount.is_count:
        yield from _times(terrain, draft, amount)
    elif total := _last_total(draft):
        yield from map(_done, barred(terrain, draft, total, amount))
    else:
        nouns = amount.nouns or (
            () if leads and _unsaid(amount)[:1] == ("age",) else _unsaid(amount)
        )
        for each, index, is_reversed in _targets(terrain, draft, nouns, bool(amount.nouns)):
            yield from _tested_by(terrain, each, index, amount, is_reversed)


def referring(terrain: Terrain, draft: Draft) -> Iterator[Draft]:
    """`Older than` may be followed by a thing or a total, for which a second tree is begun."""
    comparing, total = draft.waiting.comparing, _last_total(draft)
    if not comparing or comparing.needs_than or comparing.op not in _REVERSED:
        return
    found = _targets(terrain, draft, comparing.nouns, bool(comparing.nouns))
    for each, target, is_reversed in [(draft, total.node, False)] if total else found:
        profile = terrain.profile(each, target)
        scope = next((n for n, _ in subjects(terrain, each, target)), None) if total else None
        if not (profile and profile.is_ordered) or (total and scope is None):
            continue
        op = _REVERSED[comparing.op] if is_reversed else comparing.op
        op = OPPOSITE[op] if draft.waiting.negated else op
        each, holder = each.settle(target).grow(Spot(each.spots[each.holder(target)].ends))
        each, value = each.grow(Spot(0, holder, each.spots[target].predicate, said=True))
        bar = (scope, total) if total and scope is not None else None
        references = (
            *each.references,
            Reference(target, op, Measure(value, None, profile.scale), bar),
        )
        is_place = profile.is_key and not comparing.nouns and "than" not in draft.cue  # "under X"
        each = _done(each.wait(costs.AGAINST_GRAMMAR * is_place, comparing=None, negated=False))
        yield each.but(
            references=references, focus=value, open=holder, after_verb=True, expecting=False
        )


def with_total(draft: Draft, total: Total) -> Draft:
    """Says which total of the second tree the comparison is with."""
    *others, last = draft.references
    return draft.but(
        references=(*others, last._replace(measure=last.measure._replace(total=total)))
    )


def _last_total(draft: Draft) -> Measure | None:
    """A total that has just been named, and not asked for."""
    last = draft.last
    return last if last and last.total and last not in draft.columns else None


def _unsaid(amount: Amount) -> tuple[str, ...]:
    """What a bare value most likely is: a name, a year, a price; or, after "over", an age."""
    op, given = amount.bounds[0]
    if isinstance(given, str):
        return NAME
    if given.date or given.is_money:
        return (TIME,) if given.date else MONEY
    return ("age", ANY) if op not in (None, Op.EQ) else ()


def _targets(
    terrain: Terrain, draft: Draft, nouns: tuple[str, ...], is_said: bool
) -> Iterator[tuple[Draft, int, bool]]:
    """The literals that a comparison may be about, and whether each runs the other way."""
    mentioned = (*draft.columns, *draft.earlier, *(each.measure for each in draft.loose))
    for index in dict.fromkeys([draft.focus, draft.tested, *(m.node for m in reversed(mentioned))]):
        profile = terrain.profile(draft, index) if index != NOWHERE else None
        if profile and (cost := _doubt(terrain, draft, index, nouns, is_said)) is not None:
            is_far = index != draft.focus or len(draft.cue) > 1
            cost += costs.UNUSUAL * (profile.is_key and is_far)
            yield draft.but(cost), index, AGO in nouns and profile.is_time
    for anchor, cost in anchors(draft).items():
        for grown, index, is_reversed in measured(terrain, draft.but(cost), anchor, nouns):
            if enclosed := enclose(draft.wait(negated=False), grown):
                yield enclosed, index, is_reversed


def _doubt(
    terrain: Terrain, draft: Draft, index: int, nouns: tuple[str, ...], is_said: bool
) -> float | None:
    """The cost of comparing a literal that has been mentioned; None if it cannot be meant."""
    spot, ends = draft.spots[index], draft.spots[draft.holder(index)].ends
    is_joined = not {"and", "or", "but", "about"}.isdisjoint(draft.cue)
    is_joined |= draft.last is not None and draft.last.node == index
    if not spot.predicate or (spot.tests and not is_joined and index >= draft.inherited):
        return None
    if terrain.columns.fits(spot.predicate, ends, nouns):
        return costs.DISTANT * (index != draft.focus)
    is_clause = not ({VERB, "who"}.isdisjoint(draft.cue) or draft.after_verb or is_joined)
    is_other = is_said and ANY not in nouns and (TIME in nouns or "age" in nouns)
    if is_other or (is_clause and TIME in nouns):
        return None
    return 2 * costs.DISTANT * (index != draft.focus)


def _tested_by(
    terrain: Terrain, draft: Draft, index: int, amount: Amount, is_reversed: bool
) -> Iterator[Draft]:
    given, is_negated = amount.bounds[0][1], draft.waiting.negated
    if is_reversed:
        if not (isinstance(given, Quantity) and given.date):
            return  # "older than 40" says nothing of a date without knowing today's
        amount = amount._replace(
            bounds=tuple((op and _REVERSED.get(op, op), q) for op, q in amount.bounds)
        )
    tests = tests_for(amount, terrain.profile(draft, index))
    if tests and not (is_negated and len(tests) > 1):
        # "Laptops cost over 900" asks for laptops.
        is_only = [m.node for m in draft.columns] == [index] == [draft.focus]
        cost = costs.UNUSUAL * (is_only and not isinstance(tests[0].operand, str))
        draft = tested(
            draft.wait(cost, negated=False), index, *map(denied, tests) if is_negated else tests
        )
        yield _done(draft.but(focus=index, open=draft.holder(index)))


def _times(terrain: Terrain, draft: Draft, amount: Amount) -> Iterator[Draft]:
    """`visited more than once` counts whatever there are several of."""
    for head in draft.heads[:1]:
        for each, node in repeated(terrain, draft, draft.holder(head)):
            yield from map(_done, barred(terrain, each, Measure(node, Total.COUNT), amount))


def _done(draft: Draft) -> Draft:
    return draft.but(
        cue=(), last=None, listing=False, restricting=True, modifying=False, after_verb=False
    )
