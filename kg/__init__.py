"""Facts with sources: the store, its readers, and the means to query it."""

from kg.engine import Engine
from kg.errors import EffortError, FormatError, InputError, KgError, NotFoundError, StoreError
from kg.names import Match, Names
from kg.provenance import Assertion, Derivation, Fact, Revision, Role, Source
from kg.query import (
    Aggregate,
    AllOf,
    AnyOf,
    Bound,
    Clause,
    Compare,
    Count,
    Differs,
    Either,
    Exists,
    Filter,
    Group,
    Inference,
    InLanguage,
    Maybe,
    Not,
    OneOf,
    Op,
    Order,
    Pattern,
    Query,
    Reach,
    Row,
    Scale,
    Total,
    Var,
    to_sparql,
)
from kg.reports import FileReport, LoadReport, Progress, Sample
from kg.schema import Kind, Schema
from kg.snapshot import Snapshot
from kg.store.code import Part
from kg.terms import Sort, Term, Triple

__all__ = [
    "Aggregate", "AllOf", "AnyOf", "Assertion", "Bound", "Clause", "Compare", "Count", "Derivation",
    "Differs", "EffortError", "Either", "Engine", "Exists", "Fact", "FileReport", "Filter",
    "FormatError", "Group", "InLanguage", "Inference", "InputError", "KgError", "Kind",
    "LoadReport", "Match", "Maybe", "Names", "Not", "NotFoundError", "OneOf", "Op", "Order", "Part",
    "Pattern", "Progress", "Query", "Reach", "Revision", "Role", "Row", "Sample", "Scale", "Schema",
    "Snapshot", "Sort", "Source", "StoreError", "Term", "Total", "Triple", "Var", "to_sparql",
]  # fmt: skip
