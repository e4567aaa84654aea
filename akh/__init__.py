"""akh: the command line, the chat, and the grounding of designs."""

from typing import TYPE_CHECKING as _TYPE_CHECKING

from kg.lazy import lazy_names as _lazy_names

if _TYPE_CHECKING:
    from akh.audit.api import Audit
    from akh.claims.model import Claim, Evidence, Verdict
    from akh.grounding.api import check_design, execute_cascade
    from akh.grounding.cache import GroundingCache
    from akh.grounding.enforcer import Action, EnforcementResult, GroundingEnforcer
    from akh.grounding.result import (
        Confidence,
        DeliverPhaseResult,
        Dependent,
        GroundingResult,
        ImpactFile,
        ImpactScanResult,
        QueryResult,
        Risk,
        merge_grounding_and_impact,
    )
    from akh.grounding.router import Source, route_grounding
    from akh.grounding.sanitiser import sanitize_grounding_query
    from akh.grounding.tiers import Limits, Mode, Phase, Tier, select_tier
    from akh.impact.api import impact_of, scan_impact
    from akh.indexing import index_repository
    from akh.project import Project
    from akh.sources import SourceError
    from akh.tracks.decision import Decision
    from akh.tracks.gates import Gates

__version__ = "0.1.0"
__all__ = [
    "Action", "Audit", "Claim", "Confidence", "Decision", "DeliverPhaseResult", "Dependent",
    "EnforcementResult", "Evidence", "Gates", "GroundingCache", "GroundingEnforcer",
    "GroundingResult", "ImpactFile", "ImpactScanResult", "Limits", "Mode", "Phase", "Project",
    "QueryResult", "Risk", "Source", "SourceError", "Tier", "Verdict", "check_design",
    "execute_cascade", "impact_of", "index_repository", "merge_grounding_and_impact",
    "route_grounding", "sanitize_grounding_query", "scan_impact", "select_tier",
]  # fmt: skip

__getattr__, __dir__ = _lazy_names(
    globals(),
    *("grounding.tiers", "grounding.router", "grounding.sanitiser", "grounding.cache", "sources"),
    *("claims.model", "grounding.result", "grounding.enforcer", "project", "grounding.api"),
    *("tracks.gates", "indexing", "impact.api", "audit.api"),
)
