"""File trees drawn in blocks of code."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from akh.claims.model import Stance
from akh.claims.stance import marker
from akh.sources.repo.filetypes import KNOWN_SUFFIXES, suffix_of

_BRANCH = re.compile(r"[├└╰┣┗]|[|`+\\]--")
_ENTRY = re.compile(r"((?:[\s│┃|├└╰┣┗─━📁📂📄]|[`+\\]?--+|[-*+] )*+)([^\s#]\S*+)\s*+(.*)")
_COMMENT = re.compile(r"$|#|//|<-|←|--?\s|[—–(\[]|[A-Z]{3}")
_PLAIN = {
    "",
    "text",
    "txt",
    "plain",
    "plaintext",
    "tree",
    "bash",
    "sh",
    "shell",
    "console",
    "ascii",
}


class Drawn(NamedTuple):
    offset: int  # lines from the top of the block
    path: str  # in full; a folder's ends in a slash
    stance: Stance | None  # from its own marker, or else its folder's
    comment: str


def drawn_entries(block: str, language: str) -> Iterator[Drawn]:
    rows = [
        (offset, len(match[1].expandtabs(4)), match[2], match[3])
        for offset, line in enumerate(block.split("\n"))
        if (match := _ENTRY.fullmatch(line)) and re.search(r"\w|^\./?$", match[2])
    ]
    if language not in _PLAIN or not _is_tree(block, [(name, rest) for *_, name, rest in rows]):
        return
    above: list[tuple[int, Drawn]] = []
    for (offset, column, name, rest), following in zip(rows, [*rows[1:], None], strict=True):
        while above and above[-1][0] >= column:
            above.pop()
        parent = above[-1][1] if above else None
        is_folder = following and following[1] > column and not _is_file(name)
        if parent and not parent.path.endswith("/"):  # what a file holds
            continue
        path = (parent.path if parent else "") + (name.rstrip("/") + "/" if is_folder else name)
        entry = Drawn(offset, path, marker(rest) or (parent.stance if parent else None), rest)
        above.append((column, entry))
        if _COMMENT.match(rest) or _is_file(name) or name.endswith("/"):
            yield entry


def _is_tree(block: str, rows: list[tuple[str, str]]) -> bool:
    """Call graphs and diagrams are drawn with the same lines."""
    named = [name for name, _ in rows if _is_file(name) or name.endswith("/")]
    if _BRANCH.search(block):
        return "┐" not in block and len(named) * 2 >= len(rows) > 0
    is_listing = len(named) == len(rows) > 1 and all(_COMMENT.match(rest) for _, rest in rows)
    return is_listing and any(name.endswith("/") or marker(rest) for name, rest in rows)


def _is_file(name: str) -> bool:
    return suffix_of(name) in KNOWN_SUFFIXES
