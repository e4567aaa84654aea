"""The parts of a SPARQL query that are not left to rdflib: patterns, subqueries and groups."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from rdflib import BNode, Variable
from rdflib.paths import Path
from rdflib.plugins.sparql.evaluate import evalAggregateJoin, evalBGP, evalPart
from rdflib.plugins.sparql.sparql import Bindings

from kg.query import Pattern, Query, Var
from kg.rdflib_face.nodes import to_node, to_term
from kg.rdflib_face.reading import ReadingStore
from kg.rdflib_face.store import graph_name

_MOST_JOINED = 30  # patterns in one SQL statement


def evaluate(context: Any, part: Any) -> Iterator[Any]:
    """rdflib offers this hook each part of every query. It takes only our own store's."""
    if isinstance(context.graph.store, ReadingStore):
        if part.name == "BGP":
            return _matches(context, list(part.triples))
        if part.name == "ToMultiSet" and part.p.name != "values":
            return _subquery(context, part.p)
        if part.name == "AggregateJoin" and part.p.expr:  # rdflib makes one group of no solutions
            return filter(None, evalAggregateJoin(context, part))
    raise NotImplementedError


def _subquery(context: Any, query: Any) -> Iterator[Any]:
    """It runs once, by itself. rdflib would run it for each outer solution, with its bindings."""
    store, outer = context.graph.store, context.solution()
    key = (id(query), graph_name(context.graph))
    if key not in store.subqueries:
        alone = context.clone()
        alone.bindings = Bindings()
        store.subqueries[key] = _Table([dict(each) for each in evalPart(alone, query)])
    for row in store.subqueries[key].fitting(outer):
        store.check_time()
        yield outer.merge(row)


class _Table:
    """Solutions, indexed by whichever variables they are joined on."""

    def __init__(self, rows: list[dict[Any, Any]]) -> None:
        self._rows = rows
        self._sure = [var for var in (rows[0] if rows else ()) if all(var in r for r in rows)]
        self._indexes: dict[tuple[Any, ...], dict[tuple[Any, ...], list[dict[Any, Any]]]] = {}

    def fitting(self, outer: Any) -> Iterator[dict[Any, Any]]:
        shared = tuple(var for var in self._sure if outer.get(var) is not None)
        if shared not in self._indexes:
            self._indexes[shared] = defaultdict(list)
            for row in self._rows:
                self._indexes[shared][tuple(row[var] for var in shared)].append(row)
        rows = self._indexes[shared].get(tuple(outer[var] for var in shared), ())
        return filter(outer.compatible, rows)


def _matches(context: Any, patterns: list[Any]) -> Iterator[Any]:
    """The best-bound pattern goes first, with all that can be joined to it in SQL."""
    if not patterns:
        yield context.solution()
        return
    store, first = context.graph.store, max(patterns, key=lambda each: _hold(context, each))
    is_union = store.default is None and graph_name(context.graph) is None
    joined = _connected(context, first, patterns) if is_union else [first]
    rest = [each for each in patterns if each not in joined]
    for found in _compiled(context, joined) if len(joined) > 1 else evalBGP(context, joined):
        yield from _matches(context.thaw(found), rest)


def _hold(context: Any, pattern: Any) -> int:
    weights = zip(pattern, (4, 1, 2), strict=True)
    return sum(weight for node, weight in weights if context[node] is not None)


def _connected(context: Any, first: Any, patterns: list[Any]) -> list[Any]:
    if isinstance(first[1], Path):
        return [first]
    plain, joined = [each for each in patterns if not isinstance(each[1], Path)], [first]
    for pattern in joined:  # which grows
        free = {node for node in pattern if context[node] is None}
        joined += [each for each in plain if each not in joined and not free.isdisjoint(each)]
    return joined[:_MOST_JOINED]


def _compiled(context: Any, patterns: list[Any]) -> Iterator[Any]:
    nodes = [node for pattern in patterns for node in pattern]
    free = [
        n for n in dict.fromkeys(nodes) if isinstance(n, Variable | BNode) and context[n] is None
    ]
    variables = {node: Var(f"v{index}") for index, node in enumerate(free)}
    where = (
        Pattern(*(variables.get(node) or to_term(context[node]) for node in pattern))
        for pattern in patterns
    )
    store = context.graph.store
    for values in store.snapshot.matches(
        Query((*variables.values(),), (*where,)), store.check_time
    ):
        store.check_time()
        yield context.solution().merge(dict(zip(free, map(to_node, values), strict=True)))
