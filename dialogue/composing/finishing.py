"""When the words run out: what was left unsaid is filled in, and loose ends are paid for."""

from collections.abc import Callable, Iterator

from dialogue.composing import costs
from dialogue.composing.columns import PLACE
from dialogue.composing.conditions import measured, profile_of, repeated, tested
from dialogue.composing.draft import NOWHERE, Best, Draft, Spot, Waiting
from dialogue.composing.lattice import VERB, Lattice
from dialogue.composing.stepping import flush
from dialogue.english.degrees import ANY, MONEY
from dialogue.english.verbs import DO
from dialogue.plan import Measure, Sorting, Test
from dialogue.understanding.lexicon import stems
from kg import Op, Scale, Total
from kg.vocabulary import RDFS
from kg.words import KEY_WORDS

_SPENDING = {"spend", "spent", "pay", "paid", "altogether"}
_POSSESSIVE = {"their", "corresponding"}
_ADDING = {"also", "too", "well", "along", "together", "add", "include"}


def finish(lattice: Lattice, draft: Draft, is_whether: bool) -> list[Draft]:
    """Every way to complete a draft; none if an operator has found no noun."""
    if not draft.spots or draft.modifying:
        return []
    stages: list[Callable[[Lattice, Draft], Iterator[Draft]]] = [_bests, _flags]
    if not is_whether:
        stages += [_wanted, _unasked, _last_total, _shown, _sorted]
    drafts = [flush(draft)]
    for stage in (*stages, _loose_ends):
        drafts = [after for before in drafts for after in stage(lattice, before)][:12]
    return drafts


def _bests(lattice: Lattice, draft: Draft, start: int = 0) -> Iterator[Draft]:
    """Finds the measure of each superlative that has none."""
    if start == len(draft.bests):
        yield draft
        return
    for each, best in _measures_of(lattice, draft, draft.bests[start]):
        bests = (*draft.bests[:start], best, *draft.bests[start + 1 :])
        yield from _bests(lattice, each.but(bests=bests), start + 1)


def _measures_of(lattice: Lattice, draft: Draft, best: Best) -> Iterator[tuple[Draft, Best]]:
    terrain, degree = lattice.terrain, best.extreme.degree
    if best.measure is None:
        if draft.order:  # "the top 3, sorted by price"
            yield draft, best._replace(measure=draft.order[0].measure)
            return
        for each, node in repeated(terrain, draft, best.scope):
            yield each.settle(node), best._replace(measure=Measure(node, Total.COUNT))
    elif best.measure.total is Total.ANY:
        for each, node, is_reversed in measured(terrain, draft, best.measure.node, degree.nouns):
            profile = profile_of(terrain, each, node)
            if profile and profile.is_ordered:
                extreme = best.extreme._replace(
                    degree=degree._replace(is_up=degree.is_up != is_reversed)
                )
                yield each, Best(best.scope, extreme, Measure(node, None, profile.scale))
    else:
        yield draft, best


def _flags(lattice: Lattice, draft: Draft) -> Iterator[Draft]:
    """`Is active` and `registered nurses` say that a flag is set."""
    for measure, is_shown in draft.loose:
        profile = profile_of(lattice.terrain, draft, measure.node)
        if profile and profile.yes and not is_shown and not draft.spots[measure.node].tests:
            draft = tested(draft.but(cue=()), measure.node, Test(Op.EQ, profile.yes))
    yield draft


def _wanted(lattice: Lattice, draft: Draft) -> Iterator[Draft]:
    """`When`, `where` and `how old` ask for a property, which a verb may have named."""
    if not draft.wanted:
        yield draft
        return
    nouns, draft = draft.wanted[0], draft.but(wanted=draft.wanted[1:])
    if nouns == MONEY and not (draft.waiting.totals or _SPENDING.isdisjoint(lattice.words)):
        draft = draft.wait(totals=(Total.SUM,))
    columns, spots = lattice.terrain.columns, draft.spots
    said = [each.measure.node for each in draft.loose] + _dangling(draft)
    fitting = [
        node
        for node in said
        if (spot := spots[node]).predicate and spot.parent is not None and not spot.tests
        if columns.fits(spot.predicate, spots[spot.parent].ends, nouns)
        or (ANY in nouns and not spot.ends)
    ]
    if (
        any(m.total for m in (*draft.columns, *(x.measure for x in draft.loose)))
        and PLACE not in nouns
    ):
        yield from _wanted(lattice, draft.but(costs.REPEATED))  # "how long is the total time?"
    if fitting:
        yield from _wanted(lattice, _show(lattice, draft, *fitting))
        return
    for rank, head in enumerate(dict.fromkeys(map(draft.holder, draft.heads or (0,)))):
        for each, node, _ in measured(
            lattice.terrain, draft.but(costs.DISTANT * rank), head, nouns
        ):
            yield from _wanted(lattice, _show(lattice, each.settle(head), node))


def _show(lattice: Lattice, draft: Draft, *nodes: int) -> Draft:
    for node in nodes:
        profile = profile_of(lattice.terrain, draft, node)
        columns = (*draft.columns, Measure(node, None, profile.scale if profile else Scale.TEXT))
        draft = draft.settle(node).change(node, named=True).but(columns=columns, expecting=False)
    return draft


def _dangling(draft: Draft) -> list[int]:
    """The ends of properties that nothing has filled."""
    parents = {spot.parent for spot in draft.spots}
    return [
        n
        for n, spot in enumerate(draft.spots)
        if spot.ends and not (spot.named or spot.tests) and n not in parents and n
    ]


def _unasked(lattice: Lattice, draft: Draft) -> Iterator[Draft]:
    """With no noun asked for, it is what a verb leaves open, or what the conditions are on."""
    if (
        draft.columns
        or any(each.is_shown for each in draft.loose)
        or (draft.groups and draft.waiting.totals)
    ):
        yield draft
    elif draft.earlier:
        yield draft
        if lattice.words[0] == "what" and not DO.isdisjoint(lattice.words[1:2]) and draft.loose:
            yield _show(lattice, draft, draft.loose[-1].measure.node)  # "what did they cost?"
        for node in _dangling(draft)[-1:]:
            yield _show(lattice, draft, node)
    elif open_ends := [n for n in _dangling(draft) if not draft.is_enclosed(n)]:
        yield _show(lattice, draft, open_ends[-1])
    else:
        values = [x.measure.node for x in draft.loose if not draft.spots[x.measure.node].ends]
        things = [n for n, spot in enumerate(draft.spots) if spot.ends and not spot.is_identified]
        if values and (not things or not draft.expecting):
            yield _show(lattice, draft, values[-1])
        elif things and (draft.expecting or draft.waiting.totals):
            yield _show(lattice, draft.but(costs.DISTANT), things[0])


def _last_total(lattice: Lattice, draft: Draft) -> Iterator[Draft]:
    """`How many are there?`, `what is the average?`: a total of something said before."""
    totals = draft.waiting.totals
    if not totals:
        yield draft
        return
    draft, shown = draft.wait(totals=()), draft.columns or draft.earlier
    is_number = bool(shown) and not shown[-1].total and shown[-1].scale is not Scale.TEXT
    if (totals == (Total.SUM,) and "in" in draft.cue and not is_number) or (
        totals == (Total.SUM,) and not draft.columns and shown and shown[-1].total
    ):  # "how many in total"
        yield draft
    elif Total.COUNT in totals:
        yield from _counted(lattice, draft, shown)
    elif shown and shown[-1].scale is not Scale.TEXT:
        kept = draft.columns if shown[-1].total else draft.columns[:-1]
        yield draft.but(columns=(*kept, *(shown[-1]._replace(total=t) for t in totals)))


def _counted(lattice: Lattice, draft: Draft, shown: tuple[Measure, ...]) -> Iterator[Draft]:
    counts = [x.measure for x in (*draft.bests, *draft.bars) if x.measure and x.measure.total]
    shown = shown or tuple(Measure(group, None, Scale.TEXT) for group in draft.groups)
    if not shown:
        return
    first = draft.groups[-1] if draft.groups else shown[0].node
    counts += (m for m in (*draft.earlier, *draft.columns) if m.total is Total.COUNT)
    if draft.waiting.sorts and counts:
        yield draft.but(order=(Sorting(counts[0], bool(draft.waiting.descending)),))
    elif draft.waiting.sorts:
        for each, node in repeated(lattice.terrain, draft, first):
            order = Sorting(Measure(node, Total.COUNT), bool(draft.waiting.descending))
            yield each.but(order=(order,))
    elif draft.columns or not draft.inherited or _is_for_each(draft) or _ADDING & {*draft.cue}:
        found = [(draft, counts[0].node)] if counts else repeated(lattice.terrain, draft, first)
        for each, node in found:
            yield each.but(columns=(*shown, Measure(node, Total.COUNT)))
    else:
        is_value = len(shown) == 1 and not shown[0].total and len(draft.spots) == draft.inherited
        counted = (
            first if is_value and not draft.spots[first].is_identified else draft.holder(first)
        )
        yield draft.but(columns=(Measure(counted, Total.COUNT),), earlier=())


def _is_for_each(draft: Draft) -> bool:
    return draft.waiting.each or draft.distributes


def _shown(lattice: Lattice, draft: Draft) -> Iterator[Draft]:
    """Settles the columns: those of earlier sentences, loose ones, and what totals are for."""
    columns = [*draft.columns, *(x.measure for x in draft.loose if x.is_shown)]
    cost = costs.LOOSE_END * (len(set(columns)) < len(columns))
    draft = draft.but(cost, loose=tuple(x for x in draft.loose if not x.is_shown))
    columns = [*_kept(lattice, draft, columns), *columns]
    # A thing whose name is asked for is shown by that.
    names = (m.node for m in columns if not m.total and _is_a_name(lattice, draft, m.node))
    holders = {draft.holder(node) for node in names}
    columns = [m for m in columns if m.total or m.node not in holders or draft.spots[m.node].key]
    is_within = any(best.scope not in draft.groups for best in draft.bests)
    for group in draft.groups if is_within or any(m.total for m in columns) else ():
        if not any(not m.total and group in (m.node, draft.holder(m.node)) for m in columns):
            columns.insert(0, Measure(group, None, Scale.TEXT))
    if columns:
        yield draft.but(columns=tuple(dict.fromkeys(columns)), earlier=())


def _is_a_name(lattice: Lattice, draft: Draft, node: int) -> bool:
    spot = draft.spots[node]
    if spot.ends or not spot.predicate:
        return False
    is_nameless = lattice.terrain.columns.is_nameless(draft.spots[draft.holder(node)].ends)
    words = lattice.terrain.columns.words(spot.predicate)
    return words[-1] in ("name", "label", "title") or (is_nameless and words[-1] in KEY_WORDS)


def _kept(lattice: Lattice, draft: Draft, new: list[Measure]) -> list[Measure]:
    """The columns of earlier sentences that still stand."""
    earlier, has_totals = list(draft.earlier), any(m.total for m in new)
    holders = {draft.holder(m.node) for m in earlier if not m.total}
    is_same = all(not m.total and m.node in holders for m in new)  # "which of those documents"
    if is_same or _ADDING.intersection(lattice.words[: 2 if draft.inherited else None]):
        return earlier
    if not draft.inherited:
        is_added = has_totals or "and" in lattice.words
        return [m for m in earlier if is_added or not draft.spots[m.node].ends]
    is_regrouped = _is_for_each(draft) or (draft.replaces and any(m.total for m in earlier))
    if has_totals and (is_regrouped or _POSSESSIVE.intersection(lattice.words[:4])):
        return [m for m in earlier if not m.total]
    return earlier if _ADDING.intersection(lattice.words) and not draft.restricting else []


def _sorted(lattice: Lattice, draft: Draft) -> Iterator[Draft]:
    """A sort with no key is by the first column, or by what its adjectives measure."""
    if draft.sorts_by is None or draft.order:
        yield draft
        return
    first, descending = draft.columns[0], bool(draft.waiting.descending)
    if draft.sorts_by and ANY not in draft.sorts_by:
        found = measured(lattice.terrain, draft, draft.holder(first.node), draft.sorts_by)
        for each, node, is_reversed in found:
            if profile := profile_of(lattice.terrain, each, node):
                measure = Measure(node, None, profile.scale)
                yield each.but(order=(Sorting(measure, descending != is_reversed),))
    else:
        numbers = [
            m for m in draft.columns if draft.sorts_by and (m.total or m.scale is not Scale.TEXT)
        ]
        yield draft.but(order=(Sorting([*numbers, first][0], descending),))


def _loose_ends(lattice: Lattice, draft: Draft) -> Iterator[Draft]:
    waiting = draft.waiting._replace(each=False, sorts=False, descending=None)
    if (
        waiting != Waiting()
        or draft.limit
        or draft.pair
        or not _are_echoed(lattice, draft)
        or any(x.measure.total for x in draft.loose)
    ):
        return
    spots, cost = draft.spots, 0.0
    shown = {m.node for m in draft.columns}
    for reference in draft.references:
        root = draft.lineage(reference.measure.node)[-1]
        is_bare = len(draft.children(root)) == 1 and not spots[root].tests
        if (
            is_bare
            and not reference.measure.total
            and not any(b.scope == root for b in draft.bests)
        ):
            return
    for group in draft.groups:  # dates cannot be grouped by a part of them
        profile = profile_of(lattice.terrain, draft, group)
        if profile and profile.is_date and not {"year", "month", "week"}.isdisjoint(lattice.words):
            return
    for measure in draft.columns:
        spot = spots[measure.node]
        if draft.is_enclosed(measure.node if spot.ends else draft.holder(measure.node)):
            return
        if (
            spot.ends == lattice.terrain.atlas.everything
            and len(lattice.terrain.atlas.classes) > 2
            and not spot.tests
        ):
            cost += costs.LOOSE_END
        profile = profile_of(lattice.terrain, draft, measure.node)
        if (
            lattice.words[0] == "who"
            and measure == draft.columns[0]
            and profile
            and not profile.is_key
        ):
            cost += costs.LOOSE_END * (profile.is_number or profile.is_time)
        is_own = spot.predicate == RDFS.label and not spot.ends and not spot.tests
        shown_ends = spots[draft.holder(measure.node)].ends if is_own else spot.ends
        if not measure.total and lattice.terrain.columns.is_nameless(shown_ends):
            is_own |= not {"name", "names"}.isdisjoint(lattice.words[:5])
            cost += (
                costs.LOOSE_END
                if is_own or not lattice.terrain.columns.key_of(shown_ends)
                else costs.ROLE
            )
        is_given = spot.is_identified and len(spot.tests) == 1 and measure.node >= draft.inherited
        if spot.ends and spot.is_identified and measure.total and measure.node < draft.inherited:
            return
        if is_given and len(spots) == 1 and not measure.total and not spot.kind:
            return  # it would only say the name back
        cost += costs.LOOSE_END * (is_given and len(draft.columns) == 1)
    for node in _dangling(draft):
        is_counted = any(x.measure and x.measure.node == node for x in (*draft.bests, *draft.bars))
        is_used = is_counted or node in shown or spots[node].negated or node < draft.inherited
        cost += 0 if is_used else costs.LOOSE_END if spots[node].other_than is None else 9
    for measure, _ in draft.loose:
        spot = spots[measure.node]
        is_leaf = spot.said and not (spot.tests or spot.negated or draft.children(measure.node))
        cost += costs.STEP * bool(spot.ends and is_leaf and measure.node not in shown)
        if not spot.ends and not spot.tests and not spot.negated and measure.node not in shown:
            if draft.lineage(measure.node)[-1]:
                return
            cost += costs.LOOSE_END * (1.5 if _is_everywhere(lattice, draft, spot) else 0.4)
    if VERB in draft.cue and len(spots) == 1:
        cost += costs.REPEATED
    yield draft.but(cost, tested=NOWHERE)


def _is_everywhere(lattice: Lattice, draft: Draft, spot: Spot) -> bool:
    """Whether all its holders have the property, so that to say that one does says nothing."""
    atlas, schema = lattice.terrain.atlas, lattice.terrain.lookup.schema
    ends = draft.spots[spot.parent or 0].ends
    kinds = [kind for kind in schema.members if atlas.bit(kind.term) & ends]
    held = sum(schema.holders.get((kind, spot.predicate or RDFS.label), 0) for kind in kinds)
    return held >= sum(schema.members[kind] for kind in kinds)


def _are_echoed(lattice: Lattice, draft: Draft) -> bool:
    if not draft.echoes:
        return True
    terrain = lattice.terrain
    kinds = (spot.ends for spot in draft.spots if spot.ends.bit_count() < 3)
    words = {word for ends in kinds for word in terrain.atlas.kind_words(ends)}
    for spot in draft.spots:
        words.update(stems(terrain.lookup.label(spot.predicate)) if spot.predicate else ())
    return all(not words.isdisjoint(echo) for echo in draft.echoes)
