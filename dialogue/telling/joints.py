"""The words between a plan's nouns, and between its clauses."""

import re

from dialogue.english.phrases import Form, Phrase
from dialogue.telling.nouns import several

_NESTED = re.compile(" (?:that|whose|which|with) ")


def verb_for(phrase: Phrase, many: bool) -> str:
    if many and phrase.form is Form.NOUN_OF:
        return f"are {'part' if phrase.text == 'part' else several(phrase.text)} of"
    return f"{phrase.verb(plural=many)} {phrase.object_noun}".strip()


def either(clauses: list[str]) -> str:
    if len(clauses) > 1 and all(clause.startswith("that ") for clause in clauses):
        return "that either " + " or ".join(clause[5:] for clause in clauses)
    return "either " * (len(clauses) > 1) + " or ".join(clauses)


def joined(clauses: list[str]) -> str:
    """A short first clause, such as `in Texas`, needs no `and` after it."""
    text = ""
    for index, clause in enumerate(clauses):
        before = clauses[index - 1] if index else ""
        is_tight = before.startswith(("in ", "other than ")) and not _NESTED.search(before)
        is_tight &= not clause.startswith("in ")
        is_same = before.startswith("that ") and clause.startswith("that ")
        text += (" " if is_tight or not index else " and ") + (clause[5:] if is_same else clause)
    return text[1:]
