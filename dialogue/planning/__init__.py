"""From a Plan to a Query, with what the graph's own declarations imply."""
