"""One typed query, which compiles to SQL for the embedded store and to SPARQL for display."""

from kg.query.model import AllOf, AnyOf, Clause, Either, Exists, Filter, Group, Maybe, Not, Query
from kg.query.parts import (
    Aggregate,
    Bound,
    Compare,
    Count,
    Differs,
    InLanguage,
    OneOf,
    Op,
    Order,
    Pattern,
    Reach,
    Scale,
    Total,
    Var,
)
from kg.query.rows import Inference, Row
from kg.query.sparql import to_sparql

__all__ = [
    "Aggregate", "AllOf", "AnyOf", "Bound", "Clause", "Compare", "Count", "Differs", "Either",
    "Exists", "Filter", "Group", "InLanguage", "Inference", "Maybe", "Not", "OneOf", "Op", "Order",
    "Pattern", "Query", "Reach", "Row", "Scale", "Total", "Var", "to_sparql",
]  # fmt: skip
