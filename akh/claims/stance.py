"""Telling what a design asserts from what it proposes, gives as an example or rejects.

The words nearest to a name decide: its marker, then its verb, then its row, its list and its
heading. The examples are in tests/akh/test_claims.py.
"""

import re
from typing import NamedTuple

from akh.claims import cues
from akh.claims.markdown import Passage
from akh.claims.model import Stance

_LONGEST_TITLE = 6  # words; beyond that it is a sentence
_OF_OBJECT = {
    "make": Stance.CREATE,
    "change": Stance.MODIFY,
    "remove": Stance.DELETE,
    "move": Stance.DELETE,
    "reshape": Stance.MODIFY,
    "place": Stance.CREATE,
    "call": Stance.USE,
    "see": Stance.EXISTS,
}
# "Add a field to X", "Move it into X", "Fix the bug in X".
_THROUGH = {
    (family, preposition): stance
    for families, prepositions, stance in (
        ("make", "at as under", Stance.CREATE),
        ("move reshape", "to into as under with by", Stance.CREATE),
        ("move reshape", "from", Stance.MODIFY),
        ("change remove", "in from of within inside", Stance.MODIFY),
        ("make place call move reshape", "in within inside", Stance.TARGET),
        ("make place", "to into on", Stance.TARGET),
        ("place", "from", Stance.TARGET),
    )
    for family in families.split()
    for preposition in prepositions.split()
}


class Sentence(NamedTuple):
    """The words on either side of a name, in lower case, with other names masked."""

    before: str
    after: str
    tail: str  # `after`, in its own case

    @property
    def verb(self) -> str | None:
        """The family of the first verb in the name's clause."""
        return _verb(self.before)

    @property
    def is_future(self) -> bool:
        has_auxiliary = cues.FUTURE.search(f"{self.before} {self.after}")
        return bool(has_auxiliary) or self.verb not in (None, "change")


def stance_of(sentence: Sentence, passage: Passage) -> Stance:
    before, after, _ = sentence
    if cues.REJECTION.search(before) or is_set_aside(passage):
        return Stance.ASIDE
    own = _marked(sentence) or _governed(before) or _surroundings(sentence, passage)
    is_doubted = (
        cues.CONDITION.search(before)
        or cues.LIKENESS.search(before)
        or cues.DOUBT_AFTER.match(after)
        or cues.HEDGE.search(after[:140])
        or after.endswith("?")
        or _is_under_a_condition(passage)
    )
    # A proposal stands even under a condition: it is why a later mention finds no file.
    return Stance.ASIDE if is_doubted and own is not Stance.CREATE else own


def version_stance(sentence: Sentence, passage: Passage) -> Stance:
    """For a package or a language."""
    stance = stance_of(sentence, passage)
    if stance is Stance.ASIDE:
        return stance
    if cues.UPGRADE.search(sentence.before):
        return Stance.CREATE
    if cues.RELIANCE.search(sentence.before):
        return Stance.CREATE if cues.FUTURE.search(sentence.before) else Stance.EXISTS
    is_dated = cues.ERA.search(sentence.before) and not cues.RUNNING_ON.search(sentence.before)
    return Stance.ASIDE if is_dated and stance is not Stance.CREATE else stance


def is_set_aside(passage: Passage) -> bool:
    """Whether it is under a title such as Alternatives. The document's own says nothing."""
    headings = passage.headings[:-1] or passage.headings[:1] * (len(passage.headings) == 1)
    leads = [lead for lead in passage.leads if _is_title(lead.partition(":")[0])]
    titles = (*(lead.partition(":")[0] for lead in leads), *headings, passage.column)
    return any(cues.SET_ASIDE.search(title[:100].lower()) for title in titles) or any(
        cell[:8].lower() == "rejected" for _, cell in passage.row
    )


def marker(comment: str) -> Stance | None:
    """`# NEW`, `(modified)`, `[DELETE]`, `— update: …`."""
    comment = comment[:200]
    found = next((stance for stance, cue in cues.MARKERS.items() if cue.search(comment)), None)
    is_hedged = found and found.asserts and cues.HEDGE.search(comment.lower())
    return Stance.ASIDE if is_hedged else found


def titled(passage: Passage) -> Stance | None:
    """The stance of the nearest title that has one: `Files to modify`, `New files:`."""
    for title in filter(_is_title, (passage.column, *passage.leads, *passage.headings[:1])):
        found = [stance for stance, cue in cues.TITLES.items() if cue.search(title.lower())]
        if re.search(r"\w[/._]\w\w", title):  # it is about a name of its own
            return None
        if found:
            # "Provider updates" is a topic, where "Updated files" is a marker.
            is_plain = found[0] is Stance.CREATE or cues.PLAIN_TITLE.fullmatch(title.lower())
            return found[0] if len(found) == 1 and is_plain else None
    return None


def _is_title(text: str) -> bool:
    return len(text) < 100 and len(text.split()) <= _LONGEST_TITLE


def _is_under_a_condition(passage: Passage) -> bool:
    lead = passage.leads[0][-200:].lower() if passage.leads else ""
    return lead.endswith(":") and bool(cues.CONDITION.search(lead.rpartition(". ")[2]))


def _marked(sentence: Sentence) -> Stance | None:
    before, after, tail = sentence
    if cues.EXISTING.search(before):
        return Stance.MODIFY if sentence.verb in ("make", "change", "place") else Stance.EXISTS
    if cues.NEW.search(before) or cues.MADE_AFTER.match(after):
        return Stance.CREATE
    if re.match(r"\s*[(\[—–:#←-]", tail) and (
        found := marker("".join(tail.partition(cues.NAME)[:2]))
    ):
        return found
    return Stance.EXISTS if cues.LOCATED_AFTER.match(after) else None


def _governed(before: str) -> Stance | None:
    if direct := cues.DIRECT.search(before):
        family = direct.lastgroup or ""
        if direct[family].endswith("ed") and family in ("remove", "move", "reshape"):
            return Stance.ASIDE
        return Stance.MENTION if cues.LOOSE.fullmatch(direct[family]) else _OF_OBJECT[family]
    if cues.MAKING.search(before):
        return Stance.CREATE
    if not (preposition := cues.PREPOSITION.search(before)):
        return None
    clause, word = before[: preposition.start()], preposition[1]
    if word is None:  # an arrow
        return Stance.CREATE if _verb(clause) else Stance.MENTION
    is_located = word in ("in", "at", "by") and cues.LOCATED.search(clause[-60:])
    if is_located and not cues.FUTURE.search(clause) and _verb(clause[:12]) != "make":
        return Stance.EXISTS
    if word == "to" and cues.ADDING.search(clause):
        return Stance.EXTEND
    return _THROUGH.get((_verb(clause) or "", word))


def _verb(text: str) -> str | None:
    verb = cues.VERB.search(re.split(r";|, (?:and|then) | then ", text)[-1])
    return verb.lastgroup if verb else None


def _surroundings(sentence: Sentence, passage: Passage) -> Stance:
    """A name that heads its item or its cell takes the stance of its row, or of its list."""
    if not cues.HEADS_ITS_ITEM.match(sentence.before):
        return Stance.MENTION
    marked = (found for _, cell in passage.row if (found := marker(cell)))
    return next(marked, None) or titled(passage) or Stance.MENTION
