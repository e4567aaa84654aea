"""What a design is grounded in: its repository, that repository's history, and the web."""

from kg import KgError


class SourceError(KgError):
    """A source cannot answer. That is never evidence that something is absent."""
