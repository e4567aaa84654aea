"""akh: the command line, the chat, and the rules by which designs are grounded."""

from akh.grounding.router import Source, route_grounding
from akh.grounding.sanitiser import sanitize_grounding_query
from akh.grounding.tiers import Tier, select_tier

__version__ = "0.1.0"
__all__ = ["Source", "Tier", "route_grounding", "sanitize_grounding_query", "select_tier"]
