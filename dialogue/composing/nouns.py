"""Putting a noun into the tree. Each function gives every way to do so, with its cost."""

from collections.abc import Iterator

from dialogue.composing import costs
from dialogue.composing.anchoring import COMPLEMENT, Placed, anchors, enclose, heading, placements
from dialogue.composing.atlas import UNCLASSED, Atlas
from dialogue.composing.conditions import tested
from dialogue.composing.draft import NOWHERE, Draft, Spot
from dialogue.composing.lattice import REQUEST, VERB
from dialogue.composing.phrases import Category, Noun, Property, Things, Use, Value
from dialogue.english.verbs import BE, HAVE
from dialogue.plan import Test
from dialogue.understanding.tokens import ARTICLES
from kg import Op, Term
from kg.vocabulary import RDF, RDFS

_APPOSITION = {*BE, *ARTICLES, "named", "(", ",", "as", "that", "which", "who", "kind", "type"}
_APPOSITION |= {"sort", "either", "both", "also", "<request>", "<taught>", "."}
_POSSESSING = {*HAVE, "with", "whose", "'s", "their", "its", "his", "her", "and", ","}


def place(atlas: Atlas, draft: Draft, noun: Noun) -> Iterator[Draft]:
    """In each, `focus` is what the noun stands for, and `open` the other end of its property."""
    match noun:
        case Category():
            found = _category(atlas, draft, noun)
        case Things():
            yield from _alternative(draft, noun.terms, ends=noun.ends)
            found = _things(atlas, draft, noun)
        case Value():
            yield from _alternative(draft, noun.terms, predicate=noun.field.predicate)
            found = _value(atlas, draft, noun)
        case Property() if noun.field.values:
            found = _link(atlas, draft, noun)
        case _:
            found = _attribute(atlas, draft, noun)
    yield from filter(None, (enclose(draft, each) for each in found))


def _category(atlas: Atlas, before: Draft, noun: Category) -> Iterator[Draft]:
    is_any = noun.ends == atlas.everything
    for draft, index, anchor in placements(atlas, before, noun.ends, beside=not is_any):
        spot, cost = draft.spots[index], 0.0
        if is_any and index != anchor:
            continue
        if index == anchor and spot.named:
            is_apposed = index == before.focus and _APPOSITION.issuperset(_unless_of(before.cue))
            is_apposed |= index < before.inherited
            is_apposed |= before.waiting.each or before.cue[-1:] in (
                ("that",),
                ("those",),
                ("their",),
            )
            is_new = before.waiting.extreme or before.waiting.amount or "also" in before.cue
            is_definite = "the" in before.cue and noun.kind is not None
            cost = costs.REPEATED * (2 if is_new else 0.6 if is_definite else 1)
            cost = costs.WORD_FORM if is_apposed and not is_new else cost
        cost += costs.STEP * (before.waiting.negated and index == anchor != before.open)
        if noun.kind and spot.kind and spot.kind not in atlas.rules.below(noun.kind):
            is_narrower = noun.kind in atlas.rules.below(spot.kind)
            if not is_narrower or before.waiting.negated:
                is_one = ((Test(Op.EQ, (noun.kind,)),),)
                member = Spot(0, index, RDF.type, tests=is_one, said=True, deep=True)
                yield draft.grow(member, cost)[0].but(focus=index, open=NOWHERE)
                continue
        kind = spot.kind if spot.kind in atlas.rules.below(noun.kind or RDF.nil) else noun.kind
        draft = draft.change(index, cost, kind=kind or spot.kind, named=True)
        is_renamed = index == before.focus and not before.after_verb and not before.cue
        yield draft.but(focus=index, open=before.open if is_renamed else NOWHERE)


def _unless_of(cue: tuple[str, ...]) -> tuple[str, ...]:
    """`a kind of` is no `of`."""
    return tuple(w for w in cue if w != "of") if {"kind", "type", "sort"} & set(cue) else cue


def _things(atlas: Atlas, before: Draft, noun: Things) -> Iterator[Draft]:
    test = Test(Op.EQ, noun.terms)
    for draft, index, anchor in placements(atlas, before, noun.ends, beside=True, links=noun.links):
        spot, cost = draft.spots[index], 0.0
        if spot.is_identified and index < before.inherited and (before.replaces or before.widens):
            yield tested(draft.but(costs.LONGER_NAME), index, test).but(focus=index)
        if spot.is_identified or (index == anchor and "or" in before.cue):
            continue
        own = {(draft.spots[edge].predicate, not way) for _, edge, way in draft.edges(index)}
        if noun.links and spot.ends == UNCLASSED and atlas.classes and not own <= noun.links:
            continue
        if index == anchor and spot.named:
            cost = _apposition(before, index)
        elif index == before.open and not before.cue and not before.after_verb:
            cost = costs.DISTANT  # "capital Texas"
        elif index == anchor and not before.cue and not before.after_verb and before.spots:
            cost = costs.REPEATED * before.spots[before.focus].is_identified  # "Paris Texas"
        if index == anchor and before.waiting.negated:
            draft = tested(draft.but(cost), index, test._replace(op=Op.NE))
            yield draft.wait(negated=False).but(focus=index, open=NOWHERE)
        else:
            draft = tested(draft.change(index, cost, named=True, links=noun.links), index, test)
            yield draft.but(focus=index, open=NOWHERE)


def _apposition(before: Draft, index: int) -> float:
    """The cost of taking a name for the thing that an earlier noun stands for."""
    cue = set(before.cue) - ARTICLES
    is_had = not cue.isdisjoint({*HAVE, "with", "in", "on", "from", "to", "by", VERB})
    if {"named", "name"} & cue or (
        (before.waiting.negated or index < before.inherited) and not is_had
    ):
        return 0.0
    is_value = before.open != NOWHERE and index == before.focus  # "a range that includes X"
    is_clause = {"that", "which", "who"} & cue and cue.isdisjoint({*BE, VERB})
    if (
        index == before.holder(before.focus)
        and cue <= _APPOSITION | {VERB * is_value}
        and not is_clause
    ):
        return 0.0
    is_city_of = cue == {"of"} and index == before.focus and before.open == NOWHERE
    return costs.DISTANT if is_city_of else costs.AGAINST_GRAMMAR + costs.REPEATED


def _alternative(
    draft: Draft, terms: tuple[Term, ...], ends: int = 0, predicate: Term | None = None
) -> Iterator[Draft]:
    """`A or B`, `A, B and C`: a further value for the spot that has just had one."""
    if draft.tested == NOWHERE or not {"or", "and", ",", "but"}.intersection(draft.cue):
        return
    spot = draft.spots[draft.tested]
    fits = spot.ends & ends if spot.ends else spot.predicate == predicate
    if fits and not draft.waiting.negated:
        yield tested(draft, draft.tested, Test(Op.EQ, terms)).but(focus=draft.tested, open=NOWHERE)


def _value(atlas: Atlas, before: Draft, noun: Value) -> Iterator[Draft]:
    predicate, test = noun.field.predicate, Test(Op.EQ, noun.terms)
    for index in dict.fromkeys([before.focus, *(each.measure.node for each in before.loose)]):
        spot = before.spots[index] if index != NOWHERE else None
        is_free = spot and (not spot.tests or (before.last and before.last.node == index))
        is_free = is_free and not (spot and spot.is_identified and before.waiting.negated)
        if spot and is_free and not spot.ends and spot.predicate == predicate:
            holder = before.holder(index)
            if ends := before.spots[holder].ends & noun.holders:
                own = test._replace(op=Op.NE) if before.waiting.negated else test
                draft = tested(before.change(holder, ends=ends).wait(negated=False), index, own)
                cost = costs.LONGER_NAME if index == before.focus else 0.0
                yield draft.but(cost, focus=index, open=holder)
    for draft, holder, _ in placements(atlas, before, noun.holders, beside=False):
        for child in draft.children(holder):
            spot = draft.spots[child]
            is_open = not (spot.negated or before.waiting.negated or "or" in before.cue)
            is_twin = spot.predicate == predicate and spot.is_identified
            if is_twin and before.waiting.negated and not atlas.is_many(predicate, True):
                break  # what has one value has no other anyway
            if is_twin and is_open:
                yield tested(draft, child, test).but(focus=child, open=holder)
                break
        else:
            draft, index = draft.grow(
                Spot(0, holder, predicate), costs.WORD_FORM + heading(before, predicate)
            )
            yield tested(draft, index, test).but(focus=index, open=holder)


def _attribute(atlas: Atlas, before: Draft, noun: Property) -> Iterator[Draft]:
    predicate = noun.field.predicate
    is_fresh = before.waiting.negated or ("or" in before.cue and not before.listing)
    is_own = predicate == RDFS.label  # everything has a name, so no route is needed to one
    is_verb = noun.use is not Use.NOUN
    for draft, holder, anchor in placements(
        atlas, before, noun.holders, beside=False, is_verb=is_verb
    ):
        if is_own and holder != anchor:
            continue
        if ends := noun.names & draft.spots[holder].ends:
            draft = draft.change(holder, named=True, ends=ends)
        elif noun.names:
            draft = draft.but(costs.DISTANT)
        twins = [n for n in draft.children(holder) if draft.spots[n].predicate == predicate]
        twins = [n for n in twins if not draft.spots[n].ends and not draft.spots[n].negated]
        if twins and not is_fresh:
            yield draft.change(twins[-1], said=True).but(focus=twins[-1], open=holder)
        else:
            draft, index = draft.grow(Spot(0, holder, predicate, named=True, said=True))
            yield draft.but(focus=index, open=holder)


def _link(atlas: Atlas, before: Draft, noun: Property) -> Iterator[Draft]:
    """A noun joins the tree by either end. A verb joins it by the party before it."""
    is_noun = noun.use is Use.NOUN
    for at_holder in (True, False):
        is_own_end = is_noun and at_holder != noun.forward
        if is_noun:
            cost = _wrong_end(before, is_own_end)
        elif noun.forward in (at_holder, None):
            cost = costs.WORD_FORM * (noun.forward is None and not at_holder)
        else:
            continue
        near = noun.holders if at_holder else noun.field.values
        if not before.spots and is_own_end:
            continue
        links = frozenset([(noun.field.predicate, not at_holder)]) if near & UNCLASSED else None
        for placed in placements(
            atlas, before.but(cost), near, beside=False, is_verb=not is_noun, links=links
        ):
            for draft, far in _edges(atlas, before, placed, noun, at_holder):
                own, other = (
                    (placed.index, far) if is_own_end or not is_noun else (far, placed.index)
                )
                if is_noun:
                    yield draft.change(own, named=True, key=noun.key).but(focus=own, open=other)
                else:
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
    if BE.intersection(cue) and before.inherited == 0:
        return costs.DISTANT * (not is_own_end)
    return (costs.REPEATED if cue else costs.WORD_FORM) * is_own_end


def _edges(
    atlas: Atlas, before: Draft, placed: Placed, noun: Property, at_holder: bool
) -> Iterator[tuple[Draft, int]]:
    """The property from a spot: an edge that it has already, or a new one."""
    draft, index, _ = placed
    field = noun.field
    is_chain = bool(field.holders & field.values)
    for far, edge, outward in draft.edges(index):
        spot = draft.spots[edge]
        if spot.predicate == field.predicate and outward == at_holder and edge < len(before.spots):
            is_repeat = spot.said and edge >= before.inherited
            if not (is_repeat and is_chain) and not before.waiting.same:
                cost = costs.REPEATED if is_repeat else -costs.FURTHER_STEP * (not spot.said)
                cost += costs.REPEATED * (
                    is_repeat and noun.use is not Use.NOUN and "also" in before.cue
                )
                named = draft.change(edge, cost, said=True, deep=spot.deep or noun.deep)
                if not before.waiting.negated:
                    yield named, far
                elif far != edge and not spot.said:  # "the states that X does not border"
                    yield named.change(edge, negated=True).wait(negated=False), far
    ends = atlas.image(field.predicate, at_holder, draft.spots[index].ends)
    links = draft.spots[index].links
    if (
        links
        and atlas.classes
        and (field.predicate, not at_holder) not in links
        and not at_holder
        and draft.spots[index].ends == UNCLASSED
    ):
        return
    if ends := ends & (field.values if at_holder else noun.holders):
        yield draft.grow(Spot(ends, index, field.predicate, at_holder, said=True, deep=noun.deep))


def mirrored(draft: Draft, subject: int) -> Draft | None:
    """`the same A as`: the way from the subject to the noun, and back again to another thing."""
    path = draft.path(subject, draft.focus)
    if not path:
        return None
    index = here = draft.focus
    for edge, outward in reversed(path):
        spot = draft.spots[edge]
        here = edge if here != edge or spot.parent is None else spot.parent
        there = draft.spots[here]
        draft, index = draft.grow(Spot(there.ends, index, spot.predicate, not outward, said=True))
    draft = draft.change(index, other_than=subject).settle(draft.focus).wait(same=False)
    return draft.but(focus=index, open=index, after_verb=True, last=None)


def nearest_subject(draft: Draft) -> int:
    found = anchors(draft)
    return min(found, key=found.__getitem__, default=NOWHERE)
