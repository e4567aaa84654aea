"""What is known of a query's variables before it runs."""

from collections.abc import Iterable

from kg.query.model import Clause, Either, Maybe, Query, bound_by
from kg.query.parts import Aggregate, Count, Order, Scale, Total, Var


def required(clauses: Iterable[Clause]) -> list[Clause]:
    return [clause for clause in clauses if not isinstance(clause, Maybe)]


def certain(clauses: Iterable[Clause]) -> set[Var]:
    """The variables that every match binds to a stored term."""
    found: set[Var] = set()
    for clause in required(clauses):
        shown = set(bound_by([clause]))
        if isinstance(clause, Query):
            shown = certain(clause.where).intersection(clause.selected)
        elif isinstance(clause, Either):
            shown = shown.intersection(*(certain(branch.where) for branch in clause.branches))
        found |= shown
    return found


def computed(clauses: Iterable[Clause]) -> dict[Var, Scale]:
    """The variables that hold totals, and whether each is a NUMBER or a TEXT."""
    found: dict[Var, Scale] = {}
    for clause in clauses:
        if isinstance(clause, Maybe):
            found |= computed(clause.group.where)
        elif isinstance(clause, Either | Query):
            where = clause.where if isinstance(clause, Query) else clause.branches[0].where
            inner = computed(where)
            if isinstance(clause, Query):
                inner |= {c.name: result_scale(c) for c in clause.select if not isinstance(c, Var)}
            if inner:
                found |= {var: inner[var] for var in bound_by([clause]) if var in inner}
    return found


def result_scale(column: Count | Aggregate) -> Scale:
    if isinstance(column, Count):
        return Scale.NUMBER
    picks = column.total in (Total.MINIMUM, Total.MAXIMUM)
    is_text = column.total is Total.ANY or (picks and column.scale is Scale.TEXT)
    return Scale.TEXT if is_text else Scale.NUMBER


def as_aggregate(column: Count | Aggregate) -> Aggregate:
    return Aggregate(Total.COUNT, None, column.name) if isinstance(column, Count) else column


def first_place(key: Order) -> Aggregate:
    """What places a group, when it is ordered by a variable that it is not grouped by."""
    total = Total.MAXIMUM if key.descending else Total.MINIMUM
    return Aggregate(total, key.var, key.var, key.scale)


def is_paged(query: Query) -> bool:
    return query.limit is not None or query.offset > 0
