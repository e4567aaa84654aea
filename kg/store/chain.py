"""The hashes that chain revisions together. docs/store.md specifies them."""

import hashlib
import json
from collections.abc import Iterable

from kg.store.database import Database

FIRST_HASH = "0" * 64  # what revision 1 follows

_LINES = """
    SELECT format('{sign} %s %s %s%s\t%.6f\t%s\t%s\n', s.text, p.text, o.text, ' ' || g.text,
                  a.confidence, a.derivation, a.place) AS line
    FROM assertion a
    CROSS JOIN term s ON s.id = a.s CROSS JOIN term p ON p.id = a.p CROSS JOIN term o ON o.id = a.o
    LEFT JOIN term g ON g.id = a.graph
    WHERE a.{column} = ?1"""
_CHANGED = " UNION ALL ".join(
    _LINES.format(sign=sign, column=column) for sign, column in (("+", "added"), ("-", "withdrawn"))
)


def change_digest(db: Database, change: int, salt: str) -> str:
    """The salted hash of all that a change set did, from what is stored."""
    [header] = db.run(
        """SELECT name, iri, role, action, content_hash, options
           FROM change c JOIN source s ON s.id = c.source WHERE c.id = ?""",
        change,
    )
    digest = hashlib.sha256(_json_line([salt, *header]))
    with db.stream(f"SELECT CAST(line AS BLOB) FROM ({_CHANGED}) ORDER BY 1", change) as lines:
        for (line,) in lines:
            digest.update(line)
    return digest.hexdigest()


def revision_hash(
    previous: str, number: int, actor: str, time: str, reason: str | None, digests: Iterable[str]
) -> str:
    line = _json_line([previous, number, actor, time, reason, sorted(digests)])
    return hashlib.sha256(line).hexdigest()


def _json_line(values: list[object]) -> bytes:
    return json.dumps(values, separators=(",", ":"), ensure_ascii=False).encode() + b"\n"
