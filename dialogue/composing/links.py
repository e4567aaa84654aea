"""Putting a property that leads to things into the tree, as a noun or as a verb."""

from collections.abc import Iterator

from dialogue.composing import costs
from dialogue.composing.anchoring import COMPLEMENT, placements
from dialogue.composing.atlas import UNCLASSED, Atlas
from dialogue.composing.draft import NOWHERE, Draft, Spot
from dialogue.composing.phrases import REQUEST, Property, Use
from dialogue.english.verbs import BE, HAVE

_POSSESSING = {*HAVE, "with", "whose", "'s", "their", "its", "his", "her", "and", ","}
_INDEFINITE = (("a",), ("an",))


def link(atlas: Atlas, before: Draft, noun: Property) -> Iterator[Draft]:
    """A noun joins the tree by either end. A verb joins it by the party before it."""
    is_noun = noun.use is Use.NOUN
    for at_holder in (True, False):
        is_own_end = is_noun and at_holder != noun.forward
        if (is_own_end and not before.spots) or not (is_noun or noun.forward in (at_holder, None)):
            continue
        is_guess = noun.forward is None and at_holder == ("who" in before.cue and not before.spots)
        start = before.but(_wrong_end(before, is_own_end) if is_noun else costs.NUDGE * is_guess)
        near = noun.holders if at_holder else noun.field.values
        links = frozenset([(noun.field.predicate, not at_holder)]) if near & UNCLASSED else None
        for placed, index, _ in placements(atlas, start, near, is_verb=not is_noun, links=links):
            edges = _old_edges(before, placed, index, noun, at_holder)
            for draft, far in (*edges, *_new_edge(atlas, placed, index, noun, at_holder)):
                own, other = (far, index) if is_noun and not is_own_end else (index, far)
                draft = draft.change(own, named=True, key=noun.key) if is_noun else draft
                yield draft.but(focus=own, open=other)


def _wrong_end(before: Draft, is_own_end: bool) -> float:
    """After `of`, a noun says what the last one belongs to. After `with`, what belongs to it."""
    cue = before.cue
    if not before.spots:
        return 0.0
    is_asked = REQUEST in cue and COMPLEMENT.intersection(cue) and not before.after_verb
    if _POSSESSING.intersection(cue) or before.waiting.same or is_asked:
        return costs.AGAINST_GRAMMAR * is_own_end
    if before.after_verb or (cue and cue[0] in COMPLEMENT and before.open != NOWHERE):
        return costs.AGAINST_GRAMMAR * (not is_own_end)
    is_named = before.spots[before.focus].is_identified
    if (BE.intersection(cue) or (is_named and cue in _INDEFINITE)) and before.inherited == 0:
        is_sure = before.waiting.negated or is_named  # "is X a…"
        return (costs.DOUBTFUL if is_sure else costs.UNLIKELY) * (not is_own_end)
    return (costs.UNUSUAL if cue else costs.NUDGE) * is_own_end


def _old_edges(
    before: Draft, draft: Draft, index: int, noun: Property, at_holder: bool
) -> Iterator[tuple[Draft, int]]:
    """The word may name an edge that the spot has: `the films that X directed`."""
    for far, edge, outward in draft.edges(index) if not before.waiting.same else ():
        spot = draft.spots[edge]
        is_it = (spot.predicate, outward) == (noun.field.predicate, at_holder)
        is_repeat = spot.said and edge >= before.inherited
        if not is_it or edge >= len(before.spots) or (is_repeat and noun.field.is_chain):
            continue
        is_repeat &= far not in before.open_ends() and not (
            far == 0 == before.open
        )  # "the actor X starred"
        is_again = noun.use is not Use.NOUN and "also" in before.cue
        cost = (
            costs.REPEATED * (1 + is_again) if is_repeat else -costs.FURTHER_STEP * (not spot.said)
        )
        named = draft.change(edge, cost, said=True, deep=spot.deep or noun.deep)
        if not before.waiting.negated:
            yield named, far
        elif far != edge and not spot.said:  # "the states that X does not border"
            yield named.change(edge, negated=True).wait(negated=False), far


def _new_edge(
    atlas: Atlas, draft: Draft, index: int, noun: Property, at_holder: bool
) -> Iterator[tuple[Draft, int]]:
    spot, predicate = draft.spots[index], noun.field.predicate
    ends = atlas.image(predicate, at_holder, spot.ends)
    ends &= noun.field.values if at_holder else noun.holders
    is_bare = spot.ends == UNCLASSED and atlas.classes and not at_holder
    if ends and not (is_bare and spot.links and (predicate, True) not in spot.links):
        yield draft.grow(Spot(ends, index, predicate, at_holder, said=True, deep=noun.deep))


def mirrored(draft: Draft, subject: int) -> Iterator[Draft]:
    """`The same A as`: the way from the subject to the noun, and back again to another thing."""
    path = draft.path(subject, draft.focus) or []
    index = here = draft.focus
    for edge, outward in reversed(path):
        spot = draft.spots[edge]
        here = edge if here != edge or spot.parent is None else spot.parent
        twin = Spot(draft.spots[here].ends, index, spot.predicate, not outward, said=True)
        draft, index = draft.grow(twin)
    if path:
        draft = draft.change(index, other_than=subject).settle(draft.focus).wait(same=False)
        yield draft.but(focus=index, open=index, after_verb=True, last=None, cue=())
