"""One typed query, which compiles to SQL for the embedded store and to SPARQL for display."""

from kg.query.model import Count, Filter, InLanguage, OneOf, Pattern, Query, Row, Var
from kg.query.sparql import to_sparql

__all__ = ["Count", "Filter", "InLanguage", "OneOf", "Pattern", "Query", "Row", "Var", "to_sparql"]
