"""Facts with sources: the store, its readers, and the means to query it."""

from kg.engine import Engine
from kg.errors import FormatError, InputError, KgError, NotFoundError, StoreError
from kg.names import Match, Names
from kg.provenance import Assertion, Derivation, Fact, Revision, Role, Source
from kg.query import Count, InLanguage, OneOf, Pattern, Query, Row, Var, to_sparql
from kg.reports import FileReport, LoadReport, Progress, Sample
from kg.schema import Kind, Schema
from kg.snapshot import Snapshot
from kg.store.code import Part
from kg.terms import Sort, Term, Triple

__all__ = [
    "Assertion", "Count", "Derivation", "Engine", "Fact", "FileReport", "FormatError",
    "InLanguage", "InputError", "KgError", "Kind", "LoadReport", "Match", "Names", "NotFoundError",
    "OneOf", "Part", "Pattern", "Progress", "Query", "Revision", "Role", "Row", "Sample", "Schema",
    "Snapshot", "Sort", "Source", "StoreError", "Term", "Triple", "Var", "to_sparql",
]  # fmt: skip
