"""From a Plan to a Query, with what the graph's own declarations imply."""

from dialogue.planning.compiling import query_of
from dialogue.planning.inference import Rules, rules_for

__all__ = ["Rules", "query_of", "rules_for"]
