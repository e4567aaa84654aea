"""General English: inflection, and the phrases that property names stand for."""
