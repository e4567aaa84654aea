"""The files that akh takes designs to state, against the model-made labels in stated.jsonl.

Usage: python tests/benchmarks/stated.py CLONES WORK CASES.jsonl
A path that the labels call doubtful counts on neither side.
"""

import json
from collections import Counter, defaultdict
from pathlib import Path

from designs import clues_of, is_counted, options

if __name__ == "__main__":
    lines = Path(__file__).with_suffix(".jsonl").read_text("utf-8").splitlines()
    labels, counts = {each["id"]: each for each in map(json.loads, lines)}, defaultdict(Counter)
    for case in options(__doc__):
        label = labels[case["id"]]
        ours = {
            (path, file.change)
            for path, file in clues_of(case).stated.items()
            if is_counted(case, path) and path not in label["doubtful"]
        }
        theirs = set(label["stated"].items())
        counts[label["group"]].update(both=len(ours & theirs), ours=len(ours), theirs=len(theirs))
    for group, count in sorted(counts.items()):
        precision, recall = count["both"] / count["ours"], count["both"] / count["theirs"]
        print(
            f"{group}: precision {precision:.3f}, recall {recall:.3f}, of {count['theirs']} files"
        )
