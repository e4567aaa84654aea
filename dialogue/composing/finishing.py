"""When the words run out, what was left unsaid is filled in."""

from collections.abc import Callable, Iterator

from dialogue.composing import costs
from dialogue.composing.checking import checked
from dialogue.composing.columns import PLACE
from dialogue.composing.conditions import tested
from dialogue.composing.counting import repeated
from dialogue.composing.draft import Draft
from dialogue.composing.extremes import flushed, with_measures
from dialogue.composing.lattice import Lattice
from dialogue.composing.measuring import measured
from dialogue.composing.showing import ADDING, is_for_each, settled_columns
from dialogue.english.degrees import ANY, MONEY
from dialogue.english.verbs import DO
from dialogue.plan import Measure, Sorting, Test
from kg import Op, Scale, Total

_MOST_WAYS = 12  # to finish one draft
_UNIVERSAL = {"all", "every", "each", "everyone", "everybody", "everything"}
_SPENDING = {"spend", "spent", "pay", "paid", "altogether"}


def finish(lattice: Lattice, draft: Draft, is_whether: bool) -> list[Draft]:
    """Every way to complete a draft; none if an operator has found no noun."""
    if not draft.spots or draft.modifying:
        return []
    if draft.waiting.held:
        draft = draft.wait(totals=draft.waiting.held, held=())
    stages: list[Callable[[Lattice, Draft], Iterator[Draft]]] = [_flags]
    if is_whether and not _UNIVERSAL.isdisjoint(lattice.words):
        return []  # a plan can say that there is one, but not that all are
    if is_whether:
        stages.append(_which_of_them)
    else:
        stages += [_wanted, _unasked, _last_total, settled_columns, _sorted]
    drafts = list(with_measures(lattice.terrain, flushed(draft)))
    for stage in (*stages, checked):
        drafts = [after for before in drafts[:_MOST_WAYS] for after in stage(lattice, before)]
    return drafts


def _flags(lattice: Lattice, draft: Draft) -> Iterator[Draft]:
    """`Is active` says that a flag is set."""
    for measure, is_shown in draft.loose:
        profile = lattice.terrain.profile(draft, measure.node)
        if profile and profile.yes and not is_shown and not draft.spots[measure.node].tests:
            draft = tested(draft.but(cue=()), measure.node, Test(Op.EQ, profile.yes))
    yield draft


def _which_of_them(lattice: Lattice, draft: Draft) -> Iterator[Draft]:
    """`Is X red or blue?` asks which."""
    choices = [n for n, spot in enumerate(draft.spots) if len(spot.tests) > 1 and not spot.apart]
    is_open = "either" not in lattice.words and len(choices) == 1 and draft.named_things()
    is_shown = is_open and draft.spots[choices[0]].is_identified and choices[0]
    yield (
        _show(lattice, draft, choices[0])
        if is_shown and not draft.is_enclosed(choices[0])
        else draft
    )


def _wanted(lattice: Lattice, draft: Draft) -> Iterator[Draft]:
    """`When`, `where` and `how old` ask for a property, which a verb may have named."""
    if not draft.wanted:
        yield draft
        return
    nouns, draft = draft.wanted[0], draft.but(wanted=draft.wanted[1:])
    if nouns == MONEY and not (draft.waiting.totals or _SPENDING.isdisjoint(lattice.words)):
        draft = draft.wait(totals=(Total.SUM,))
    loose = [each.measure for each in draft.loose]
    if PLACE not in nouns and any(measure.total for measure in (*draft.columns, *loose)):
        yield from _wanted(lattice, draft.but(costs.UNUSUAL))  # "how long is the total time?"
    said = (*(measure.node for measure in loose), *draft.open_ends())
    if fitting := [node for node in said if _fits(lattice, draft, node, nouns)]:
        yield from _wanted(lattice, _show(lattice, draft, *fitting))
        return
    for rank, head in enumerate(dict.fromkeys(map(draft.holder, draft.heads or (0,)))):
        start = draft.but(costs.DISTANT * rank).settle(head)
        for each, node, _ in measured(lattice.terrain, start, head, nouns):
            yield from _wanted(lattice, _show(lattice, each, node))


def _fits(lattice: Lattice, draft: Draft, node: int, nouns: tuple[str, ...]) -> bool:
    spot = draft.spots[node]
    if spot.tests or not spot.predicate or spot.parent is None:
        return False
    is_any = ANY in nouns and not spot.ends
    return is_any or lattice.terrain.columns.fits(
        spot.predicate, draft.spots[spot.parent].ends, nouns
    )


def _show(lattice: Lattice, draft: Draft, *nodes: int) -> Draft:
    for node in nodes:
        profile = lattice.terrain.profile(draft, node)
        columns = (*draft.columns, Measure(node, None, profile.scale if profile else Scale.TEXT))
        draft = draft.settle(node).change(node, named=True).but(columns=columns, expecting=False)
    return draft


def _unasked(lattice: Lattice, draft: Draft) -> Iterator[Draft]:
    """With no noun asked for, it is what a verb leaves open, or what the conditions are on."""
    totals, words = draft.waiting.totals, lattice.words
    if draft.columns or any(each.is_shown for each in draft.loose) or (draft.groups and totals):
        yield draft
    elif draft.earlier:
        yield draft
        is_value = words[0] == "what" and DO.intersection(words[1:2])  # "what did they cost?"
        loose = [each.measure.node for each in draft.loose[-1:] if is_value]
        yield from (_show(lattice, draft, node) for node in (*loose, *draft.open_ends()[-1:]))
    elif open_ends := [n for n in draft.open_ends() if not draft.is_enclosed(n)]:
        yield _show(lattice, draft, open_ends[-1])
    else:
        values = [x.measure.node for x in draft.loose if not draft.spots[x.measure.node].ends]
        things = [n for n, spot in enumerate(draft.spots) if spot.ends and not spot.is_identified]
        if values and (not things or not draft.expecting):
            yield _show(lattice, draft, values[-1])
        elif things and (draft.expecting or totals):
            yield _show(lattice, draft.but(costs.UNLIKELY), things[0])


def _last_total(lattice: Lattice, draft: Draft) -> Iterator[Draft]:
    """`How many are there?`, `what is the average?`: a total of something said before."""
    totals, shown = draft.waiting.totals, draft.columns or draft.earlier
    draft, last = draft.wait(totals=()) if totals else draft, shown[-1] if shown else None
    is_number = last is not None and not last.total and last.scale is not Scale.TEXT
    is_said = "in" in draft.cue or (last and last.total and not draft.columns)  # "… in total"
    if not totals or (totals == (Total.SUM,) and is_said and not is_number):
        yield draft
    elif Total.COUNT in totals:
        shown = shown or tuple(Measure(group, None, Scale.TEXT) for group in draft.groups)
        yield from _counted(lattice, draft, shown) if shown else ()
    elif last and last.scale is not Scale.TEXT:
        kept = draft.columns if last.total else draft.columns[:-1]
        yield draft.but(columns=(*kept, *(last._replace(total=total) for total in totals)))


def _counted(lattice: Lattice, draft: Draft, shown: tuple[Measure, ...]) -> Iterator[Draft]:
    first = draft.groups[-1] if draft.groups else shown[0].node
    totals = [measure for _, measure in draft.contests if measure.total]
    totals += (m for m in (*draft.earlier, *draft.columns) if m.total is Total.COUNT)
    found = [(draft, totals[0].node)] if totals else repeated(lattice.terrain, draft, first)
    if draft.waiting.sorts:  # "by count"
        for each, node in found:
            count = totals[0] if totals else Measure(node, Total.COUNT)
            yield each.but(order=(Sorting(count, bool(draft.waiting.descending)),))
    elif draft.columns or not draft.inherited or is_for_each(draft) or ADDING & {*draft.cue}:
        yield from (each.but(columns=(*shown, Measure(n, Total.COUNT))) for each, n in found)
    else:
        is_value = len(shown) == 1 and not shown[0].total and len(draft.spots) == draft.inherited
        node = first if is_value and not draft.spots[first].is_identified else draft.holder(first)
        yield draft.but(columns=(Measure(node, Total.COUNT),), earlier=())


def _sorted(lattice: Lattice, draft: Draft) -> Iterator[Draft]:
    """A sort with no key is by the first column, or by what its adjectives measure."""
    nouns, first, descending = draft.sorts_by, draft.columns[0], bool(draft.waiting.descending)
    if nouns is None or draft.order:
        yield draft
    elif nouns and ANY not in nouns:
        terrain = lattice.terrain
        for each, node, is_reversed in measured(terrain, draft, draft.holder(first.node), nouns):
            if profile := terrain.profile(each, node):
                measure = Measure(node, None, profile.scale)
                yield each.but(order=(Sorting(measure, descending != is_reversed),))
    else:
        numbers = (m for m in draft.columns if nouns and (m.total or m.scale is not Scale.TEXT))
        yield draft.but(order=(Sorting(next(numbers, first), descending),))
