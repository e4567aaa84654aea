"""The places in a repository that best match some words."""

import math
import re
from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

import Stemmer

from akh.sources.repo.digest import PASSAGE
from akh.sources.repo.filetypes import LANGUAGES, is_test, suffix_of
from akh.sources.repo.repository import Repository
from kg.words import lower_words

_NAME_WEIGHT = 2.5  # of a word in a file's name, in units of its rarity
_FOLDER_WEIGHT = 1.0
_ELSEWHERE_WEIGHT = 0.3  # of a word in the file's other passages
_MINOR = re.compile(
    r"(?i)(?:^|/)(?:vendor|third_party|locale|archive|migrations|releases?)/|changelog"
)


class Place(NamedTuple):
    path: str
    line: int
    coverage: float  # the share of the words that it has, the rarer counting for more


def search(repo: Repository, words: list[str], among: Collection[str], most: int) -> list[Place]:
    """One place in each file, the best first."""
    stems = dict(zip(words, Stemmer.Stemmer("english").stemWords(words), strict=True))
    scores: dict[str, dict[int, dict[str, float]]] = defaultdict(lambda: defaultdict(dict))
    in_path: dict[str, dict[str, float]] = defaultdict(dict)
    rarity = {}
    for word, stem in stems.items():
        passages = {at: s for at, s in repo.index.passages(word).items() if at[0] in among}
        named = [path for path in among if stem in path.lower() and _has(path, stem)]
        rarity[word] = math.log(1.5 + len(among) / (1 + len({*named, *(p for p, _ in passages)})))
        for (path, line), score in passages.items():
            scores[path][line][word] = max(score, rarity[word])
        for path in named:
            weight = _NAME_WEIGHT if _has(path.rpartition("/")[2], stem) else _FOLDER_WEIGHT
            in_path[path][word] = weight * rarity[word]
    ranked = []
    for path in {*scores, *in_path}:
        totals = {line: sum(found.values()) for line, found in scores[path].items()}
        first = min(totals, key=lambda line: (-totals[line], line), default=1)
        matched = {*scores[path][first], *in_path[path]}
        coverage = sum(rarity[word] for word in words if word in matched) / sum(rarity.values())
        best = totals.pop(first, 0)
        elsewhere = _ELSEWHERE_WEIGHT * sum(sorted(totals.values())[-3:])
        score = (best + elsewhere + sum(in_path[path].values())) * coverage * _standing(path)
        ranked.append((-score, Place(path, first, coverage)))
    return [
        place._replace(line=_best_line(repo, place, list(stems.values())))
        for _, place in sorted(ranked)[:most]
    ]


def _has(text: str, stem: str) -> bool:
    """A short stem must be the whole word: `log` is not in `login`."""
    return any(
        word.startswith(stem) if len(stem) > 3 else word in (stem, f"{stem}s")
        for word in lower_words(text)
    )


def _standing(path: str) -> float:
    """How a repository does something shows best in its own code."""
    weight = 1.0 if suffix_of(path) in LANGUAGES else 0.6
    return weight * (0.5 if is_test(path) or _MINOR.search(path) else 1.0)


def _best_line(repo: Repository, place: Place, stems: list[str]) -> int:
    lines = (repo.tree.lines(place.path) or [])[place.line - 1 : place.line - 1 + PASSAGE]
    defined = {each.line for each in repo.index.defined_in(place.path)}
    merits = [
        (matched := sum(_has(line[:300], stem) for stem in stems))
        + 0.5 * bool(matched and number in defined)
        for number, line in enumerate(lines, place.line)
    ]
    return place.line + (merits.index(max(merits)) if merits else 0)
