"""Recomputes a store's head hash from its export, with the standard library alone.

Usage: akh export --provenance --format nquads | python recompute.py
Compare what it prints with a head that you noted yourself. It reads the export into memory.
"""

import hashlib
import json
import re
import sys
from collections import defaultdict

OWN_GRAPHS = ("<urn:akh:provenance>", "<urn:akh:ledger>")


def text(term):
    """A literal's text, or an IRI's address. N-Quads escapes as JSON does."""
    return term and (json.loads(term[: term.rindex('"') + 1]) if term[0] == '"' else term[1:-1])


def sha256(values, lines=()):
    header = json.dumps(values, separators=(",", ":"), ensure_ascii=False) + "\n"
    return hashlib.sha256(header.encode() + b"".join(sorted(lines))).hexdigest()


nodes, facts = defaultdict(dict), set()
for row in sys.stdin.buffer:
    quad = re.fullmatch(r"(\S+?) (<.*?>) (.*) (<.*>) \.", row.decode(errors="replace").rstrip())
    s, p, o, graph = quad.groups() if quad else sys.exit("this is not N-Quads in UTF-8")
    if graph in OWN_GRAPHS:
        nodes[s][re.split("[#:]", p[:-1])[-1]] = o
    else:
        facts.add((s, p, o, graph))

if "<urn:akh:export:this>" not in nodes:
    sys.exit("standard input holds no export with --provenance")

lines, held = defaultdict(list), set()
for node in [each for each in nodes.values() if "addedIn" in each]:
    terms = [
        node[part] for part in ("subject", "predicate", "object", "innerGraph") if part in node
    ]
    details = (text(node.get(part)) or "" for part in ("factConfidence", "derivation", "factPlace"))
    line, added = "\t".join([" ".join(terms), *details]) + "\n", nodes[node["addedIn"]]
    lines[node["addedIn"]].append(f"+ {line}".encode())
    if "withdrawnIn" in node:
        undone = text(nodes[added["wasGeneratedBy"]]["number"])
        lines[node["withdrawnIn"]].append(f"-{undone} {line}".encode())
    else:
        held.add((*terms[:3], added["source"]))
if held != facts:
    sys.exit("the export's facts are not those that its assertions describe")

digests, purged, erased = defaultdict(list), set(), set()
for name, node in nodes.items():
    if "digest" in node:
        parts = ("salt", "sourceName", "source", "role", "action", "sha256", "options")
        header = [text(node.get(part)) for part in parts]
        is_erased = "salt" not in node and not lines[name]
        digest = text(node["digest"]) if is_erased else sha256(header, lines[name])
        digests[node["wasGeneratedBy"]].append(digest)
        erased.update([digest] if is_erased else [])
        if header[4] == "withdraw" and header[6] and not is_erased:
            purged.update(json.loads(header[6])["purged"])
if erased - purged:
    sys.exit("content is missing, and no purge up to the export's revision accounts for it")

head, number = "0" * 64, 1
while node := nodes.get(name := f"<urn:akh:revision:{number}>"):
    actor, time = text(nodes[node["wasAssociatedWith"]]["label"]), text(node["endedAtTime"])
    salt, reason = text(node.get("salt")), text(node.get("revisionReason"))
    why = sha256([salt, reason]) if salt or reason else text(node["reasonDigest"])
    head, number = sha256([head, number, actor, time, why, sorted(digests.pop(name))]), number + 1
if digests:
    sys.exit("the export has changes that belong to no revision")
print(head)
