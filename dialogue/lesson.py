"""A taught phrase, and what it means in words that the graph already has."""

from typing import NamedTuple


class Lesson(NamedTuple):
    """With no meaning, the phrase adds nothing to a question."""

    phrase: str
    meaning: str


# With this, "who directed the films that X wrote?" leaves out X.
OTHERS_ONLY = Lesson("answers", "other than the thing named")
