"""The part that a head noun plays: asked for, counted, ranked by, grouped by, sorted by."""

from collections.abc import Iterator

from dialogue.composing import costs
from dialogue.composing.conditions import tested, tests_for
from dialogue.composing.counting import barred, leads_to_many, subjects
from dialogue.composing.draft import Draft, Loose, Waiting
from dialogue.composing.extremes import by_degree, ranked, scopes
from dialogue.composing.phrases import Amount, Extreme
from dialogue.composing.terrain import Terrain
from dialogue.english.degrees import AGO, ANY, TIME
from dialogue.english.numbers import Quantity
from dialogue.english.verbs import HAVE
from dialogue.plan import Measure, Sorting
from kg import Op, Scale, Total

_HAVING = {*HAVE, "having", "with", "whose"}
_SHOWING = {"their", "its", "his", "her", "along", "together", "corresponding", "well", "also"}
_SHOWING |= {"respective", "plus"}
_DISTINCT = {"different", "distinct", "unique"}
_LISTED = {"and", ","}


def as_head(terrain: Terrain, before: Draft, draft: Draft, node: int) -> Iterator[Draft]:
    """Applies all that was waiting for a noun."""
    return _Head(terrain, before, node).parts(draft)


class _Head:
    def __init__(self, terrain: Terrain, before: Draft, node: int) -> None:
        self._terrain, self._before, self._cue, self._node = terrain, before, before.cue, node
        self._measures: list[Measure] = []

    def parts(self, draft: Draft) -> Iterator[Draft]:
        self._profile = self._terrain.profile(draft, self._node)
        self._measures = self._totals(draft)
        if not self._measures:
            return
        if draft.references and draft.lineage(self._node)[-1]:
            draft = self._referred(draft)
        waiting, groups = draft.waiting, draft.groups + (self._node,) * draft.waiting.each
        draft = draft.but(last=self._measures[-1], listing=False, groups=groups)
        if waiting.amount:
            found = self._with_amount(draft, waiting.amount)
        else:
            found = (
                self._with_extreme(draft, waiting.extreme)
                if waiting.extreme
                else self._plainly(draft)
            )
        kept = Waiting(waiting.held, comparing=waiting.comparing, same=waiting.same)
        for each in found:
            left = kept._replace(negated=each.waiting.negated, sorts=waiting.sorts and each.listing)
            yield each.but(waiting=left, heads=(*each.heads, self._node))

    def _totals(self, draft: Draft) -> list[Measure]:
        """`The number of` a quantity is that quantity; and `the total` of things is their count."""
        node, profile, totals = self._node, self._profile, draft.waiting.totals
        scale = profile.scale if profile else Scale.TEXT
        is_summable = profile is not None and profile.is_number and not profile.is_key
        is_quantity = is_summable and _DISTINCT.isdisjoint(self._cue)
        is_listed, rest = (
            _LISTED.intersection(self._cue),
            [t for t in totals if t is not Total.COUNT],
        )
        if is_quantity and is_listed and rest and totals[0] is Total.COUNT:  # "number and mean age"
            return [
                Measure(draft.holder(node), Total.COUNT),
                *(Measure(node, t, scale) for t in rest),
            ]
        if is_quantity and profile and not profile.is_time and Total.COUNT in totals:
            totals = tuple(rest) or (Total.SUM,) * self._is_added_up(draft)
        elif not is_quantity:
            totals = tuple(dict.fromkeys(Total.COUNT if t is Total.SUM else t for t in totals))
        is_nested = Total.COUNT in totals and len(totals) > 1 and not is_listed  # a mean of counts
        is_unordered = set(totals) - {Total.COUNT} and not (profile and profile.is_ordered)
        if is_nested or is_unordered or (Total.AVERAGE in totals and not is_summable):
            return []
        return [Measure(node, total, scale) for total in totals or (None,)]

    def _is_added_up(self, draft: Draft) -> bool:
        """`How many hours` is a sum, unless each value has a row of its own."""
        shown = [*(m.node for m in (*draft.columns, *draft.earlier) if not m.total), *draft.groups]
        if draft.waiting.extreme or not shown:
            return draft.expecting and not draft.waiting.extreme
        many = (leads_to_many(self._terrain, draft, draft.holder(n), self._node) for n in shown)
        return not draft.restricting and any(many)

    def _referred(self, draft: Draft) -> Draft:
        """In `above the average age`, the noun says what is compared with."""
        (*others, last), measure, waiting = draft.references, self._measures[0], draft.waiting
        is_first = len(draft.spots) - last.measure.node < 3 and not waiting.amount
        is_free = self._profile and self._profile.is_ordered and not draft.spots[self._node].tests
        total = waiting.extreme.total if waiting.extreme else last.measure.total
        if not (is_first and is_free and (total or self._node == last.measure.node)):
            return draft
        self._measures = [measure._replace(total=None)]
        last = last._replace(measure=measure._replace(total=measure.total or total))
        return draft.but(references=(*others, last)).wait(extreme=None)

    def _is_asked(self, draft: Draft) -> bool:
        cue, waiting = self._cue, draft.waiting
        is_group = waiting.held or (waiting.each and {"for", "in", "per", "by"}.intersection(cue))
        is_had = _HAVING.intersection(cue) and _SHOWING.isdisjoint(cue)
        is_condition = is_had and not (self._measures[0].total and "many" in cue)
        return draft.expecting and not (is_group or is_condition or draft.is_enclosed(self._node))

    def _plainly(self, draft: Draft) -> Iterator[Draft]:
        node, measure, waiting = self._node, self._measures[0], draft.waiting
        if waiting.sorts:
            order = (*draft.order, Sorting(measure, bool(waiting.descending)))
            yield draft.but(order=order, listing=True)
        elif self._fills_a_best(draft):
            yield draft.but(bests=(*draft.bests[:-1], draft.bests[-1]._replace(measure=measure)))
        elif self._is_asked(draft):
            if shared := self._shared_totals(draft):
                yield draft.asking(*shared)
            yield draft.but(costs.UNLIKELY * bool(shared)).asking(*self._measures)
        elif waiting.each or any(node == each.measure.node for each in draft.references):
            yield draft
        else:
            is_grouping = self._cue == ("by",) and any(column.total for column in draft.columns)
            yield self._loosely(
                draft.but(costs.UNUSUAL * (is_grouping and not self._before.restricting))
            )
            yield from self._as_a_group(draft) if not measure.total else ()

    def _fills_a_best(self, draft: Draft) -> bool:
        """`The largest state by area`."""
        measure, old = self._measures[0], draft.bests[-1].measure if draft.bests else None
        is_open = bool(draft.bests) and (old is None or old == by_degree(old.node))
        is_ordered = bool(measure.total) or measure.scale is not Scale.TEXT
        return is_open and is_ordered and self._cue[:1] in (("by",), ("in",))

    def _shared_totals(self, draft: Draft) -> list[Measure]:
        """`The average height and weight` is two averages."""
        profile, last, measure = self._profile, self._before.last, self._measures[0]
        is_quantity = profile and profile.is_number and not profile.is_key
        if (
            measure.total
            or draft.waiting.each
            or not (is_quantity and last and {*self._cue} <= _LISTED)
        ):
            return []
        totals = (m.total for m in self._before.columns if m.node == last.node)
        return [
            measure._replace(total=total) for total in totals if total not in (None, Total.COUNT)
        ]

    def _loosely(self, draft: Draft) -> Draft:
        """`And their ages` is shown in the end; `with a pet` only has to exist."""
        node, cue, before = self._node, self._cue, self._before
        is_owned = draft.spots[node].ends and {"in", "of", "for", "to"}.intersection(cue)
        is_added = not _SHOWING.isdisjoint(cue) and not is_owned
        is_listed = not _LISTED.isdisjoint(cue) and not before.restricting
        is_shown = bool(self._measures[0].total) or is_added or is_listed
        if is_added and not draft.is_enclosed(node):
            draft = draft.but(listing=True, restricting=False)
        if node < len(before.spots) and before.spots[node].named and not is_shown:
            return draft
        return draft.but(loose=(*draft.loose, *(Loose(each, is_shown) for each in self._measures)))

    def _as_a_group(self, draft: Draft) -> Iterator[Draft]:
        """`For each rank and sex`, `for different teams`, `count by team`, `amount by region`."""
        cue, before = self._cue, self._before
        grouped = draft.but(groups=(*draft.groups, self._node))
        is_listed = _LISTED.intersection(cue) and not before.restricting
        if is_listed and before.last and before.last.node in draft.groups:
            yield grouped.but(costs.FAVOURED)
        if any(column.total for column in draft.columns):
            if _DISTINCT.intersection(cue[-1:]) and cue[0] in ("for", "in", "of"):
                yield grouped.but(costs.HINTED)
            elif "by" in cue[-2:]:
                yield grouped.but(costs.UNLIKELY)
        elif cue[:1] == ("by",) and draft.columns and draft.sorts_by is None:
            *others, last = draft.columns
            profile = self._terrain.profile(draft, last.node)
            if profile and profile.is_number and not (profile.is_key or profile.is_time):
                yield grouped.but(costs.FAVOURED, columns=(*others, last._replace(total=Total.SUM)))

    def _with_amount(self, draft: Draft, amount: Amount) -> Iterator[Draft]:
        """`4 stars` is a value of the noun, and `more than 3 albums` a count of it."""
        (op, given), measure, profile = amount.bounds[0], self._measures[0], self._profile
        is_subject = not (profile or measure.total or draft.restricting)
        is_subject &= draft.expecting or self._cue[-2:-1] in (("the",), ("all",))
        if op is None and is_subject and isinstance(given, Quantity):  # "the 3 teams with most…"
            limit = None if "all" in self._cue else int(given.number or 0)
            yield from self._plainly(draft.but(limit=limit))
            return
        draft = draft.but(last=None, restricting=True)
        is_quantity = profile and profile.is_number and not profile.is_key
        if profile and profile.is_large and isinstance(given, Quantity) and not given.is_money:
            is_quantity = is_quantity and given.number not in (1, 2, 3)
        if draft.waiting.extreme:
            return
        if profile and (is_quantity or isinstance(given, str)) and not measure.total:
            if tests := tests_for(amount, profile):
                yield tested(draft, self._node, *tests)
        elif isinstance(given, Quantity) and not (given.date and op is None):
            measure = measure._replace(total=measure.total or Total.COUNT)
            if (op, given.number, measure.total) == (Op.GE, 1, Total.COUNT):
                yield draft
            else:
                yield from barred(
                    self._terrain, draft.but(costs.UNLIKELY * (op is None)), measure, amount
                )

    def _with_extreme(self, draft: Draft, extreme: Extreme) -> Iterator[Draft]:
        node, measure, holder = self._node, self._measures[0], draft.holder(self._node)
        is_asked, is_had = self._is_asked(draft), not _HAVING.isdisjoint(self._cue)
        if extreme.is_commonest:
            yield from self._plainly(ranked(draft, node, extreme))
        elif measure.total:
            if not is_asked or draft.inherited or draft.columns:
                yield from self._by_total(draft, measure, extreme)
        elif self._is_measure(draft, extreme.degree.nouns):
            yield from self._by_itself(draft, extreme)
        elif extreme.degree.nouns:
            for each in self._plainly(draft):
                for scope, cost in scopes(self._before, each, holder, is_had):
                    yield ranked(each.but(cost).settle(node), scope, extreme, by_degree(holder))
        elif extreme.size and not is_had:  # "the top 3 products by price"
            scope = holder if self._profile and self._profile.is_unique else node
            yield ranked(draft.asking(measure) if is_asked else draft, scope, extreme)
        else:
            yield from self._by_total(draft, measure._replace(total=Total.COUNT), extreme)

    def _is_measure(self, draft: Draft, nouns: tuple[str, ...]) -> bool:
        """Whether the noun is what is large or late, and not only a property of what is."""
        profile, predicate = self._profile, draft.spots[self._node].predicate
        if not (profile and profile.is_ordered and predicate):
            return False
        if not nouns:
            return not profile.is_key or draft.expecting
        ends = draft.spots[draft.holder(self._node)].ends
        is_general = ANY in nouns or {TIME, "age"}.isdisjoint(nouns)
        return is_general or self._terrain.columns.fits(predicate, ends, nouns)

    def _by_itself(self, draft: Draft, extreme: Extreme) -> Iterator[Draft]:
        """`What is the highest price` is a total, and `with the highest price` a ranking."""
        node, measure, is_asked = self._node, self._measures[0], self._is_asked(draft)
        is_time = self._profile is not None and self._profile.is_time
        extreme = extreme.turned(is_time and AGO in extreme.degree.nouns)
        if is_asked and not extreme.size:
            yield draft.asking(measure._replace(total=extreme.total))
            return
        draft, is_had = (
            draft.asking(measure) if is_asked else draft.settle(node),
            _HAVING & {*self._cue},
        )
        for scope, cost in scopes(self._before, draft, draft.holder(node), bool(is_had)):
            yield ranked(draft.but(cost), scope, extreme, measure)

    def _by_total(self, draft: Draft, measure: Measure, extreme: Extreme) -> Iterator[Draft]:
        for scope, cost in subjects(self._terrain, draft, self._node):
            yield ranked(draft.settle(self._node).but(cost), scope, extreme, measure)
