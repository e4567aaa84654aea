"""Choosing among composed readings. The data settles what the words leave open."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from dialogue.composing import costs
from dialogue.composing.search import Composed
from dialogue.lookup import Lookup
from dialogue.planning import query_of
from kg import Row, Total

_MOST_TRIED = 8


class Tried(NamedTuple):
    cost: float
    composed: Composed
    rows: list[Row]


def choose(lookup: Lookup, readings: Iterable[Composed], limit: int) -> list[Tried]:
    """The best reading; or several, if they cost much the same and give different answers."""
    tried: list[Tried] = []
    for composed in islice(readings, _MOST_TRIED):
        if tried and composed.cost > min(each.cost for each in tried) + costs.CLOSE:
            break
        rows = lookup.snapshot.run(query_of(lookup, composed.plan, limit + 1))
        cost = composed.cost + costs.EMPTY * _finds_nothing(composed, rows)
        tried.append(Tried(cost, composed, rows))
    tried.sort(key=lambda each: each.cost)
    distinct: dict[object, Tried] = {}
    for each in tried:
        if each.cost <= tried[0].cost + costs.CLOSE:
            distinct.setdefault(frozenset(frozenset(row.values) for row in each.rows), each)
    return list(distinct.values())


def _finds_nothing(composed: Composed, rows: list[Row]) -> bool:
    columns = composed.plan.columns
    if len(rows) != 1:
        return not rows
    cells = [term.value if term else None for term in rows[0].values]
    if not columns:
        return cells == ["no"]
    return all(
        cell is None or (cell == "0" and column.total is Total.COUNT)
        for cell, column in zip(cells, columns, strict=True)
    )
