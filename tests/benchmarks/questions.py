"""The time that a question takes, beside the time that rdflib takes only to parse its SPARQL.

Each argument is a folder of question sets: a graph beside a test.jsonl. With no argument, the sets
are those of $AKH_TEST_DATA/questions (docs/figures.md).
"""

import json
import os
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter

from rdflib.plugins.sparql import prepareQuery

from dialogue import Conversation
from kg import Engine


def timings(folder):
    """For each question, its time and the time to parse its SPARQL, in milliseconds."""
    graph = next(each for each in sorted(folder.iterdir()) if each.suffix not in (".jsonl", ".md"))
    lines = (folder / "test.jsonl").read_text("utf-8").splitlines()
    with tempfile.TemporaryDirectory() as scratch, Engine.open(Path(scratch, "a.db")) as engine:
        engine.load(graph)
        dialogues = defaultdict(lambda: Conversation(engine))
        for n, example in enumerate(map(json.loads, lines)):
            conversation = dialogues[example["dialogue"]] if "dialogue" in example else None
            start = perf_counter()
            response = (conversation or Conversation(engine)).ask(example["question"])
            asked = perf_counter()
            is_compared = response.sparql and n % 5 == 0
            if is_compared:
                prepareQuery(response.sparql)
            yield 1000 * (asked - start), 1000 * (perf_counter() - asked) if is_compared else None


def main():
    data = os.environ.get("AKH_TEST_DATA")
    public = sorted(Path(data, "questions").glob("*/")) if data else []
    if not (folders := [*map(Path, sys.argv[1:])] or public):
        print("No question sets: name a folder, or set AKH_TEST_DATA.")
        return
    print("| Set | Questions | Median | 95th percentile | Ratio to rdflib's parse |")
    print("|---|---|---|---|---|")
    for folder in folders:
        found = [t for each in sorted(folder.rglob("test.jsonl")) for t in timings(each.parent)]
        asked = [each for each, _ in found]
        parsed = median(each for _, each in found if each is not None)
        middle, slow = median(asked), quantiles(asked, n=20)[-1]
        times = f"{middle:.1f} ms | {slow:.0f} ms | {middle / parsed:.1f}"
        print(f"| {folder.name} | {len(asked)} | {times} |", flush=True)


if __name__ == "__main__":
    main()
