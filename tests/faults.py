"""Faults for a store to survive. The tests run a few of each; `make faults` runs them in full.

A writer takes numbered steps, and prints each number once the step is acknowledged. What a step
writes tells its number, so any store can be checked against what was printed.
"""

import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from itertools import count
from pathlib import Path

from dialogue import Conversation
from kg import Engine, Term, Triple

ROWS = 300  # in each version of a file
STEP = Term.iri("urn:p:step")


def statements(tag, rows, step=0):
    return "".join(f'<urn:{tag}:{n}> {STEP} "{tag} {step}" .\n' for n in range(rows))


def take_step(engine, name, step):
    """Replaces two files in one revision, and adds a note. Now and then, purges a secret."""
    files = [engine.path.with_name(f"{name}-{side}.nt") for side in ("left", "right")]
    for file in files:
        file.write_text(statements(file.stem, ROWS, step))
    engine.load(*files)
    note = Triple(Term.iri(f"urn:note:{name}"), STEP, Term.literal(f"{name}-note {step}"))
    engine.add([note], "notes")
    if step % 4 == 3:
        engine.add([note._replace(object=Term.literal(f"{name}-secret {step}"))], f"{name}-secret")
        engine.purge(f"{name}-secret", reason="it is secret")


def write(store, name, first, last=None):
    from kg.store import writer

    writer._SIZES, writer._FEW = (ROWS // 3,), ROWS  # many transactions, as in a large load
    print("ready", flush=True)
    with Engine.open(store) as engine:
        for step in range(int(first), int(last)) if last else count(int(first)):
            take_step(engine, name, step)
            print(step, flush=True)


def start(store, name, *steps):
    command = [sys.executable, __file__, "write", store, name, *map(str, steps)]
    writer = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    assert writer.stdout.readline() == "ready\n"
    return writer


def check_whole(snapshot, name, acknowledged=()):
    """Nothing half-written shows, and nothing acknowledged is lost."""
    held = Counter()
    for triple, _ in snapshot.scan((None, STEP, None)):
        writer, _, rest = triple.object.value.partition("-")
        if writer == name:
            part, step = rest.split()
            held[part, int(step)] += 1
    version = max((step for part, step in held if part == "left"), default=None)
    files = {key: rows for key, rows in held.items() if key[0] in ("left", "right")}
    whole = {} if version is None else {("left", version): ROWS, ("right", version): ROWS}
    assert files == whole, files
    for step in acknowledged:
        assert version >= step and held["note", step] == 1, step
        assert not held["secret", step], step


def check_intact(engine):
    assert engine.verify().fault is None, engine.verify()
    assert len(engine) == sum(1 for _ in engine.snapshot().scan((None, None, None)))


def kill_writers(folder, kills, seed, kills_a_store=10):
    """Gives how many steps were acknowledged, and how many kills left a write unfinished."""
    choose, steps, unfinished = random.Random(seed), 0, 0
    for number in range(kills):
        if number % kills_a_store == 0:
            store, acknowledged = Path(folder, f"{number}", "graph.db"), []
            store.parent.mkdir()
        writer = start(store, "one", 101 * number)
        # The first may be killed while it makes the store; the others while they sweep it.
        time.sleep(choose.uniform(0, 0.7 if number % kills_a_store else 0.15))
        assert writer.poll() is None
        writer.kill()
        done = [int(line) for line in writer.communicate()[0].split()]
        acknowledged += done
        steps += len(done)
        with Engine.open(store) as engine:
            check_whole(engine.snapshot(), "one", acknowledged)
            check_intact(engine)
            unfinished += bool(engine._db.run("SELECT 1 FROM change WHERE revision IS NULL"))
    with Engine.open(store) as engine:
        take_step(engine, "one", 101 * kills)
        check_whole(engine.snapshot(), "one", [*acknowledged, 101 * kills])
        check_intact(engine)
    return steps, unfinished


def crowd(folder, rows, steps=3):
    """Eight writers and a reader, beside one long load. Gives how many times the reader looked."""
    store, file = Path(folder, "graph.db"), Path(folder, "long.nt")
    file.write_text("".join(f"<urn:x:n{n}> <urn:p:part> <urn:x:Whole> .\n" for n in range(rows)))
    command = [sys.executable, "-m", "akh", "load", file, "--store", store]
    load = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while not store.exists() and load.poll() is None:  # until it has read the file
        time.sleep(0.01)
    writers, looks = {f"w{n}": start(store, f"w{n}", 0, steps) for n in range(8)}, 0
    with Engine.open(store) as engine:
        while not looks or any(each.poll() is None for each in (load, *writers.values())):
            check_whole(engine.snapshot(), f"w{looks % 8}")
            assert Conversation(engine, limit=1).ask("describe Whole").fact_count in (0, rows)
            looks += 1
        assert load.returncode == 0
        for name, writer in writers.items():
            assert writer.communicate()[0].split() == [str(step) for step in range(steps)]
            check_whole(engine.snapshot(), name, range(steps))
        assert Conversation(engine).ask("describe Whole").fact_count == rows
        check_intact(engine)
    return looks


def main(seed=1):
    with tempfile.TemporaryDirectory() as folder:
        steps, unfinished = kill_writers(folder, 200, int(seed))
        print(
            f"200 kills, {unfinished} of them inside a write: all {steps} acknowledged steps stand"
        )
        looks = crowd(folder, 1_000_000)
        print(f"8 writers beside a load of 1,000,000 statements: all stand; {looks} whole readings")


if __name__ == "__main__":
    write(*sys.argv[2:]) if sys.argv[1:2] == ["write"] else main(*sys.argv[1:])
