"""From a query's matches to its rows: grouping, totals, order and paging."""

from kg.query import Aggregate, Order, Query, Scale, Total, Var
from kg.query.rows import MOST_WAYS
from kg.query.scopes import as_aggregate, first_place, is_paged, result_scale
from kg.store.sql.statement import Block, Column, Scope, Statement, page

_TOTALS = {
    Total.SUM: "exact_sum({0})",
    Total.AVERAGE: "exact_sum({0}) * 1.0 / count({0})",
    Total.MINIMUM: "min({0})",
    Total.MAXIMUM: "max({0})",
}


def add_select(
    statement: Statement, query: Query, block: Block, *, nested: bool
) -> tuple[str, list[Scale | None]]:
    """Defines a table of rows: place `n`, `ways`, `c0`, `c1`…. Gives its name and their scales."""
    scales = [
        block.scope[column].scale if isinstance(column, Var) else result_scale(column)
        for column in query.select
    ]
    columns = [Column(f"c{index}", scale) for index, scale in enumerate(scales)]
    rows, keys = (_totals if query.counts else _distinct)(query, block, columns)
    if query.order or (nested and is_paged(query)):
        keys += _tie_breaks(columns)
    elif not nested:
        keys += (column.sql for column in columns if column.scale is None or not query.counts)
    order = f"ORDER BY {', '.join(keys)}" if keys else ""
    cells = ", ".join(column.sql for column in columns)
    sql = f"SELECT row_number() OVER ({order}) AS n, ways, {cells} FROM ({rows})"
    table = statement.name("q")
    if is_paged(query):
        sql += f" ORDER BY n {page(query)}"
    if nested and query.selected:
        statement.define_large(table, ["n", "ways", *(column.sql for column in columns)], sql)
    else:
        statement.define(table, sql)
    statement.selects[table] = MOST_WAYS if query.counts else None
    return table, scales


def _distinct(query: Query, block: Block, columns: list[Column]) -> tuple[str, list[str]]:
    """The distinct rows, and the keys that `order` sorts them by."""
    named = dict(zip(query.selected, columns, strict=True))
    cells = ", ".join(column.sql for column in columns)
    picked = [f"{block.scope[var].sql} AS c{index}" for index, var in enumerate(query.selected)]
    picked.append(f"{block.way} AS way")
    if all(key.var in named for key in query.order):
        matches = f"SELECT {', '.join(picked)} {block.source}"
        rows = f"SELECT {cells}, group_concat(way) AS ways FROM ({matches}) GROUP BY {cells}"
        return rows, [_key(named[key.var].on(key.scale), key) for key in query.order]
    keys = ", ".join(_key(block.scope[key.var].on(key.scale), key) for key in query.order)
    matches = f"SELECT {', '.join(picked)}, rank() OVER (ORDER BY {keys}) AS place {block.source}"
    rows = f"""SELECT {cells}, group_concat(way ORDER BY place) AS ways, min(place) AS first
               FROM ({matches}) GROUP BY {cells}"""
    return rows, ["first"]


def _totals(query: Query, block: Block, columns: list[Column]) -> tuple[str, list[str]]:
    """A row for each group of distinct matches, and the keys that `order` sorts them by."""
    scope = {var: Column(f"v{i}", block.scope[var].scale) for i, var in enumerate(query.variables)}
    totals = [as_aggregate(column) for column in query.select if not isinstance(column, Var)]
    picked = [f"{block.scope[var].sql} AS {column.sql}" for var, column in scope.items()]
    found = f"SELECT {', '.join([*picked, block.way])} AS way {block.source}"
    if not query.selected and all(each.total is Total.ANY for each in totals):
        found += f" LIMIT {MOST_WAYS}"
    variables = [column.sql for column in scope.values()]
    matches = f"""SELECT {", ".join([*variables, "group_concat(way)"])} AS ways
                  FROM ({found}) GROUP BY {", ".join(variables) or "NULL"}"""
    cells = [
        f"{scope[c].sql if isinstance(c, Var) else _total(as_aggregate(c), scope)} AS c{index}"
        for index, c in enumerate(query.select)
    ]
    named, keys = dict(zip(query.names, columns, strict=True)), []
    for index, key in enumerate(query.order):
        if key.var not in named:
            cells.append(f"{_total(first_place(key), scope)} AS k{index}")
        keys.append(_key(named[key.var].on(key.scale) if key.var in named else f"k{index}", key))
    cells.append(f"group_concat(ways {_extremes_first(totals, scope)}) AS ways")
    grouping = ", ".join(scope[var].sql for var in query.selected)
    return f"SELECT {', '.join(cells)} FROM ({matches}) {grouping and f'GROUP BY {grouping}'}", keys


def _total(aggregate: Aggregate, scope: Scope) -> str:
    if aggregate.total is Total.ANY:
        return "iif(count(*), 'yes', 'no')"
    if aggregate.var is None:
        return "count(*)"
    column = scope[aggregate.var]
    if aggregate.total is Total.COUNT:
        return f"count(DISTINCT {column.sql})"
    adds = aggregate.total in (Total.SUM, Total.AVERAGE)
    scale = Scale.NUMBER if adds and aggregate.scale is Scale.TEXT else aggregate.scale
    return _TOTALS[aggregate.total].format(column.on(scale))


def _extremes_first(totals: list[Aggregate], scope: Scope) -> str:
    """Keeps the match that has the minimum or maximum among the ways that are listed."""
    for each in totals:
        if each.var and each.total in (Total.MINIMUM, Total.MAXIMUM):
            key = Order(each.var, each.total is Total.MAXIMUM)
            return f"ORDER BY {_key(scope[each.var].on(each.scale), key)}"
    return ""


def _key(value: str, key: Order) -> str:
    return f"{value} {'DESC' if key.descending else 'ASC'} NULLS LAST"


def _tie_breaks(columns: list[Column]) -> list[str]:
    """By what SPARQL can see, and then, for blank nodes, by id."""
    shared = [
        sql if scale else f"coalesce((SELECT tie_break(text) FROM term WHERE id = {sql}), '')"
        for sql, scale in columns
    ]
    return shared + [sql for sql, scale in columns if scale is None]
