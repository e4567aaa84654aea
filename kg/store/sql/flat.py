"""Queries of patterns alone. Their variables spell out their supports, and indexes page them."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from kg.query import Count, Group, Pattern, Query, Row, Var
from kg.query.scales import literal_of
from kg.store.database import Database
from kg.store.dictionary import terms_of
from kg.store.sql.joins import match
from kg.store.sql.statement import Block, Statement, page
from kg.store.view import View
from kg.terms import Term, Triple

_FIRST_PAGE, _LARGEST_PAGE = 500, 250_000  # rows


def flat_rows(statement: Statement, query: Query, block: Block) -> list[Row]:
    db, variables = statement.db, query.variables
    columns = ", ".join(f"{block.scope[var].sql} AS {_column(var)}" for var in variables) or "1"
    matches = f"SELECT DISTINCT {columns} {block.source}"
    keys = ", ".join(map(_column, query.selected))
    if query.counts:
        columns = ", ".join(_column(c) if isinstance(c, Var) else "count(*)" for c in query.select)
        grouping = f"GROUP BY {keys} ORDER BY {keys}" if keys else ""
        sql = f"SELECT {columns} FROM ({matches}) {grouping} {page(query)}"
        return _counted_rows(db, query, statement.run(sql))
    if set(query.selected) == set(variables):
        return _supported_rows(db, query, statement.run(f"{matches} ORDER BY {keys} {page(query)}"))
    statement.define("matches", matches)
    sql = f"""
        SELECT * FROM matches
        WHERE ({keys}) IN (SELECT DISTINCT {keys} FROM matches ORDER BY {keys} {page(query)})
        ORDER BY {keys}, {", ".join(map(_column, variables))}"""
    return _supported_rows(db, query, statement.run(sql))


def flat_matches(
    db: Database, view: View, query: Query, check: Callable[[], bool]
) -> Iterator[list[Term]]:
    """In pages that grow, since an open cursor would hold a transaction between them."""
    statement = Statement(db, view, query)
    block = match(statement, Group(query.where), {})
    columns = ", ".join(block.scope[var].sql for var in query.selected)
    offset, size = 0, _FIRST_PAGE
    while True:
        sql = f"SELECT DISTINCT {columns} {block.source} LIMIT {size} OFFSET {offset}"
        found = db.run_while(check, sql, *statement.values)
        terms = terms_of(db, (number for row in found for number in row))
        yield from ([terms[number] for number in row] for row in found)
        if len(found) < size:
            return
        offset, size = offset + size, min(size * 8, _LARGEST_PAGE)


def _column(var: Var) -> str:
    # In hex, because SQL would take ?a and ?A for one name.
    return f"v{var.name.encode().hex()}"


def _counted_rows(db: Database, query: Query, found: list[tuple[int, ...]]) -> list[Row]:
    is_term = [not isinstance(column, Count) for column in query.select]
    cells = [list(zip(row, is_term, strict=True)) for row in found]
    terms = terms_of(db, (number for row in cells for number, term in row if term))
    return [Row(tuple(terms[n] if term else literal_of(n) for n, term in row), ()) for row in cells]


def _supported_rows(db: Database, query: Query, found: list[tuple[int, ...]]) -> list[Row]:
    terms = terms_of(db, (number for row in found for number in row))
    position = {var: index for index, var in enumerate(query.variables)}
    selected = [position[var] for var in query.selected]
    where = (clause for clause in query.where if isinstance(clause, Pattern))
    patterns = [[position[p] if isinstance(p, Var) else p for p in each] for each in where]
    supports = defaultdict(list)
    for row in found:
        supports[tuple(terms[row[index]] for index in selected)].append(
            tuple(
                Triple(*[terms[row[part]] if isinstance(part, int) else part for part in pattern])
                for pattern in patterns
            )
        )
    return [Row(values, tuple(ways)) for values, ways in supports.items()]
