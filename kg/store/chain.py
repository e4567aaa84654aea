"""The hashes that chain revisions together. docs/store.md specifies them."""

import hashlib
import json
from collections.abc import Iterable

from kg.store.database import Database

FIRST_HASH = "0" * 64  # what revision 1 follows

_LINES = """
    SELECT format('%s %s %s %s%s\t%.6f\t%s\t%s\n', {sign}, s.text, p.text, o.text, ' ' || g.text,
                  a.confidence, a.derivation, a.place) AS line
    FROM assertion a
    CROSS JOIN term s ON s.id = a.s CROSS JOIN term p ON p.id = a.p CROSS JOIN term o ON o.id = a.o
    LEFT JOIN term g ON g.id = a.graph
    WHERE a.{column} = ?1"""
# A withdrawal names the revision that it undoes, in the same source, so that it cannot be moved
# to another source's assertion of the fact.
_UNDONE = """'-' || ifnull((SELECT revision FROM change WHERE id = a.added
                            AND source = (SELECT source FROM change WHERE id = ?1)), '?')"""
_CHANGED = " UNION ALL ".join(
    (_LINES.format(sign="'+'", column="added"), _LINES.format(sign=_UNDONE, column="withdrawn"))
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


def reason_digest(salt: str, reason: str | None) -> str:
    """Salted like content, so that a reason which quotes a secret can be erased too."""
    return hashlib.sha256(_json_line([salt, reason])).hexdigest()


def revision_hash(
    previous: str, number: int, actor: str, time: str, why: str, digests: Iterable[str]
) -> str:
    line = _json_line([previous, number, actor, time, why, sorted(digests)])
    return hashlib.sha256(line).hexdigest()


def _json_line(values: list[object]) -> bytes:
    return json.dumps(values, separators=(",", ":"), ensure_ascii=False).encode() + b"\n"
