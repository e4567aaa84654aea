"""Loading and asking at a million statements, beside rdflib and Oxigraph.

Usage: python tests/benchmarks/scale.py [STATEMENTS]
"""

import gc
import resource
import sys
import tempfile
import time
from pathlib import Path

import pyoxigraph
import rdflib
from generated import LABEL, generate, misspelt
from measuring import AKH, MEGABYTE, compare, in_turns, measure, report
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

from akh.chat.completion import ChatCompleter
from dialogue import Conversation
from kg import Engine

BULK_LOAD = "import pyoxigraph, sys; pyoxigraph.Store(sys.argv[2]).bulk_load(path=sys.argv[1])"
LOOK_UP = f'SELECT ?name {{{{ ?s {LABEL} "{{}}"; <urn:p:owner> ?o. ?o {LABEL} ?name }}}}'
BUDGET = 0.1  # seconds


def owner(engine, name):
    response = Conversation(engine).ask(f"Who is the owner of {name}?")
    return response.triples[0].sources[0].place and response.rows[0][0]


def cold(store, names):
    baseline = [sys.executable, "-c", "import rdflib"]
    questions = [f"Who is the owner of {names[0]}?", f"describe {misspelt(names[0])}"]
    questions += ["describe hub", f"the weight of the owner of the supplier of {names[0]}"]
    asks = ([*AKH, "ask", question, "--store", store] for question in questions)
    theirs, *ours = compare(baseline, *asks, runs=15)
    for question, each in zip(questions, ours, strict=True):
        report(f"cold: {question}", each, "import rdflib", theirs)
    batch = store.with_name("questions.txt")
    lines = [f"describe {each}" for name in names for each in (name, misspelt(name))]
    batch.write_text("\n".join([*questions, *lines]))
    _, megabytes = measure(*AKH, "ask", "--batch", batch, "--store", store)
    print(f"answering {len(lines) + len(questions)} questions: {megabytes:.0f} MB")


def warm(engine, graph, oxigraph, names):
    ours, *theirs = in_turns(
        names,
        lambda name: owner(engine, name),
        lambda name: str(next(iter(graph.query(LOOK_UP.format(name)))).name),
        lambda name: next(oxigraph.query(LOOK_UP.format(name)))["name"].value,
    )
    print(f"warm: a look-up in English, with its citations: {ours * 1000:.2f} ms")
    for peer, seconds in zip(("rdflib", "Oxigraph"), theirs, strict=True):
        print(f"  {ours / seconds:.2f}x the time of {peer}'s SPARQL ({seconds * 1000:.2f} ms)")
    completer = ChatCompleter(Conversation(engine))
    for work, function in {
        "a misspelt name": lambda name: owner(engine, misspelt(name)),
        "describing the hub": lambda name: Conversation(engine).ask("describe hub").fact_count,
        "the same, in the chat": lambda name: (
            Conversation(engine, limit=1).ask("describe hub").rows
        ),
        "completion": lambda name: [
            *completer.get_completions(Document(f"who is the owner of {name[:4]}"), CompleteEvent())
        ],
    }.items():
        [seconds] = in_turns(names[:30], function)
        print(f"warm: {work}: {seconds * 1000:.1f} ms, {seconds / BUDGET:.2f}x its budget")


def main(statements, folder):
    file, store, other = (folder / name for name in ("graph.nt", "graph.db", "oxigraph"))
    names = generate(file, statements)
    bulk = measure(sys.executable, "-c", BULK_LOAD, file, other)
    load = measure(*AKH, "load", file, "--store", store)
    report(f"load {statements:,} statements", load, "Oxigraph's bulk load", bulk)
    report("verify them", measure(*AKH, "audit", "verify", "--store", store), "loading them", load)
    cold(store, names)
    # Last, since a child's peak memory counts what its parent held.
    start = time.perf_counter()
    graph = rdflib.Graph().parse(file)
    seconds, usage = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF)
    report("the load", load, "rdflib's parse", (seconds, usage.ru_maxrss / MEGABYTE))
    gc.freeze()
    with Engine.open(store) as engine:
        warm(engine, graph, pyoxigraph.Store.read_only(str(other)), names)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000, Path(scratch))
