"""Numbers and dates, as a question writes them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from dialogue.english.questions import ORDINALS

_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
    " fifteen sixteen seventeen eighteen nineteen twenty"
)
_WORDS = {word: n for n, word in enumerate(_UNITS.split())}
_WORDS |= {"thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80}
_WORDS |= {"ninety": 90, "single": 1}
_FACTORS = {"hundred": 1e2, "thousand": 1e3, "k": 1e3, "million": 1e6, "billion": 1e9}
_MONTHS = "january february march april may june july august september october november december"
_MONTH = {name[:cut]: n for n, name in enumerate(_MONTHS.split(), 1) for cut in (3, None)}
_DIGITS = re.compile(r"[$€£]?(-?(?:\d{1,3}(?:,\d{3})+|\d{0,18})(?:\.\d+)?)(k?)%?", re.ASCII)
_ISO = re.compile(r"\d{4}-\d\d(-\d\d([ t][\d:.]+)?)?", re.ASCII)
_DAY = re.compile(r"(\d\d?)(?:st|nd|rd|th)?", re.ASCII)
_YEAR = re.compile(r"[12]\d{3}", re.ASCII)


class Quantity(NamedTuple):
    """A year is both a number and the start of a date."""

    number: float | None
    date: str | None = None
    is_money: bool = False


def quantity_at(words: Sequence[str], start: int) -> tuple[int, Quantity] | None:
    """The longest number or date that starts there, and where it ends."""
    word, rest = words[start], words[start + 1 : start + 3]
    if rest and _ISO.fullmatch(f"{word} {rest[0]}") and ":" in rest[0]:
        return start + 2, Quantity(None, f"{word} {rest[0]}")
    if _ISO.fullmatch(word):
        return start + 1, Quantity(None, word)
    if spelt := _spelt_date([word, *rest]):
        return start + spelt[0], Quantity(None, spelt[1])
    match = _DIGITS.fullmatch(word)
    if match and match[1].strip("-"):
        number = float(match[1].replace(",", "")) * _FACTORS.get(match[2], 1)
    elif word in _WORDS:
        number = _WORDS[word]
    else:
        return None
    is_money = word[0] in "$€£"
    if rest and rest[0] in _FACTORS:
        return start + 2, Quantity(number * _FACTORS[rest[0]], None, is_money)
    return start + 1, Quantity(number, word if _YEAR.fullmatch(word) else None, is_money)


def ordinal(word: str) -> int | None:
    if match := re.fullmatch(r"(\d{1,4})(st|nd|rd|th)", word, re.ASCII):
        return int(match[1])
    return ORDINALS.index(word) + 1 if word in ORDINALS else None


def _spelt_date(words: list[str]) -> tuple[int, str] | None:
    """`March 2008`, `March 5 2008` or `5th March 2008`."""
    if len(words) > 1 and words[0] in _MONTH and _YEAR.fullmatch(words[1]):
        return 2, f"{words[1]}-{_MONTH[words[0]]:02}"
    if len(words) == 3 and _YEAR.fullmatch(words[2]):
        for month, day in (words[:2], words[1::-1]):
            if month in _MONTH and (match := _DAY.fullmatch(day)):
                return 3, f"{words[2]}-{_MONTH[month]:02}-{int(match[1]):02}"
    return None
