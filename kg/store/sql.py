"""Running a Query on the embedded store."""

from collections import defaultdict
from collections.abc import Mapping

from kg.query import Count, OneOf, Pattern, Query, Row, Var
from kg.store.database import Database, listed
from kg.store.dictionary import ids_of, terms_of
from kg.store.view import View
from kg.terms import XSD, Term, Triple

_ABSENT = -1  # the id of a term that the store has never met


def run_query(db: Database, view: View, query: Query) -> list[Row]:
    matches, values = _matches(query, ids_of(db, query.terms), view)
    keys = ", ".join(map(_column, query.selected))
    page = f"LIMIT {-1 if query.limit is None else int(query.limit)} OFFSET {int(query.offset)}"
    if query.counts:
        columns = ", ".join(map(_column, query.select))
        grouping = f"GROUP BY {keys} ORDER BY {keys}" if keys else ""
        sql = f"SELECT {columns} FROM ({matches}) {grouping} {page}"
        return _counted_rows(db, query, db.run(sql, *values))
    if set(query.selected) == set(query.variables):
        return _supported_rows(db, query, db.run(f"{matches} ORDER BY {keys} {page}", *values))
    sql = f"""
        WITH matches AS MATERIALIZED ({matches})
        SELECT * FROM matches
        WHERE ({keys}) IN (SELECT DISTINCT {keys} FROM matches ORDER BY {keys} {page})
        ORDER BY {keys}, {", ".join(map(_column, query.variables))}"""
    return _supported_rows(db, query, db.run(sql, *values))


def _matches(query: Query, ids: Mapping[Term, int], view: View) -> tuple[str, list[object]]:
    """SQL for each distinct way to bind all the query's variables, and its parameters."""
    bound: dict[Var, str] = {}
    conditions: list[str] = []
    values: list[object] = []
    for number, pattern in enumerate(_join_order(query)):
        conditions.append(view.holds(f"a{number}"))
        for position, part in zip("spo", pattern, strict=True):
            column = f"a{number}.{position}"
            if isinstance(part, Term):
                conditions.append(f"{column} = ?")
                values.append(ids.get(part, _ABSENT))
            elif bound.setdefault(part, column) != column:
                conditions.append(f"{column} = {bound[part]}")
    for condition in query.filters:
        column = bound[condition.var]
        if isinstance(condition, OneOf):
            conditions.append(f"{column} IN (SELECT value FROM json_each(?))")
            values.append(listed(ids[term] for term in condition.terms if term in ids))
        else:
            conditions.append(
                f"""(SELECT text NOT GLOB '"*[^">]' OR substr(text, ?) = ?
                     FROM term WHERE id = {column})"""
            )
            suffix = f'"@{condition.language}'
            values += [-len(suffix), suffix]
    columns = ", ".join(f"{bound[var]} AS {_column(var)}" for var in query.variables) or "1"
    tables = " CROSS JOIN ".join(f"assertion a{number}" for number in range(len(query.where)))
    return f"SELECT DISTINCT {columns} FROM {tables} WHERE {' AND '.join(conditions)}", values


def _join_order(query: Query) -> list[Pattern]:
    """Patterns from the most to the least constrained, given what earlier ones bind.

    The order is fixed here because SQLite's planner sees one table, and so cannot tell a
    selective pattern from `?x a Thing`. Among equals, the query's own order stands.
    """
    known = {condition.var for condition in query.filters if isinstance(condition, OneOf)}

    def constraint(pattern: Pattern) -> tuple[bool, ...]:
        s, p, o = (isinstance(part, Term) or part in known for part in pattern)
        return s, o, p

    order: list[Pattern] = []
    left = list(query.where)
    while left:
        order.append(max(left, key=constraint))
        left.remove(order[-1])
        known.update(part for part in order[-1] if isinstance(part, Var))
    return order


def _column(column: Var | Count) -> str:
    # In hex, because SQL would take ?a and ?A for one name.
    return "count(*)" if isinstance(column, Count) else f"v{column.name.encode().hex()}"


def _counted_rows(db: Database, query: Query, found: list[tuple[int, ...]]) -> list[Row]:
    is_term = [isinstance(column, Var) for column in query.select]
    cells = [list(zip(row, is_term, strict=True)) for row in found]
    terms = terms_of(db, (number for row in cells for number, term in row if term))
    return [
        Row(
            tuple(terms[n] if term else Term.literal(str(n), XSD + "integer") for n, term in row),
            (),
        )
        for row in cells
    ]


def _supported_rows(db: Database, query: Query, found: list[tuple[int, ...]]) -> list[Row]:
    terms = terms_of(db, (number for row in found for number in row))
    position = {var: index for index, var in enumerate(query.variables)}
    selected = [position[var] for var in query.selected]
    patterns = [[position[p] if isinstance(p, Var) else p for p in each] for each in query.where]
    supports = defaultdict(list)
    for row in found:
        supports[tuple(terms[row[index]] for index in selected)].append(
            tuple(
                Triple(*[terms[row[part]] if isinstance(part, int) else part for part in pattern])
                for pattern in patterns
            )
        )
    return [Row(values, tuple(ways)) for values, ways in supports.items()]
