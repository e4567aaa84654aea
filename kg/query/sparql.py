"""A Query as SPARQL 1.1."""

from kg.query.model import Filter, Query
from kg.query.parts import Count, OneOf, Var
from kg.terms import Term


def to_sparql(query: Query) -> str | None:
    """The query's text, or None when it names a blank node, which SPARQL cannot refer to."""
    if any(term.is_blank for term in query.terms):
        return None
    body = [" ".join(map(_part, pattern)) + " ." for pattern in query.where]
    body += map(_filter, query.filters)
    columns = " ".join(map(_part, query.select))
    clauses = [f"SELECT DISTINCT {columns} WHERE {{ {' '.join(body)} }}"]
    if query.counts and query.selected:
        clauses.append("GROUP BY " + " ".join(map(_part, query.selected)))
    if query.limit is not None:
        clauses.append(f"LIMIT {query.limit}")
    if query.offset:
        clauses.append(f"OFFSET {query.offset}")
    return " ".join(clauses)


def _part(part: Term | Var | Count) -> str:
    if isinstance(part, Count):
        return f"(COUNT(*) AS ?{part.name.name})"
    return f"?{part.name}" if isinstance(part, Var) else part


def _filter(condition: Filter) -> str:
    var = _part(condition.var)
    if isinstance(condition, OneOf):
        return f"VALUES {var} {{ {' '.join(dict.fromkeys(condition.terms))} }}"
    language = Term.literal(condition.language)
    return f'FILTER (!isLiteral({var}) || LCASE(LANG({var})) IN ("", {language}))'
