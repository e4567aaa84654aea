"""What each phrase does to a draft. Most operators only wait for their noun."""

from collections.abc import Iterator

from dialogue.composing import costs
from dialogue.composing.comparing import compare, referring, with_total
from dialogue.composing.cues import LISTING, OPENING, passed_over
from dialogue.composing.draft import NOWHERE, Draft, Spot
from dialogue.composing.extremes import as_total, flushed
from dialogue.composing.heads import taken
from dialogue.composing.phrases import (
    Amount,
    Comparing,
    Extreme,
    Glue,
    Mark,
    Meaning,
    Noun,
    Ordering,
    Totalling,
    Wanting,
)
from dialogue.composing.terrain import Terrain
from dialogue.understanding.lexicon import stem
from kg import Scale, Total


def advance(terrain: Terrain, draft: Draft, meaning: Meaning, leads: bool) -> Iterator[Draft]:
    """`leads` says that the next word may begin a noun, which this one may then qualify."""
    if isinstance(meaning, Noun):
        yield from taken(terrain, draft, meaning, leads)
    elif not draft.modifying:
        yield from _operate(terrain, draft, meaning, leads)
    elif meaning == Glue("'s"):
        yield from _operate(terrain, draft.but(modifying=False), meaning, leads)


def _operate(terrain: Terrain, draft: Draft, meaning: Meaning, leads: bool) -> Iterator[Draft]:
    match meaning:
        case Glue():
            yield from passed_over(terrain, draft, meaning, leads)
        case Amount() if not draft.is_referring:
            yield from compare(terrain, draft, meaning, leads)
        case Totalling():
            yield from _totalling(draft, meaning)
        case Extreme():
            yield from _extreme(draft, meaning)
        case Comparing() if not draft.waiting.comparing:
            draft = draft.wait(comparing=meaning)
            yield from (draft, *referring(terrain, draft))
        case Wanting() if not draft.columns or OPENING.intersection(draft.cue):
            yield draft.but(wanted=(*draft.wanted, meaning.nouns), expecting=False)
        case Ordering():
            yield from _ordering(draft, meaning)
        case Mark():
            yield from _mark(terrain, draft, meaning)


def _totalling(draft: Draft, totalling: Totalling) -> Iterator[Draft]:
    total, last = totalling.total, draft.last
    if draft.is_referring:
        yield draft if total is Total.COUNT else with_total(draft, total)
        return
    is_after = last and draft.columns[-1:] == (last,) and not (draft.cue or last.total)
    if last and is_after and totalling == Totalling(Total.COUNT) and draft.spots[last.node].ends:
        count = last._replace(total=total)  # "incident count"
        yield draft.but(costs.HINTED, columns=(*draft.columns[:-1], count), last=count)
    if totalling.asks:
        if draft.waiting.comparing or (draft.columns and {"and", ","}.isdisjoint(draft.cue)):
            return
        draft = draft.but(expecting=True, cue=(*draft.cue, "many"))
    if draft.waiting.extreme and LISTING.intersection(draft.cue[-2:]):
        draft = as_total(draft)
    yield draft.wait(totals=tuple(dict.fromkeys((*draft.waiting.totals, total))))


def _extreme(draft: Draft, extreme: Extreme) -> Iterator[Draft]:
    """In a list of totals, `highest` is one more."""
    waiting = draft.waiting
    is_listed = LISTING.intersection(draft.cue[-2:]) and (waiting.extreme or waiting.totals)
    if is_listed and not extreme.size:
        yield as_total(as_total(draft).wait(extreme=extreme))
    elif not waiting.extreme and not waiting.comparing:
        yield draft.wait(extreme=extreme)


def _ordering(draft: Draft, ordering: Ordering) -> Iterator[Draft]:
    draft = flushed(draft)
    descending = draft.waiting.descending if ordering.descending is None else ordering.descending
    draft = draft.but(sorts_by=ordering.nouns or draft.sorts_by or (), cue=(), last=None)
    if draft.order:
        last = draft.order[-1]
        is_down = last.descending if descending is None else descending
        is_by_date = "age" in ordering.nouns and last.measure.scale is Scale.TEXT  # oldest first
        yield draft.but(order=(*draft.order[:-1], last._replace(descending=is_down != is_by_date)))
        return
    yield draft.wait(descending=descending, sorts=False)
    if draft.columns or draft.earlier:
        yield draft.wait(costs.FAVOURED, descending=descending, sorts=True).but(expecting=False)


def _mark(terrain: Terrain, draft: Draft, mark: Mark) -> Iterator[Draft]:
    match mark:
        case Mark.DEEP:
            yield draft.but(deep=True)
        case Mark.TOGETHER if draft.focus != NOWHERE and draft.spots[draft.focus].ends:
            above = draft.spots[draft.focus].parent  # "directed films together"
            pair = (above, draft.focus) if draft.open == NOWHERE else (draft.focus, draft.open)
            yield from [draft.but(costs.HINTED, pair=pair)] if None not in pair else ()
        case Mark.SAME:
            yield draft.wait(same=True)
        case Mark.EACH:
            cue = draft.cue if draft.cue or not draft.columns else ("per",)
            yield draft.wait(each=True, totals=(), held=draft.waiting.totals).but(cue=cue)
        case Mark.NOT if not draft.waiting.negated:
            expecting = draft.expecting and not draft.columns
            draft = draft.but(listing=False, restricting=True, expecting=expecting)
            yield draft.wait(negated=True)
            yield from _denied_of_a_value(terrain, draft)


def _denied_of_a_value(terrain: Terrain, draft: Draft) -> Iterator[Draft]:
    """`Studios that never…`, where a studio is only a value that films have, denies it of all."""
    shown = draft.columns or draft.earlier
    if not shown or any(draft.spots[head].ends for head in draft.heads):
        return
    node = shown[0].node
    predicate, holder = draft.spots[node].predicate, draft.spots[draft.holder(node)]
    if predicate and not holder.named and not draft.spots[node].ends:
        last = terrain.columns.words(predicate)[-1]
        is_own = last in ("name", "label", "id") or stem(last) in terrain.atlas.kind_words(
            holder.ends
        )
        other = Spot(holder.ends, node, predicate, outward=False, negated=True, said=True)
        draft, index = draft.grow(other, costs.HINTED)
        if not is_own:
            yield draft.but(focus=index, open=index, after_verb=True, last=None, cue=())
