"""The small words between nouns. They say where a request, a list or a condition begins."""

from collections.abc import Iterator

from dialogue.composing import costs
from dialogue.composing.anchoring import JOINING
from dialogue.composing.comparing import referring, with_total
from dialogue.composing.draft import NOWHERE, Draft
from dialogue.composing.extremes import flushed
from dialogue.composing.links import mirrored
from dialogue.composing.phrases import REQUEST, STOP, VERB, Glue
from dialogue.composing.terrain import Terrain
from dialogue.english.verbs import BE, DO, HAVE
from dialogue.plan import Measure
from dialogue.understanding.tokens import POSSESSIVES, WH_WORDS
from kg import Op, Total

LISTING = {",", "and", "along", "well", "together", "plus"}
OPENING = {STOP, ",", "and", "also"}
_RESTRICTING = {*HAVE, "having", "with", "whose", "who", "which", "that", "where", VERB}
_GOVERNING = {*HAVE, VERB, "on", "with"}
_THEM = {"them", "those", "these"}
_AFTER_A_SUPERLATIVE = {"among", "at", "in", "for", "across"}
_AFTER_A_BARE_EACH = {*BE, *DO, *HAVE, *_THEM, ",", STOP}
_AFTER_A_SUBJECT = {*_THEM, *HAVE, *DO, VERB, "one"}
_AFTER_A_NUMBER = {*JOINING, *WH_WORDS, "that"}


def passed_over(terrain: Terrain, before: Draft, glue: Glue, leads: bool) -> Iterator[Draft]:
    word, waiting = glue.word, before.waiting
    if _is_needed(before, glue, leads):
        return
    joined = before.joined or word in JOINING or word == "also"
    echoes = before.echoes | {glue.echoes} if glue.echoes else before.echoes
    draft = before.but(cue=(*before.cue, word), joined=joined, echoes=echoes)
    draft = draft.but(has_own_verb=True) if glue.is_telling else draft
    if waiting.extreme and word in _AFTER_A_SUPERLATIVE:  # "the most common among…"
        draft = flushed(draft)
    if waiting.each and word in _AFTER_A_BARE_EACH:  # "for each of them"
        totals = waiting.held or waiting.totals
        draft = draft.wait(each=False, totals=totals, held=()).but(distributes=True)
    if draft.inherited == len(draft.spots) > 0 and not (draft.columns or leads):
        draft = _of_the_last_answer(draft, word)
    if draft.pair and word in ("with", "of"):  # "co-wrote films with"
        yield from mirrored(draft.but(focus=draft.pair[1], pair=None), draft.pair[0])
    elif draft.is_referring and word in ("some", "that"):
        yield from _compared_with(draft, word)
    elif word == "than" and waiting.comparing and waiting.comparing.needs_than:
        draft = draft.wait(comparing=waiting.comparing._replace(needs_than=False))
        yield from (*referring(terrain, draft), draft)
    else:
        if word == "by" and draft.sorts_by is not None and not draft.order:
            yield draft.wait(costs.FAVOURED, sorts=True)
        is_sorted = waiting.sorts and draft.order and LISTING.isdisjoint(draft.cue)
        draft = _expectation(before, draft, word)
        yield draft.wait(sorts=False) if is_sorted else draft


def _is_needed(draft: Draft, glue: Glue, leads: bool) -> bool:
    """Whether the word must have a meaning here, or cannot come here at all."""
    word, waiting = glue.word, draft.waiting
    if glue.echoes and not leads:  # it is the noun that something waits for
        return (
            draft.expecting
            or waiting.each
            or waiting.sorts
            or bool(waiting.totals or waiting.extreme)
        )
    spot = draft.spots[draft.focus] if draft.focus != NOWHERE else None
    if word == "than":  # only after a comparative, or a relation such as "narrower"
        return not (
            waiting.comparing or (spot and spot.ends and draft.open != NOWHERE and not draft.cue)
        )
    if word in POSSESSIVES and spot:  # "the same city as their manager" is each one's own
        return draft.is_referring or (spot.other_than is not None and draft.open == draft.focus)
    if word == "all":  # "who owns all dogs"
        is_object = draft.after_verb or not _GOVERNING.isdisjoint(draft.cue[-1:])
        return is_object and draft.restricting and not draft.is_referring and bool(draft.columns)
    if word in ("when", "where"):
        return not (draft.columns or draft.restricting) and _is_opening(draft)
    if word == VERB:  # in a list, it is a noun
        return draft.expecting and bool(draft.columns) and draft.cue[-1:] == (",",)
    return bool(waiting.amount) and word in _AFTER_A_NUMBER


def _is_opening(draft: Draft) -> bool:
    return len(draft.spots) == draft.inherited or not OPENING.isdisjoint(draft.cue[-1:])


def _of_the_last_answer(draft: Draft, word: str) -> Draft:
    """`How many of them` counts it, and `which of them` asks for the same columns."""
    if word in _THEM and draft.waiting.totals == (Total.COUNT,):
        count = Measure(draft.holder(draft.focus), Total.COUNT)
        return draft.wait(totals=()).asking(count).but(listing=False)
    is_subject = "which" in draft.cue and word in _AFTER_A_SUBJECT
    return draft.but(expecting=False) if is_subject else draft


def _compared_with(draft: Draft, word: str) -> Iterator[Draft]:
    """`More than some`; and `more than that`, when the last answer was one total of everything."""
    if word == "some":
        is_over = draft.references[-1].op in (Op.GT, Op.GE)
        yield with_total(draft, Total.MINIMUM if is_over else Total.MAXIMUM)
        return
    is_whole = not any(spot.tests for spot in draft.spots[: draft.inherited])
    if is_whole and len(draft.earlier) == 1 and (total := draft.earlier[0].total):
        yield draft if total is Total.COUNT else with_total(draft, total)
    yield draft


def _expectation(before: Draft, draft: Draft, word: str) -> Draft:
    """Whether the next noun is asked for."""
    if word == STOP:
        draft = flushed(draft)
        earlier = draft.columns or draft.earlier
        return draft.but(earlier=earlier, columns=(), listing=False, expecting=True, last=None)
    if word == REQUEST or (word in WH_WORDS and not draft.columns and not draft.wanted):
        is_relative = word != REQUEST and draft.restricting and not _is_opening(before)
        return draft.but(expecting=draft.expecting or not is_relative)
    if word == "what" and _is_opening(before):
        return draft.but(expecting=True)
    if word in DO and draft.expecting and WH_WORDS.intersection(before.cue[-1:]):
        return draft.but(expecting=False)  # what is asked for is the verb's object
    if word in LISTING and draft.listing and not draft.waiting.sorts:
        return draft.but(expecting=True)
    if word in _RESTRICTING and (draft.columns or draft.heads):
        is_in_list = draft.expecting and bool(draft.columns)
        return draft.but(restricting=draft.restricting or not is_in_list, listing=is_in_list)
    return draft
