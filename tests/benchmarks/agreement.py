"""Whether a SPARQL server gives the rows that the local store does, for sets of questions.

Usage: python tests/benchmarks/agreement.py oxigraph|virtuoso SET... [--show]
A set is a folder with a graph beside a test.jsonl. Each is loaded into a store, exported with its
provenance, and loaded by a new server on loopback. Numbers count as the same if their values are.
"""

import json
import sys
import tempfile
from collections import Counter
from pathlib import Path
from statistics import median
from time import perf_counter

sys.path.insert(0, str(Path(__file__).parents[2]))

from question_sets import graph_of

from dialogue import Conversation
from kg import Engine
from kg.remote import Endpoint, EndpointError
from tests import servers


def compare(start, folder, show):
    graph = graph_of(folder)
    lines = (folder / "test.jsonl").read_text("utf-8").splitlines()
    with tempfile.TemporaryDirectory() as scratch, Engine.memory() as local:
        local.load(graph)
        with (export := Path(scratch, "graph.nq")).open("wb") as file:
            local.export(file, provenance=True)
        with start(Path(scratch), export) as url, Endpoint(url) as remote:
            remote.refresh()
            for question in (json.loads(line)["question"] for line in lines):
                (ours, fast), (theirs, slow) = (timed(each, question) for each in (local, remote))
                if isinstance(theirs, EndpointError):
                    outcome = "an error"
                elif servers.rows_of(ours) != servers.rows_of(theirs):
                    outcome = "other rows"
                else:
                    is_same = servers.sources_of(ours) == servers.sources_of(theirs)
                    outcome = "the same rows and sources" if is_same else "the same rows"
                if show and outcome != "the same rows and sources":
                    said = (str(getattr(each, "prose", each))[:400] for each in (ours, theirs))
                    print(f"{outcome}: {question}", *said, sep="\n  ")
                yield outcome, fast, slow


def timed(engine, question):
    start = perf_counter()
    try:
        return Conversation(engine).ask(question), perf_counter() - start
    except EndpointError as error:
        return error, perf_counter() - start


if __name__ == "__main__":
    start, *folders = (each for each in sys.argv[1:] if each != "--show")
    found = [
        each
        for folder in folders
        for each in compare(getattr(servers, start), Path(folder), "--show" in sys.argv)
    ]
    for outcome, count in Counter(outcome for outcome, *_ in found).most_common():
        print(f"{outcome}: {count} of {len(found)} ({count / len(found):.3f})")
    fast, slow = (median(each[n] for each in found) for n in (1, 2))
    print(f"median: {1000 * slow:.0f} ms, {slow / fast:.1f}x the local store's")
