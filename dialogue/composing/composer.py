"""From a question to the plans that it may mean."""

from collections.abc import Sequence
from typing import NamedTuple

from dialogue.composing.choosing import Tried, choose
from dialogue.composing.draft import Draft
from dialogue.composing.following import carried, continues, names_its_subject, points_back
from dialogue.composing.lattice import Lattice
from dialogue.composing.search import Search
from dialogue.composing.taught import taught_phrases
from dialogue.lesson import OTHERS_ONLY, Lesson
from dialogue.understanding.mentions import Question


class Outcome(NamedTuple):
    found: list[Tried]  # several if they cannot be told apart
    follows: bool  # whether it went on from the last question
    unread: list[int]  # if none was found, the positions of the words that stopped it


def compose(
    question: Question, lessons: Sequence[Lesson], lasts: Sequence[Draft], limit: int
) -> Outcome:
    lattice = Lattice(question)
    lattice.add(list(taught_phrases(question, lessons)))
    lattice.is_about_others = OTHERS_ONLY in lessons
    lattice.add_possessives()
    if unread := lattice.uncovered():
        return Outcome([], False, unread)
    starts: list[Draft | None] = [] if points_back(lattice) else [None]
    earlier = [carried(last, lattice.words) for last in lasts]
    if earlier and continues(lattice):
        starts = [*earlier]
    else:
        starts = (
            [*starts, *earlier] if earlier and names_its_subject(lattice) else [*earlier, *starts]
        )
    search = Search(lattice)
    for start in starts:
        if found := choose(lattice, search.readings(start), limit):
            return Outcome(found, start is not None, [])
    return Outcome([], False, [search.reached] if search.reached < len(lattice.words) else [])
