"""Tests on spots: values, comparisons with numbers and dates, and conditions on a count."""

from collections.abc import Iterator

from dialogue.composing import costs
from dialogue.composing.anchoring import anchors, enclose
from dialogue.composing.columns import Profile
from dialogue.composing.draft import NOWHERE, Draft, Reference, Spot
from dialogue.composing.lattice import VERB, Terrain
from dialogue.composing.phrases import Amount
from dialogue.english.degrees import AGO, ANY, MONEY, TIME
from dialogue.english.numbers import Quantity
from dialogue.plan import Bar, Measure, Test
from kg import Op, Scale, Total
from kg.vocabulary import RDFS

_OPPOSITE = {Op.GT: Op.LE, Op.GE: Op.LT, Op.LT: Op.GE, Op.LE: Op.GT, Op.EQ: Op.NE}
_REVERSED = {Op.GT: Op.LT, Op.GE: Op.LE, Op.LT: Op.GT, Op.LE: Op.GE}
_AFTER_ALL = "~"  # sorts after any character of a date, so that all of 2005 is before "2005~"


def profile_of(terrain: Terrain, draft: Draft, index: int) -> Profile | None:
    spot = draft.spots[index]
    if spot.ends or spot.predicate is None:
        return None
    return terrain.columns.profile(spot.predicate, draft.spots[draft.holder(index)].ends)


def tested(draft: Draft, index: int, *tests: Test) -> Draft:
    """Adds tests to a spot. The small words before them say how they go with any that it has."""
    spot, cue = draft.spots[index], draft.cue
    old, apart = spot.tests, spot.apart
    if old and index < draft.inherited and index != draft.tested:  # a follow-up
        if draft.widens:
            return draft.change(index, tests=(*old, tests)).settle(index).but(tested=index)
        is_new = draft.replaces or (_exclude(old[-1], tests) and not draft.joined)
        old = () if is_new else old
    if old and old[-1][-1].op is Op.NE and tests[0].op is Op.EQ:  # "not A or B"
        new = (*old[:-1], (*old[-1], tests[0]._replace(op=Op.NE)))
    elif old and ("or" in cue or _exclude(old[-1], tests)):
        new, apart = (*old, tests), "or" not in cue and cue != (",",)
        draft = draft.but(costs.LOOSE_END * (not draft.joined))
    else:
        new = (*old[:-1], (*(old[-1] if old else ()), *tests))
    return draft.change(index, tests=new, apart=apart).settle(index).but(tested=index, joined=False)


def _exclude(old: tuple[Test, ...], new: tuple[Test, ...]) -> bool:
    """Whether one value could hardly pass both."""
    a, b = old[-1], new[0]
    if a.op is Op.EQ and b.op is Op.EQ:
        return True
    low, high = (a, b) if a.op in (Op.GT, Op.GE) else (b, a)
    is_range = low.op in (Op.GT, Op.GE) and high.op in (Op.LT, Op.LE)
    if is_range and isinstance(low.operand, str) and isinstance(high.operand, str):
        return low.operand >= high.operand
    if is_range and isinstance(low.operand, int | float) and isinstance(high.operand, int | float):
        return low.operand >= high.operand
    return False


def tests_for(amount: Amount, profile: Profile | None) -> tuple[Test, ...] | None:
    """None if such values cannot be compared with it. With no profile, the values are totals."""
    tests = []
    for op, given in amount.bounds:
        op = op or Op.EQ
        if isinstance(given, str):
            tests.append(Test(op, given, Scale.TEXT))
        elif profile and profile.is_date and given.date:
            tests.append(_dated(op, given.date))
        elif given.number is not None and (profile is None or profile.is_number):
            tests.append(Test(op, float(given.number), profile.scale if profile else Scale.NUMBER))
        else:
            return None
    return tuple(tests)


def _dated(op: Op, date: str) -> Test:
    if op in (Op.EQ, Op.NE):
        return Test(Op.STARTS, date, Scale.TEXT, negated=op is Op.NE)
    return Test(op, date + _AFTER_ALL * (op in (Op.GT, Op.LE)), Scale.TEXT)


def compare(terrain: Terrain, draft: Draft, amount: Amount, leads: bool) -> Iterator[Draft]:
    """A number or a text belongs to the noun before it, the noun after it, or one left unsaid."""
    if comparing := draft.waiting.comparing:
        if comparing.needs_than or amount.bounds[0][0] is not None:
            return
        bounds = ((comparing.op, amount.bounds[0][1]),)
        amount = amount._replace(bounds=bounds, nouns=comparing.nouns or amount.nouns)
        draft = draft.wait(comparing=None)
    is_text = isinstance(amount.bounds[0][1], str)
    if not draft.waiting.amount and not amount.is_count and "age" not in amount.nouns:
        yield draft.wait(amount=amount).but(cue=(*draft.cue, "#"))
    draft = draft.but(costs.REPEATED * (leads and not is_text))
    if amount.is_count:
        yield from _times(terrain, draft, amount)
    elif draft.last and draft.last.total and draft.last not in draft.columns:
        yield from (done(each) for each in barred(terrain, draft, draft.last, amount))
    else:
        nouns = ("name",) if is_text else amount.nouns or _unsaid(amount)
        for each, index, is_reversed in targets(terrain, draft, nouns, bool(amount.nouns)):
            yield from _tested_by(terrain, each, index, amount, is_reversed)


def _unsaid(amount: Amount) -> tuple[str, ...]:
    """What a bare number most likely is: a year; or, after "over", an age."""
    op, given = amount.bounds[0]
    if isinstance(given, Quantity) and given.date:
        return (TIME,)
    if isinstance(given, Quantity) and given.is_money:
        return MONEY
    return ("age", ANY) if op not in (None, Op.EQ) else ()


def _tested_by(
    terrain: Terrain, draft: Draft, index: int, amount: Amount, is_reversed: bool
) -> Iterator[Draft]:
    if is_reversed and not (isinstance(q := amount.bounds[0][1], Quantity) and q.date):
        return  # "older than 40" says nothing of a date without knowing today's
    bounds = tuple(
        (_REVERSED.get(op, op) if op and is_reversed else op, q) for op, q in amount.bounds
    )
    tests = tests_for(amount._replace(bounds=bounds), profile_of(terrain, draft, index))
    if tests and not (draft.waiting.negated and len(tests) > 1):
        if draft.waiting.negated:
            tests, draft = (_denied(tests[0]),), draft.wait(negated=False)
        is_only = (
            [m.node for m in draft.columns] == [index]
            and index == draft.focus
            and not isinstance(tests[0].operand, str)
        )
        draft = draft.but(costs.REPEATED * is_only)  # "laptops cost over 900" asks for laptops
        yield done(tested(draft, index, *tests).but(focus=index, open=draft.holder(index)))


def _denied(test: Test) -> Test:
    if test.op in _OPPOSITE:
        return test._replace(op=_OPPOSITE[test.op])
    return test._replace(negated=not test.negated)


def done(draft: Draft) -> Draft:
    return draft.but(
        cue=(), last=None, listing=False, restricting=True, modifying=False, after_verb=False
    )


def targets(
    terrain: Terrain, draft: Draft, nouns: tuple[str, ...], is_specific: bool
) -> Iterator[tuple[Draft, int, bool]]:
    """The literals that a comparison may be about, and whether each runs the other way."""
    recent = [draft.focus, draft.tested, *(m.node for m in reversed(draft.columns + draft.earlier))]
    recent[2:2] = (each.measure.node for each in reversed(draft.loose))
    for index in dict.fromkeys(recent):
        if index == NOWHERE or not (profile := profile_of(terrain, draft, index)):
            continue
        spot = draft.spots[index]
        is_joined = {"and", "or", "but", "about"}.intersection(draft.cue)
        is_joined = is_joined or (draft.last and draft.last.node == index)
        if (spot.tests and not is_joined and index >= draft.inherited) or spot.predicate is None:
            continue
        fits = terrain.columns.fits(spot.predicate, draft.spots[draft.holder(index)].ends, nouns)
        is_apt = (
            fits or not is_specific or ANY in nouns or (TIME not in nouns and "age" not in nouns)
        )
        cost = costs.DISTANT * (index != draft.focus) * (1 + (not fits))
        cost += costs.REPEATED * (profile.is_key and (index != draft.focus or bool(draft.cue[1:])))
        is_clause = not {VERB, "who"}.isdisjoint(draft.cue) and not (draft.after_verb or is_joined)
        if is_apt and (fits or not (is_clause and TIME in nouns)):
            yield draft.but(cost), index, AGO in nouns and profile.is_time
    for anchor, cost in anchors(draft).items():
        for grown, index, is_reversed in measured(terrain, draft.but(cost), anchor, nouns):
            if enclosed := enclose(draft.wait(negated=False), grown):
                yield enclosed, index, is_reversed


def measured(
    terrain: Terrain, draft: Draft, holder: int, nouns: tuple[str, ...]
) -> Iterator[tuple[Draft, int, bool]]:
    """A property of a thing that no word names, but that these nouns suggest."""
    ends = draft.spots[holder].ends
    if nouns == ("name",):
        yield *draft.grow(Spot(0, holder, RDFS.label, said=True), costs.OWN_NAME), False
        return
    found = terrain.columns.measured(ends, nouns)
    if not found and terrain.columns.is_nameless(ends):  # a row that only adds to another
        for link in terrain.atlas.fields_of(ends):
            far = terrain.atlas.image(link.predicate, True, ends)
            if far and not terrain.columns.is_nameless(far):
                grown, index = draft.grow(Spot(far, holder, link.predicate), costs.STEP)
                yield from measured(terrain, grown, index, nouns)
    for field, cost, is_reversed in found:
        narrowed = draft.change(holder, cost, ends=ends & field.holders)
        narrowed = narrowed.but(guessed=draft.guessed + cost)
        yield *narrowed.grow(Spot(field.values, holder, field.predicate, said=True)), is_reversed


def leads_to_many(terrain: Terrain, draft: Draft, start: int, end: int) -> bool:
    for edge, outward in draft.path(start, end) or ():
        profile, predicate = profile_of(terrain, draft, edge), draft.spots[edge].predicate
        is_one = profile is not None and profile.is_unique and not outward
        if predicate and not is_one and terrain.atlas.is_many(predicate, outward):
            return True
    return False


def subjects(terrain: Terrain, draft: Draft, node: int) -> Iterator[tuple[int, float]]:
    """The earlier nouns for each of which there may be several of a node, to count or add up."""
    shown = {column.node for column in (*draft.columns, *draft.earlier)} | set(draft.groups)
    passed = 0
    for head in dict.fromkeys(reversed(draft.heads)):
        spot, holder = draft.spots[head], draft.holder(head)
        if spot.is_identified or not (spot.ends or head in shown):
            continue
        if leads_to_many(terrain, draft, head, node):
            is_grouping = head in draft.groups and bool(draft.columns)
            is_its = holder != head and holder in draft.heads and holder != draft.holder(node)
            yield head, costs.DISTANT * (passed + is_grouping + 2 * is_its)
            passed += not is_its


def barred(terrain: Terrain, draft: Draft, measure: Measure, amount: Amount) -> Iterator[Draft]:
    tests = tests_for(amount, None)
    if not tests or isinstance(tests[0].operand, str) or "or" in draft.cue:
        return
    if draft.waiting.negated:
        tests, draft = (_denied(tests[0]),), draft.wait(negated=False)
    for scope, cost in subjects(terrain, draft, measure.node):
        each, own = draft, tests
        for edge, _ in draft.path(scope, measure.node) or ():
            if draft.spots[edge].negated:  # "that do not have more than 2"
                each, own = draft.change(edge, negated=False), (_denied(tests[0]),)
        bars = tuple(Bar(scope, measure, test) for test in own)
        yield each.settle(measure.node).but(cost, bars=each.bars + bars, last=None)


def _times(terrain: Terrain, draft: Draft, amount: Amount) -> Iterator[Draft]:
    """`visited more than once` counts whatever there are several of."""
    for head in draft.heads[:1]:
        for each, node in repeated(terrain, draft, draft.holder(head)):
            yield from map(done, barred(terrain, each, Measure(node, Total.COUNT), amount))


def repeated(terrain: Terrain, draft: Draft, scope: int) -> Iterator[tuple[Draft, int]]:
    """What there are several of for each value of a spot: in the tree, or else next to it."""
    atlas, spots, profile = terrain.atlas, draft.spots, profile_of(terrain, draft, scope)
    scope = draft.holder(scope) if profile and profile.is_unique else scope
    near = [
        far
        for far, edge, outward in draft.edges(scope)
        if (predicate := spots[edge].predicate) and atlas.is_many(predicate, outward)
        if spots[far].ends
    ]
    yield from ((draft, far) for far in near)
    for field in atlas.fields if spots[scope].ends and not near else ():
        ends = atlas.image(field.predicate, False, spots[scope].ends & field.values)
        is_one_kind = bool(ends and atlas.class_of(ends))
        for bit in [ends] if ends and is_one_kind else atlas.each(ends) or filter(None, [ends]):
            yield draft.grow(Spot(bit, scope, field.predicate, False), costs.STEP)


def referring(terrain: Terrain, draft: Draft) -> Iterator[Draft]:
    """`older than` may be followed by a thing or a total, for which a second tree is begun."""
    comparing = draft.waiting.comparing
    if not comparing or comparing.needs_than:
        return
    total = (
        draft.last if draft.last and draft.last.total and draft.last not in draft.columns else None
    )
    found = targets(terrain, draft, comparing.nouns, bool(comparing.nouns))
    for each, target, is_reversed in [(draft, total.node, False)] if total else found:
        spot, profile = each.spots[target], profile_of(terrain, each, target)
        if profile and profile.is_ordered and comparing.op in _REVERSED:
            op = _REVERSED[comparing.op] if is_reversed else comparing.op
            op = _OPPOSITE[op] if draft.waiting.negated else op
            each, holder = each.settle(target).grow(Spot(each.spots[each.holder(target)].ends))
            each, value = each.grow(Spot(0, holder, spot.predicate, said=True))
            reference = Reference(target, op, Measure(value, None, profile.scale))
            if total:  # "whose average price is above that of all"
                scope = next((n for n, _ in subjects(terrain, each, target)), None)
                if scope is None:
                    continue
                reference = reference._replace(bar=(scope, total))
            is_plain = not comparing.nouns and draft.cue[-1:] != ("than",)  # "under the policy X"
            each = done(
                each.wait(
                    costs.AGAINST_GRAMMAR * is_plain * profile.is_key, comparing=None, negated=False
                )
            )
            yield each.but(
                references=(*each.references, reference),
                focus=value,
                open=holder,
                after_verb=True,
                expecting=False,
                last=None,
            )
