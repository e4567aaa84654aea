"""Lessons as facts."""

from dialogue.lesson import Lesson
from dialogue.lookup import Lookup


def lessons_in(lookup: Lookup) -> tuple[Lesson, ...]:
    return ()
