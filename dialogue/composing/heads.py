"""A noun that has been placed is the head of its phrase, a modifier of the next, or a verb."""

from collections.abc import Iterator

from dialogue.composing import costs
from dialogue.composing.anchoring import COMPLEMENT, anchors
from dialogue.composing.comparing import referring, with_total
from dialogue.composing.conditions import tested
from dialogue.composing.draft import NOWHERE, Draft, Loose
from dialogue.composing.extremes import by_degree, ranked
from dialogue.composing.links import mirrored
from dialogue.composing.nouns import place
from dialogue.composing.parts import as_head
from dialogue.composing.phrases import Category, Noun, Property, Things, Use, Value
from dialogue.composing.terrain import Terrain
from dialogue.english.verbs import BE, DO, HAVE
from dialogue.plan import Measure, Test
from dialogue.understanding.tokens import WH_WORDS
from kg import Op, Total

_GOVERNING = COMPLEMENT | BE | DO | HAVE


def taken(terrain: Terrain, before: Draft, noun: Noun, leads: bool) -> Iterator[Draft]:
    is_verb = isinstance(noun, Property) and noun.use is not Use.NOUN
    is_attribute = isinstance(noun, Property) and not noun.field.values  # "above age 40"
    comparing = before.waiting.comparing
    if (comparing and not (comparing.needs_than or is_attribute)) or (before.modifying and is_verb):
        return
    placed = list(place(terrain.atlas, before, noun))
    limit = min((draft.cost for draft in placed), default=0.0) + costs.LOOSE_END
    for draft in (each for each in placed if each.cost < limit):
        for each in _in_its_part(terrain, before, draft, noun, leads):
            if each.modifying:  # the small words before it are its noun's too
                yield each.but(cue=tuple(word for word in before.cue if word not in ("or", "#")))
            elif not each.waiting.same or isinstance(noun, Things | Value):
                yield each.but(cue=())
            elif before.after_verb and each.focus == before.open != before.focus:
                yield from mirrored(each, before.focus)  # "sang in the same choir as"
            elif near := anchors(before):
                yield from mirrored(each, min(near, key=near.__getitem__))


def _in_its_part(
    terrain: Terrain, before: Draft, draft: Draft, noun: Noun, leads: bool
) -> Iterator[Draft]:
    match noun:
        case Things() | Value():
            return _name(terrain, before, draft, noun, leads)
        case Category(is_verb=True):
            return iter([_after_a_verb(draft).but(last=None)])
        case Property(use=Use.ACTIVE | Use.PASSIVE):
            return _verb(terrain, before, _after_a_verb(draft))
        case Category(is_plural=True) if not before.spots and {*before.cue[-1:]} <= {
            *WH_WORDS,
            "many",
        }:
            leads = False  # "which laptops cost over 900"
    return _common_noun(terrain, before, draft, leads)


def _after_a_verb(draft: Draft) -> Draft:
    return draft.but(after_verb=True, modifying=False, listing=False, restricting=True)


def _name(
    terrain: Terrain, before: Draft, draft: Draft, noun: Things | Value, leads: bool
) -> Iterator[Draft]:
    """A name leaves the operators waiting, unless it stands for its holders: `how many dogs`."""
    waiting = draft.waiting
    draft = draft.but(after_verb=False, modifying=False, listing=False, last=None)
    is_abrupt = before.last in before.columns and not (
        before.cue or before.spots[before.focus].ends
    )
    if is_abrupt and isinstance(noun, Value) and draft.focus != before.focus:
        profile = terrain.profile(before, before.focus)  # a flag there is an adjective
        draft = draft.but(costs.UNUSUAL + costs.EMPTY * bool(profile and profile.yes))
    is_counted = bool(waiting.amount or waiting.extreme)
    is_awaited = is_counted or bool(waiting.totals) or waiting.each
    is_bare = is_counted or not before.spots or _GOVERNING.isdisjoint(before.cue[-2:])
    if isinstance(noun, Value) and is_bare and (is_awaited or draft.expecting):
        holder = draft.holder(draft.focus)
        head = draft.change(holder, costs.NUDGE, named=True).but(focus=holder, open=NOWHERE)
        yield from as_head(terrain, before, head, holder)
    if leads:
        is_plural = isinstance(noun, Value) and noun.is_plural
        yield draft.but(costs.NUDGE / 2 + costs.UNUSUAL * is_plural, modifying=True)
    heads = (*draft.heads, draft.focus) if isinstance(noun, Things) else draft.heads
    yield draft.but(costs.AGAINST_GRAMMAR * (is_awaited and is_bare), heads=heads, restricting=True)


def _verb(terrain: Terrain, before: Draft, draft: Draft) -> Iterator[Draft]:
    node, extreme = draft.focus, draft.waiting.extreme
    if profile := terrain.profile(draft, node):
        measure, is_new = Measure(node, None, profile.scale), node >= len(before.spots)
        draft = draft.but(last=measure, loose=draft.loose + (Loose(measure, False),) * is_new)
        yield draft
        if extreme and profile.is_ordered:  # "the highest rated"
            yield ranked(draft.settle(node), draft.holder(node), extreme, measure)
    elif not before.spots and draft.expecting:  # "who owns": the one before the verb is asked for
        for each in as_head(terrain, before, draft.change(node, named=True), node):
            yield each.but(listing=False, restricting=True)
    else:
        yield draft.but(last=None)


def _common_noun(terrain: Terrain, before: Draft, draft: Draft, leads: bool) -> Iterator[Draft]:
    node, holder, waiting = draft.focus, draft.holder(draft.focus), draft.waiting
    is_abrupt = before.last and not (before.cue or before.after_verb or before.modifying)
    cost = costs.UNUSUAL * bool(is_abrupt and before.waiting == waiting)
    draft = draft.but(cost, after_verb=False, modifying=False)
    if before.modifying and holder != node and not draft.spots[before.focus].ends:
        if any(best.measure and best.measure.node == before.focus for best in draft.bests):
            return
        if not draft.spots[before.focus].tests:  # "population density" is a density
            draft = draft.settle(before.focus).but(costs.UNUSUAL)
    if (
        waiting.comparing
        and not waiting.comparing.needs_than
        and waiting.totals == (Total.AVERAGE,)
    ):
        for each in referring(terrain, draft.wait(totals=()).but(last=None)):  # "above average pay"
            yield with_total(each, Total.AVERAGE).but(focus=node, open=holder, after_verb=False)
        return
    yield from _head(terrain, before, draft)
    if leads:
        yield from _modifier(terrain, draft.but(modifying=True, last=None))


def _head(terrain: Terrain, before: Draft, draft: Draft) -> Iterator[Draft]:
    """`Customer names` brings customers into the sentence too."""
    node, holder = draft.focus, draft.holder(draft.focus)
    is_named = holder != node and draft.spots[holder].named and holder not in draft.heads
    for each in as_head(terrain, before, draft, node):
        yield each.but(heads=(*each.heads, holder)) if is_named else each
    profile = terrain.profile(draft, node)
    if is_named and profile and profile.yes and not profile.has_no:  # a column of ticks
        ticked = tested(draft, node, Test(Op.EQ, profile.yes)).but(costs.HINTED, focus=holder)
        yield from as_head(terrain, before, ticked, holder)


def _modifier(terrain: Terrain, draft: Draft) -> Iterator[Draft]:
    node, extreme, profile = draft.focus, draft.waiting.extreme, terrain.profile(draft, draft.focus)
    plain = draft.but(costs.NUDGE)
    if not profile:
        yield plain
        if extreme and extreme.degree.nouns:  # "the oldest student's name"
            yield ranked(draft, node, extreme, by_degree(node))
        if draft.waiting.each:
            yield draft.but(groups=(*draft.groups, node)).wait(each=False)
    elif profile.yes:  # "registered nurses"
        yield tested(plain, node, Test(Op.EQ, profile.yes))
    else:
        if extreme and profile.is_ordered and not (extreme.is_commonest or profile.is_key):
            yield ranked(plain, draft.holder(node), extreme, Measure(node, None, profile.scale))
        yield plain.but(loose=(*draft.loose, Loose(Measure(node), False)))
