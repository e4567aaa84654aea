"""What there are several of, and for what: the two ends of a count or a total."""

from collections.abc import Iterator

from dialogue.composing import costs
from dialogue.composing.conditions import denied, tests_for
from dialogue.composing.draft import Draft, Spot
from dialogue.composing.phrases import Amount
from dialogue.composing.terrain import Terrain
from dialogue.plan import Bar, Measure


def leads_to_many(terrain: Terrain, draft: Draft, start: int, end: int) -> bool:
    for edge, outward in draft.path(start, end) or ():
        profile, predicate = terrain.profile(draft, edge), draft.spots[edge].predicate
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


def repeated(terrain: Terrain, draft: Draft, scope: int) -> Iterator[tuple[Draft, int]]:
    """What there are several of for each value of a spot: in the tree, or else next to it."""
    atlas, spots, profile = terrain.atlas, draft.spots, terrain.profile(draft, scope)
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
        kinds = [ends] if ends and atlas.class_of(ends) else atlas.each(ends) or [ends]
        for bit in filter(None, kinds):
            yield draft.grow(Spot(bit, scope, field.predicate, False), costs.STEP)


def barred(terrain: Terrain, draft: Draft, measure: Measure, amount: Amount) -> Iterator[Draft]:
    """`With more than 3 albums`."""
    tests = tests_for(amount, None)
    if not tests or isinstance(tests[0].operand, str) or "or" in draft.cue:
        return
    if draft.waiting.negated:
        tests, draft = (denied(tests[0]),), draft.wait(negated=False)
    for scope, cost in subjects(terrain, draft, measure.node):
        each, own = draft, tests
        for edge, _ in draft.path(scope, measure.node) or ():
            if draft.spots[edge].negated:  # "that do not have more than 2"
                each, own = draft.change(edge, negated=False), (denied(tests[0]),)
        bars = tuple(Bar(scope, measure, test) for test in own)
        yield each.settle(measure.node).but(cost, bars=each.bars + bars, last=None)
