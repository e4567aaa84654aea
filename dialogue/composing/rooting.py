"""A finished draft as a Plan, hung from the thing that the question is about."""

from dataclasses import replace

from dialogue.composing.conditions import leads_to_many, profile_of
from dialogue.composing.draft import Draft, Spot
from dialogue.composing.lattice import Lattice, Terrain
from dialogue.english.verbs import HAVE
from dialogue.plan import Bar, Measure, Node, Plan, Sorting, Test, Top
from dialogue.understanding.lexicon import stem
from kg import Op, Scale, Term, Total
from kg.vocabulary import RDF, RDFS, SKOS

_HIERARCHIES = {RDFS.subClassOf, RDFS.subPropertyOf, SKOS.broader, SKOS.narrower}
_UPWARD = {"parent", "broader", "part"}
_NAME_PARTS = ({"first", "given", "personal", "fname"}, {"last", "family", "surname", "lname"})


def plan_of(lattice: Lattice, draft: Draft) -> Plan | None:
    draft = _others(_compared(_columns(lattice.terrain, draft)))
    draft = _by_name(_pruned(draft))
    named = [n for n, spot in enumerate(draft.spots) if spot.ends and spot.is_identified]
    if lattice.is_about_others and len(named) == 1 and draft.columns:
        first = draft.columns[0].node
        if draft.spots[first].ends and len(draft.path(first, named[0]) or ()) > 1:
            draft = draft.change(first, other_than=named[0])
    draft = _depths(lattice, _togetherness(lattice, draft))
    measures = [(x.scope, x.measure.node) for x in (*draft.bars, *draft.bests) if x.measure]
    if any(draft.is_enclosed(measure.node) for measure in draft.columns):
        return None
    edges = (draft.spots[n] for pair in measures for n, _ in draft.path(*pair) or ())
    others = (draft.spots[each.measure.node] for each in draft.references)
    if any(spot.negated or spot.choice is not None for spot in (*edges, *others)):
        return None
    for root in _roots(lattice, draft):
        hung = _with_narrower(lattice.terrain, draft.but(spots=_hung(draft, root)))
        order = _in_order(hung, root)
        is_shallow = draft.deep and not any(spot.deep for spot in hung.spots) and len(order) > 1
        if not is_shallow and all(
            node in order and scope in hung.lineage(node) for scope, node in measures
        ):
            return _plan(lattice.terrain, hung, order)
    return None


def _columns(terrain: Terrain, draft: Draft) -> Draft:
    """Finds what each column really shows: a thing for its `name`, a key for its `id`."""
    columns: list[Measure] = []
    for measure in draft.columns:
        spot, holder = draft.spots[measure.node], draft.holder(measure.node)
        shown = []
        if spot.predicate == RDFS.label and not spot.ends and not spot.tests:
            shown = _name_parts(terrain, draft.spots[holder].ends) if not measure.total else []
            draft = draft.change(measure.node, predicate=None)
            measure = measure._replace(node=holder)
        elif (
            spot.key and not measure.total and (key := terrain.columns.key_of(spot.ends, spot.key))
        ) or (not measure.total and (key := terrain.columns.stand_in(spot.ends))):
            shown = [key.predicate]
        elif not spot.ends and (spot.negated or spot.choice is not None) and spot.predicate:
            shown = [spot.predicate]
        for predicate in shown:
            draft, node = draft.grow(Spot(0, holder, predicate))
            columns.append(measure._replace(node=node))
        columns += [] if shown else [measure]
    gone = {n for n, s in enumerate(draft.spots) if s.predicate is None and s.parent is not None}

    def moved(node: int) -> int:
        return draft.holder(node) if node in gone else node

    return draft.but(
        columns=tuple(dict.fromkeys(columns)),
        groups=tuple(map(moved, draft.groups)),
        bars=tuple(bar._replace(scope=moved(bar.scope)) for bar in draft.bars),
        bests=tuple(best._replace(scope=moved(best.scope)) for best in draft.bests),
        order=tuple(
            x._replace(measure=x.measure._replace(node=moved(x.measure.node))) for x in draft.order
        ),
    )


def _pruned(draft: Draft) -> Draft:
    """Takes out what an earlier question showed, and this one has no use for."""
    measures = [*draft.columns, *(x.measure for x in (*draft.bars, *draft.bests, *draft.order))]
    used = (
        {m.node for m in measures if m}
        | {*draft.groups}
        | {x.scope for x in (*draft.bars, *draft.bests)}
    )
    used |= {each.measure.node for each in (*draft.references, *draft.loose)}
    for index in reversed(range(1, draft.inherited)):
        spot = draft.spots[index]
        is_bare = not (spot.tests or spot.negated or spot.choice is not None or index in used)
        is_leaf = not any(draft.spots[n].predicate for n in draft.children(index))
        if is_bare and is_leaf and not (spot.ends and spot.named):
            draft = draft.change(index, predicate=None)
    return draft


def _by_name(draft: Draft) -> Draft:
    """A test of a thing's name is a test of the thing, which may have no label property."""
    for index, spot in enumerate(draft.spots):
        is_text = bool(spot.tests) and all(
            t.scale is Scale.TEXT for each in spot.tests for t in each
        )
        is_plain = not (spot.ends or spot.negated or spot.choice) and spot.predicate == RDFS.label
        holder = draft.holder(index)
        if is_text and is_plain and not draft.spots[holder].tests:
            draft = draft.change(holder, tests=spot.tests).change(index, predicate=None)
            columns = (m._replace(node=holder) if m.node == index else m for m in draft.columns)
            draft = draft.but(columns=tuple(dict.fromkeys(columns)))
    return draft


def _name_parts(terrain: Terrain, ends: int) -> list[Term]:
    fields = [f for f in terrain.atlas.fields_of(ends) if not f.values and f.holders & ends == ends]
    words = {f.predicate: terrain.columns.words(f.predicate) for f in fields}
    parts = [
        [p for p, said in words.items() if part.intersection(said) and said[-1].endswith("name")][
            :1
        ]
        for part in _NAME_PARTS
    ]
    return parts[0] + parts[1] if all(parts) else []


def _compared(draft: Draft) -> Draft:
    for target, op, measure, bar in draft.references:
        total = measure.total or (Total.MAXIMUM if op in (Op.GT, Op.GE) else Total.MINIMUM)
        test = Test(op, measure._replace(total=total), measure.scale)
        if bar:
            draft = draft.but(bars=(*draft.bars, Bar(*bar, test)))
            continue
        old = draft.spots[target].tests or ((),)
        draft = draft.change(target, tests=tuple((*each, test) for each in old))
    return draft


def _others(draft: Draft) -> Draft:
    """Going out from a named thing by a property, and straight back by it, gives the others."""
    for index, spot in enumerate(draft.spots):
        ends = [(far, draft.spots[edge], outward) for far, edge, outward in draft.edges(index)]
        for far, edge, outward in ends if not spot.tests else ():
            for near, other, way in ends:
                is_back = near != far and (edge.predicate, outward) == (other.predicate, way)
                is_plain = not (edge.negated or other.negated or draft.spots[near].is_identified)
                is_plain &= edge.said or other.said
                is_plain &= len(list(draft.edges(near))) > 1 or any(
                    m.node == near for m in draft.columns
                )
                if (
                    is_back
                    and is_plain
                    and draft.spots[far].is_identified
                    and draft.spots[near].ends
                ):
                    if draft.spots[far].other_than is None:
                        draft = draft.change(near, other_than=far)
    return draft


def _togetherness(lattice: Lattice, draft: Draft) -> Draft:
    """`The capitals of A and B` is either's, and shows which; `in both A and B` is not."""
    terrain, words = lattice.terrain, set(lattice.words)
    for index, spot in enumerate(draft.spots if draft.columns else ()):
        if not spot.apart or "both" in words or spot.tests[0][0].op is not Op.EQ:
            continue
        first = draft.columns[0].node
        profile, holder = profile_of(terrain, draft, first), draft.holder(first)
        is_shared = profile and not profile.is_unique and not words.isdisjoint({*HAVE, "with"})
        is_owner = draft.holder(index) == draft.spots[first].parent and draft.spots[first].outward
        is_total = bool(draft.columns[0].total) and draft.columns[0].total is not Total.COUNT
        is_many = leads_to_many(terrain, draft, holder, index) and not is_owner
        if draft.is_enclosed(index):  # "except A and B" is neither
            draft = draft.change(index, apart=False)
        elif is_total or not (is_many or (is_shared and index != holder)):
            draft = draft.change(index, apart=False)
            if is_total or (is_owner and spot.ends):
                draft = draft.but(columns=(Measure(index, None, Scale.TEXT), *draft.columns))
    return draft


def _depths(lattice: Lattice, draft: Draft) -> Draft:
    """A yes-or-no question about a hierarchy is about all its levels, unless it says `direct`."""
    is_direct = any(stem(word) == "direct" for word in lattice.words)
    for index, spot in enumerate(draft.spots):
        is_implied = not draft.columns and spot.predicate in _HIERARCHIES and not is_direct
        if spot.ends and spot.parent is not None and (draft.deep or is_implied):
            fields = (f for f in lattice.terrain.atlas.fields if f.predicate == spot.predicate)
            is_chain = spot.predicate == RDF.type or any(f.holders & f.values for f in fields)
            draft = draft.change(index, deep=spot.deep or is_chain)
    return draft


def _roots(lattice: Lattice, draft: Draft) -> list[int]:
    if not draft.columns:
        return [0]
    first = draft.columns[0].node
    scopes = [x.scope for x in (*draft.bests, *draft.bars) if not draft.is_enclosed(x.scope)]
    holder, apart = draft.holder(first), [n for n, spot in enumerate(draft.spots) if spot.apart]
    is_value = bool(draft.children(first))
    is_value |= not all(leads_to_many(lattice.terrain, draft, holder, n) for n in apart)
    leading = [scope for scope in scopes if draft.groups or not draft.spots[scope].ends]
    return [*leading, first if is_value else holder, *scopes]


def _hung(draft: Draft, root: int) -> tuple[Spot, ...]:
    """The spots with their edges turned to lead away from a new root."""
    spots, line = list(draft.spots), draft.lineage(root)
    for child, parent in zip(line, line[1:], strict=False):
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


def _with_narrower(terrain: Terrain, draft: Draft) -> Draft:
    """What is filed under a heading is filed under those above it too."""
    skos = terrain.atlas.bit(SKOS.Concept) | terrain.atlas.bit(SKOS.ConceptScheme)
    shown = {measure.node for measure in draft.columns}
    for index, spot in enumerate(draft.spots):
        is_leaf = spot.parent is not None and not draft.children(index) and index not in shown
        if not (is_leaf and spot.ends and spot.is_identified and spot.outward and not spot.apart):
            continue
        upward = _upward(terrain, spot.ends, draft.deep)
        if upward and not draft.spots[spot.parent or 0].ends & (skos | spot.ends):
            choice = None if spot.negated else spot.choice or index
            draft = draft.change(index, choice=choice, deep=False)
            draft, lower = draft.grow(draft.spots[index]._replace(tests=(), kind=None))
            draft, _ = draft.grow(Spot(spot.ends, lower, upward, tests=spot.tests, deep=True))
    return draft


def _upward(terrain: Terrain, ends: int, is_asked: bool) -> Term | None:
    """SKOS says what its hierarchy means. Another is followed only on request."""
    for field in terrain.atlas.fields_of(ends):
        is_parent = is_asked and not _UPWARD.isdisjoint(terrain.columns.words(field.predicate))
        if field.values & ends and (field.predicate == SKOS.broader or is_parent):
            return field.predicate
    return None


def _plan(terrain: Terrain, draft: Draft, order: list[int]) -> Plan:
    number = {old: new for new, old in enumerate(order)}

    def renumbered(measure: Measure) -> Measure:
        return measure._replace(node=number[measure.node])

    def test_of(test: Test) -> Test:
        is_other = isinstance(test.operand, Measure)
        return test._replace(operand=renumbered(test.operand)) if is_other else test  # type: ignore[arg-type]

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
            extreme.count,
            within=bool(draft.groups) and scope not in draft.groups and not has_totals,
        )
        for scope, extreme, measure in draft.bests
        if measure
    )
    is_grouped = has_totals or any(top.within for top in tops)
    plan = Plan(
        nodes,
        tuple(map(renumbered, draft.columns)),
        tuple(dict.fromkeys(number[n] for n in _groups(draft))) if is_grouped else (),
        tuple(Bar(number[scope], renumbered(measure), test) for scope, measure, test in draft.bars),
        tops,
        tuple(Sorting(renumbered(measure), descending) for measure, descending in draft.order),
    )
    return replace(plan, remarks=tuple(dict.fromkeys(draft.remarks)))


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
