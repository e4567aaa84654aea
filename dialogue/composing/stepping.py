"""What each phrase does to a draft."""

from collections.abc import Iterator

from dialogue.composing import costs
from dialogue.composing.anchoring import COMPLEMENT, JOINING
from dialogue.composing.conditions import compare, profile_of, referring, tested
from dialogue.composing.draft import NOWHERE, Draft, Loose, Spot
from dialogue.composing.lattice import REQUEST, STOP, VERB, Terrain
from dialogue.composing.nouns import mirrored, nearest_subject, place
from dialogue.composing.parts import as_head, asked, ranked
from dialogue.composing.phrases import (
    Amount,
    Category,
    Comparing,
    Extreme,
    Glue,
    Mark,
    Meaning,
    Noun,
    Ordering,
    Property,
    Things,
    Totalling,
    Use,
    Value,
    Wanting,
)
from dialogue.english.degrees import ANY, TIME
from dialogue.english.verbs import BE, DO, HAVE
from dialogue.plan import Measure, Test
from dialogue.understanding.tokens import WH_WORDS
from kg import Op, Scale, Total

_LISTING = {",", "and", "along", "well", "together", "plus"}
_RESTRICTING = {*HAVE, "having", "with", "whose", "who", "which", "that", "where", VERB}
_THEM = {"them", "those", "these"}
_OPENING = {STOP, ",", "and", "also"}


def advance(terrain: Terrain, draft: Draft, meaning: Meaning, leads: bool) -> Iterator[Draft]:
    """`leads` says that the next word may begin a noun, which this one may then qualify."""
    if draft.modifying and not isinstance(meaning, Category | Property | Things | Value):
        if meaning != Glue("'s"):
            return
        draft = draft.but(modifying=False)
    match meaning:
        case Glue():
            yield from _glue(terrain, draft, meaning, leads)
        case Category() | Property() | Things() | Value():
            yield from _noun(terrain, draft, meaning, leads)
        case Amount() if not _is_referring(draft):
            yield from compare(terrain, draft, meaning, leads)
        case Totalling():
            yield from _totalling(draft, meaning)
        case Extreme():
            yield from _extreme(draft, meaning)
        case Comparing() if not draft.waiting.comparing:
            draft = draft.wait(comparing=meaning)
            yield from (draft, *referring(terrain, draft))
        case Wanting() if not draft.columns or _OPENING.intersection(draft.cue):
            yield draft.but(wanted=(*draft.wanted, meaning.nouns), expecting=False)
        case Ordering():
            yield from _ordering(draft, meaning)
        case Mark():
            yield from _mark(terrain, draft, meaning)


def _glue(terrain: Terrain, draft: Draft, glue: Glue, leads: bool) -> Iterator[Draft]:
    word, cue, waiting = glue.word, draft.cue, draft.waiting
    if waiting.amount and word in {*JOINING, *WH_WORDS, "that"}:
        return
    if word == VERB and draft.expecting and draft.columns and cue[-1:] == (",",):
        return  # in a list, it is a noun
    if glue.echoes:
        is_awaited = waiting.totals or waiting.extreme or waiting.each or waiting.sorts
        if (is_awaited or draft.expecting) and not leads:
            return  # it is the noun that was awaited
        draft = draft.but(echoes=draft.echoes | {glue.echoes})
    is_opening = not draft.spots[draft.inherited :] or bool(_OPENING.intersection(cue[-1:]))
    if word in ("when", "where") and not draft.columns and not draft.restricting and is_opening:
        return  # it asks for something
    draft = draft.but(cue=(*cue, word), joined=draft.joined or word in JOINING or word == "also")
    if waiting.extreme and word in ("among", "at", "in", "for", "across") and draft.heads:
        draft, waiting = _flushed(draft), waiting._replace(extreme=None)
    is_fresh = bool(draft.inherited) and len(draft.spots) == draft.inherited and not draft.columns
    if is_fresh and word in _THEM and waiting.totals == (Total.COUNT,) and not leads:
        subject = Measure(draft.holder(draft.focus), Total.COUNT)  # "how many of them"
        draft = asked(draft.wait(totals=()), [subject]).but(listing=False)
    if is_fresh and "which" in cue and word in {*_THEM, *HAVE, *DO, VERB, "one"} and not leads:
        draft = draft.but(expecting=False)
    if word == "that" and _is_referring(draft) and [bool(m.total) for m in draft.earlier] == [True]:
        if not any(spot.tests for spot in draft.spots[: draft.inherited]):
            yield from _totalling(draft, Totalling(draft.earlier[0].total or Total.AVERAGE))
    if draft.pair and word in ("with", "of"):
        twin = mirrored(draft.but(focus=draft.pair[1], pair=None), draft.pair[0])
        yield from [twin.but(cue=())] if twin else []
        return
    if word == "some" and _is_referring(draft):
        is_over = draft.references[-1].op in (Op.GT, Op.GE)
        yield from _totalling(draft, Totalling(Total.MINIMUM if is_over else Total.MAXIMUM))
        return
    if waiting.each and word in {*BE, *DO, *HAVE, ",", "them", "those", "these", STOP}:
        draft = draft.wait(each=False, totals=waiting.held or waiting.totals, held=()).but(
            distributes=True
        )  # "for each of them"
    if word == "than" and waiting.comparing and waiting.comparing.needs_than:
        draft = draft.wait(comparing=waiting.comparing._replace(needs_than=False))
        yield from referring(terrain, draft)
    elif word == STOP:
        draft = _flushed(draft)
        earlier = draft.columns or draft.earlier
        draft = draft.but(earlier=earlier, columns=(), listing=False, expecting=True, last=None)
    elif word == REQUEST or (word in WH_WORDS and not draft.columns and not draft.wanted):
        is_relative = word != REQUEST and draft.restricting and not is_opening
        draft = draft.but(expecting=draft.expecting or not is_relative)
    elif word == "what" and is_opening:
        draft = draft.but(expecting=True)
    elif word in DO and draft.expecting and WH_WORDS.intersection(cue[-1:]):
        draft = draft.but(expecting=False)  # what is asked for is the verb's object
    elif word in _LISTING and draft.listing and not waiting.sorts:
        draft = draft.but(expecting=True)
    elif word == "by" and draft.sorts_by is not None and not draft.order:
        yield draft.wait(costs.LONGER_NAME / 2, sorts=True)
    elif word in _RESTRICTING and (draft.columns or draft.heads):
        is_in_list = draft.expecting and bool(draft.columns)
        draft = draft.but(restricting=draft.restricting or not is_in_list, listing=is_in_list)
    if waiting.sorts and draft.order and word not in _LISTING and not _LISTING.intersection(cue):
        draft = draft.wait(sorts=False)
    yield draft


def _flushed(draft: Draft) -> Draft:
    """A superlative that no noun follows is said of the subject: `which is the oldest`."""
    extreme = draft.waiting.extreme
    if not extreme or not draft.heads:
        return draft
    things = [head for head in draft.heads if draft.spots[head].ends]
    if (
        draft.inherited == len(draft.spots)
        and not extreme.is_commonest
        and (again := _of_the_last(draft, extreme))
    ):
        return again
    if not extreme.degree.nouns or extreme.is_commonest:
        first = draft.heads[0]  # in "the name of the team that…", it is the team that is ranked
        return ranked(
            draft,
            draft.holder(first)
            if (draft.holder(first) in things and draft.restricting and not extreme.is_commonest)
            or (draft.holder(first) in things and len(things) > 1)
            else first,
            extreme,
        ).wait(totals=())
    scope = things[0] if things else draft.holder(draft.heads[0])
    last = draft.last
    if (
        last
        and not draft.spots[last.node].ends
        and (last.scale is not Scale.TEXT or TIME in extreme.degree.nouns)
    ):
        if any(each.measure == last for each in draft.loose):  # "whose price is the highest"
            return ranked(draft.settle(last.node), scope, extreme, last)
    return ranked(draft, scope, extreme, Measure(scope, Total.ANY))


def _of_the_last(draft: Draft, extreme: Extreme) -> Draft | None:
    """`What is the highest?` is a total of the last column, and `which has the most?` ranks by it."""
    numbers = [m for m in draft.earlier if m.total or m.scale is not Scale.TEXT]
    numbers += (each.measure for each in draft.order)
    if not numbers or (extreme.degree.nouns and ANY not in extreme.degree.nouns):
        return None
    if draft.expecting and not draft.columns:
        return _as_total(draft)
    return ranked(draft.but(order=()), draft.heads[0], extreme, numbers[-1])


def flush(draft: Draft) -> Draft:
    draft = draft.wait(totals=draft.waiting.held, held=()) if draft.waiting.held else draft
    return _flushed(draft)


def _noun(terrain: Terrain, before: Draft, noun: Noun, leads: bool) -> Iterator[Draft]:
    is_verb = isinstance(noun, Property) and noun.use is not Use.NOUN
    is_attribute = isinstance(noun, Property) and not noun.field.values  # "above age 40"
    if before.waiting.comparing and not (before.waiting.comparing.needs_than or is_attribute):
        return
    if before.modifying and is_verb:
        return
    subject = nearest_subject(before) if before.waiting.same else NOWHERE
    for draft in _cheapest(list(place(terrain.atlas, before, noun))):
        if isinstance(noun, Things | Value):
            found = _name(terrain, before, draft, noun, leads)
        elif isinstance(noun, Category) and noun.is_verb:
            found = iter(
                [
                    draft.but(
                        after_verb=True, listing=False, restricting=True, modifying=False, last=None
                    )
                ]
            )
        elif is_verb:
            found = _verb(terrain, before, draft, leads)
        else:
            found = _common_noun(terrain, before, draft, leads and not _is_whole(noun, before))
        for each in found:
            if each.waiting.same and not each.modifying and not isinstance(noun, Things | Value):
                twin = mirrored(each, subject) if subject != NOWHERE else None
                yield from [twin.but(cue=())] if twin else []
            else:
                yield each.but(cue=_kept(before, each))


def _is_whole(noun: Noun, before: Draft) -> bool:
    """In `which laptops cost over 900`, the plural is no modifier of what follows."""
    is_asked = WH_WORDS.intersection(before.cue[-1:]) or not (before.cue or before.spots)
    return isinstance(noun, Category) and noun.is_plural and bool(is_asked)


def _kept(before: Draft, draft: Draft) -> tuple[str, ...]:
    """The small words before a modifier are its noun's too."""
    return tuple(w for w in before.cue if w not in ("or", "#")) if draft.modifying else ()


def _cheapest(drafts: list[Draft]) -> list[Draft]:
    least = min((draft.cost for draft in drafts), default=0.0)
    return [draft for draft in drafts if draft.cost < least + costs.LOOSE_END]


def _name(
    terrain: Terrain, before: Draft, draft: Draft, noun: Things | Value, leads: bool
) -> Iterator[Draft]:
    """A name leaves the operators waiting, unless it stands for its holders: `how many dogs`."""
    waiting = draft.waiting
    draft = draft.but(after_verb=False, modifying=False, listing=False, last=None)
    is_awaited = bool(waiting.totals or waiting.extreme or waiting.amount or waiting.each)
    is_bare = (
        COMPLEMENT.union(BE, DO, HAVE).isdisjoint(before.cue[-2:])
        or not before.spots
        or bool(waiting.amount or waiting.extreme)
    )
    if isinstance(noun, Value) and is_bare and (is_awaited or draft.expecting):
        holder = draft.holder(draft.focus)
        head = draft.change(holder, costs.WORD_FORM, named=True).but(focus=holder, open=NOWHERE)
        yield from as_head(terrain, before, head, holder)
    if leads:
        is_plural = isinstance(noun, Value) and noun.is_plural
        yield draft.but(costs.WORD_FORM / 2 + costs.UNSAID * is_plural, modifying=True)
    heads = (*draft.heads, draft.focus) if isinstance(noun, Things) else draft.heads
    cost = costs.AGAINST_GRAMMAR * (is_awaited and is_bare)
    yield draft.but(cost, heads=heads, restricting=True)


def _verb(terrain: Terrain, before: Draft, draft: Draft, leads: bool) -> Iterator[Draft]:
    draft = draft.but(after_verb=True, modifying=False, listing=False, restricting=True)
    if profile := profile_of(terrain, draft, draft.focus):
        measure = Measure(draft.focus, None, profile.scale)
        is_new = draft.focus >= len(before.spots)
        draft = draft.but(last=measure, loose=draft.loose + (Loose(measure, False),) * is_new)
        yield draft
        if draft.waiting.extreme and profile.is_ordered:  # "the highest rated"
            extreme, holder = draft.waiting.extreme, draft.holder(draft.focus)
            yield ranked(draft.settle(draft.focus), holder, extreme, measure)
    elif not before.spots and draft.expecting:  # "who owns": the one before the verb is asked for
        for each in as_head(terrain, before, draft.change(draft.focus, named=True), draft.focus):
            yield each.but(listing=False, restricting=True)
    else:
        yield draft.but(last=None)


def _common_noun(terrain: Terrain, before: Draft, draft: Draft, leads: bool) -> Iterator[Draft]:
    node = draft.focus
    is_abrupt = not before.cue and before.last is not None and not before.after_verb
    cost = costs.REPEATED * (is_abrupt and not before.modifying and before.waiting == draft.waiting)
    draft = draft.but(cost, after_verb=False, modifying=False)
    if before.modifying and not (draft.spots[node].ends or draft.spots[before.focus].ends):
        if any(best.measure and best.measure.node == before.focus for best in draft.bests):
            return
        if not draft.spots[before.focus].tests:  # "population density" is a density
            draft = draft.settle(before.focus).but(costs.UNSAID)
    holder = draft.holder(node)
    is_named = holder != node and draft.spots[holder].named and holder not in draft.heads
    comparing = draft.waiting.comparing
    if comparing and not comparing.needs_than and draft.waiting.totals == (Total.AVERAGE,):
        plain = draft.wait(totals=()).but(last=None)  # "an above average salary"
        for each in referring(terrain, plain):
            yield from (
                e.but(focus=node, open=holder, after_verb=False)
                for e in _totalling(each, Totalling(Total.AVERAGE))
            )
        return
    for each in as_head(terrain, before, draft, node):
        yield each.but(heads=(*each.heads, holder)) if is_named else each
    profile = profile_of(terrain, draft, node)
    if (
        profile and profile.yes and is_named and not profile.has_no
    ):  # a column called "least developed countries"
        flagged = tested(draft, node, Test(Op.EQ, profile.yes)).but(costs.LONGER_NAME, focus=holder)
        yield from as_head(terrain, before, flagged, holder)
    if not leads:
        return
    modifier = draft.but(costs.WORD_FORM, modifying=True, last=None)
    extreme = draft.waiting.extreme
    if profile and profile.yes:
        yield tested(modifier, node, Test(Op.EQ, profile.yes))
    elif (
        profile and extreme and profile.is_ordered and not (extreme.is_commonest or profile.is_key)
    ):
        yield ranked(modifier, draft.holder(node), extreme, Measure(node, None, profile.scale))
    elif profile:
        yield modifier.but(loose=(*draft.loose, Loose(Measure(node), False)))
    else:
        yield modifier
        if extreme and extreme.degree.nouns:  # "the oldest student's name"
            yield ranked(modifier.but(-costs.WORD_FORM), node, extreme, Measure(node, Total.ANY))
        if draft.waiting.each:
            yield modifier.but(groups=(*draft.groups, node)).wait(-costs.WORD_FORM, each=False)


def _totalling(draft: Draft, totalling: Totalling) -> Iterator[Draft]:
    waiting, total = draft.waiting, totalling.total
    if _is_referring(draft):
        last = draft.references[-1]
        total = last.measure.total if total is Total.COUNT else total
        last = last._replace(measure=last.measure._replace(total=total))
        yield draft.but(references=(*draft.references[:-1], last))
        return
    if draft.columns and draft.last == draft.columns[-1] and not (draft.cue or draft.last.total):
        if (
            total is Total.COUNT and not totalling.asks and draft.spots[draft.last.node].ends
        ):  # "incident count"
            columns = (*draft.columns[:-1], draft.last._replace(total=total))
            yield draft.but(costs.LONGER_NAME, columns=columns, last=columns[-1])
    if totalling.asks:
        is_adding = bool(draft.columns) and "and" in draft.cue
        if draft.waiting.comparing or (draft.columns and not is_adding and "," not in draft.cue):
            return
        draft = draft.but(expecting=True, cue=(*draft.cue, "many"))
    if waiting.extreme and _LISTING.intersection(draft.cue[-2:]):
        draft = _as_total(draft)
    yield draft.wait(totals=tuple(dict.fromkeys((*draft.waiting.totals, total))))


def _is_referring(draft: Draft) -> bool:
    """Whether a `than` has just begun a second tree."""
    is_begun = bool(draft.references) and draft.focus == draft.references[-1].measure.node
    return is_begun and draft.after_verb


def _as_total(draft: Draft) -> Draft:
    """In a list of totals, `highest` is one more."""
    extreme = draft.waiting.extreme
    total = Total.MAXIMUM if extreme and extreme.degree.is_up else Total.MINIMUM
    return draft.wait(extreme=None, totals=(*draft.waiting.totals, total))


def _extreme(draft: Draft, extreme: Extreme) -> Iterator[Draft]:
    waiting = draft.waiting
    is_listed = _LISTING.intersection(draft.cue[-2:]) and (waiting.extreme or waiting.totals)
    if is_listed and not extreme.count:
        draft = _as_total(draft) if waiting.extreme else draft
        yield _as_total(draft.wait(extreme=extreme))
    elif not waiting.extreme and not waiting.comparing:
        yield draft.wait(extreme=extreme)


def _ordering(draft: Draft, ordering: Ordering) -> Iterator[Draft]:
    draft = _flushed(draft)
    descending = draft.waiting.descending if ordering.descending is None else ordering.descending
    draft = draft.but(sorts_by=ordering.nouns or draft.sorts_by or (), cue=(), last=None)
    if draft.order:
        last = draft.order[-1]
        is_down = last.descending if descending is None else descending
        if "age" in ordering.nouns and last.measure.scale is Scale.TEXT:
            is_down = not is_down  # from old to young, by date of birth
        yield draft.but(order=(*draft.order[:-1], last._replace(descending=is_down)))
        return
    draft = draft.wait(descending=descending)
    yield draft.wait(sorts=False)
    if draft.columns or draft.earlier:
        yield draft.wait(costs.LONGER_NAME / 2, sorts=True).but(expecting=False)


def _mark(terrain: Terrain, draft: Draft, mark: Mark) -> Iterator[Draft]:
    if mark is Mark.DEEP:
        yield draft.but(deep=True)
    elif mark is Mark.TOGETHER:
        if draft.open != NOWHERE and draft.spots[draft.focus].ends:
            yield draft.but(costs.LONGER_NAME, pair=(draft.focus, draft.open))
    elif mark is Mark.SAME:
        yield draft.wait(same=True)
    elif mark is Mark.EACH:
        cue = draft.cue if draft.cue or not draft.columns else ("per",)
        yield draft.wait(each=True, totals=(), held=draft.waiting.totals).but(cue=cue)
    elif not draft.waiting.negated:
        draft = draft.but(
            listing=False, restricting=True, expecting=draft.expecting and not draft.columns
        )
        yield draft.wait(negated=True)
        yield from _denied_of_a_value(terrain, draft)


def _denied_of_a_value(terrain: Terrain, draft: Draft) -> Iterator[Draft]:
    """`Studios that never…`, where a studio is only a value that films have, denies it of all."""
    shown = draft.columns or draft.earlier
    spot = draft.spots[shown[0].node] if shown else None
    is_alone = not any(draft.spots[head].ends for head in draft.heads)
    is_alone &= bool(
        spot
        and spot.predicate
        and terrain.columns.words(spot.predicate)[-1] not in ("name", "label", "id")
    )
    if spot and is_alone and spot.parent is not None and not draft.spots[spot.parent].named:
        ends = draft.spots[spot.parent].ends
        other = Spot(ends, shown[0].node, spot.predicate, outward=False, negated=True, said=True)
        draft, index = draft.grow(other, costs.LONGER_NAME)
        yield draft.but(focus=index, open=index, after_verb=True, last=None, cue=())
