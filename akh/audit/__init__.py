"""Who said what and when, what relied on it, and whether the record is intact."""
