"""A finished draft as a Plan, hung from the thing that the question is about."""

from itertools import pairwise

from dialogue.composing.counting import leads_to_many
from dialogue.composing.draft import Draft, Spot
from dialogue.composing.lattice import Lattice
from dialogue.composing.terrain import Terrain
from dialogue.composing.tidying import tidied, with_narrower
from dialogue.plan import Bar, Measure, Node, Plan, Sorting, Test, Top
from kg import Term


def plan_of(lattice: Lattice, draft: Draft) -> Plan | None:
    """None for a draft that no Plan can express."""
    draft = tidied(lattice, draft)
    contests = [(scope, measure.node) for scope, measure in draft.contests]
    edges = [n for pair in contests for n, _ in draft.path(*pair) or ()]
    edges += (each.measure.node for each in draft.references)
    is_optional = any(draft.spots[n].negated or draft.spots[n].choice is not None for n in edges)
    shown = (*draft.columns, *(each.measure for each in draft.order))
    if is_optional or any(map(draft.is_enclosed, (*(m.node for m in shown), *draft.groups))):
        return None
    for root in _roots(lattice, draft):
        hung = with_narrower(lattice.terrain, draft.but(spots=_hung(draft, root)))
        order = _in_order(hung, root)
        is_shallow = draft.deep and len(order) > 1 and not any(spot.deep for spot in hung.spots)
        is_below = all(node in order and scope in hung.lineage(node) for scope, node in contests)
        if is_below and not is_shallow:
            return _plan(lattice.terrain, hung, order)
    return None


def _roots(lattice: Lattice, draft: Draft) -> list[int]:
    if not draft.columns:
        return [0]
    first = draft.columns[0].node
    scopes = [scope for scope, _ in draft.contests if not draft.is_enclosed(scope)]
    holder, apart = draft.holder(first), [n for n, spot in enumerate(draft.spots) if spot.apart]
    is_value = bool(draft.children(first))
    is_value |= not all(leads_to_many(lattice.terrain, draft, holder, n) for n in apart)
    leading = [scope for scope in scopes if draft.groups or not draft.spots[scope].ends]
    return [*leading, first if is_value else holder, *scopes]


def _hung(draft: Draft, root: int) -> tuple[Spot, ...]:
    """The spots with their edges turned to lead away from a new root."""
    spots, line = list(draft.spots), draft.lineage(root)
    for child, parent in pairwise(line):
        edge = draft.spots[child]
        spots[parent] = spots[parent]._replace(
            parent=child, predicate=edge.predicate, outward=not edge.outward, deep=edge.deep
        )
    spots[root] = spots[root]._replace(parent=None, predicate=None, outward=True, deep=False)
    return tuple(spots)


def _in_order(draft: Draft, root: int) -> list[int]:
    order = [root, *(n for n, spot in enumerate(draft.spots) if spot.parent is None and n != root)]
    for index in order:
        order += (n for n in draft.children(index) if draft.spots[n].predicate)
    return order


def _plan(terrain: Terrain, draft: Draft, order: list[int]) -> Plan:
    number = {old: new for new, old in enumerate(order)}

    def renumbered(measure: Measure) -> Measure:
        return measure._replace(node=number[measure.node])

    def test_of(test: Test) -> Test:
        other = test.operand
        return test._replace(operand=renumbered(other)) if isinstance(other, Measure) else test

    nodes = tuple(
        Node(
            None if spot.parent is None else number[spot.parent],
            spot.predicate,
            spot.outward,
            _kind(terrain, spot),
            tuple(tuple(map(test_of, each)) for each in spot.tests),
            spot.apart,
            spot.negated,
            spot.choice,
            spot.deep,
            None if spot.other_than is None else number[spot.other_than],
        )
        for spot in (draft.spots[old] for old in order)
    )
    has_totals = any(m.total for m in (*draft.columns, *(x.measure for x in draft.order)))
    tops = tuple(
        Top(
            number[scope],
            renumbered(measure),
            extreme.degree.is_up,
            extreme.size,
            within=bool(draft.groups) and scope not in draft.groups and not has_totals,
        )
        for scope, extreme, measure in draft.bests
        if measure
    )
    is_grouped = has_totals or any(top.within for top in tops)
    return Plan(
        nodes,
        tuple(map(renumbered, draft.columns)),
        tuple(dict.fromkeys(number[n] for n in _groups(draft))) if is_grouped else (),
        tuple(Bar(number[x.scope], renumbered(x.measure), test_of(x.test)) for x in draft.bars),
        tops,
        tuple(Sorting(renumbered(measure), descending) for measure, descending in draft.order),
        tuple(dict.fromkeys(draft.remarks)),
    )


def _kind(terrain: Terrain, spot: Spot) -> Term | None:
    if spot.kind or spot.is_identified or not spot.ends:
        return spot.kind
    return terrain.atlas.class_of(spot.ends) if spot.named else terrain.atlas.classes.get(spot.ends)


def _groups(draft: Draft) -> list[int]:
    """Things that are named by several columns are told apart, even if those agree."""
    totalled = {draft.holder(m.node) for m in draft.columns if m.total}
    plain = [draft.holder(m.node) for m in draft.columns if not m.total]
    own = [holder for holder in plain if plain.count(holder) > 1 and holder not in totalled]
    return [n for n in (*draft.groups, *own) if n not in totalled or not draft.spots[n].ends]
