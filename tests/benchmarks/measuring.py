"""Loading, verifying and asking at a million statements, beside rdflib and beside a small store.

Usage: python tests/benchmarks/scale.py [STATEMENTS]
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

AKH = [sys.executable, "-m", "akh"]
SYLLABLES = [consonant + vowel for consonant in "bklmnrst" for vowel in "aeio"]
RDF_TYPE = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"
LABEL = "<http://www.w3.org/2000/01/rdf-schema#label>"
INTEGER = "<http://www.w3.org/2001/XMLSchema#integer>"


def generate(path, statements):
    """Things of 20 kinds with eight facts each. All are part of one hub."""
    choose, count = random.Random(1), statements // 8
    with path.open("w") as file:
        for n in range(count):
            name = " ".join("".join(choose.choices(SYLLABLES, k=k)).title() for k in (3, 4))
            facts = {
                RDF_TYPE: f"<urn:kind:Kind{n % 20}>",
                LABEL: f'"{name if n else "Sample Thing"}"',
                "<urn:p:weight>": f'"{choose.randrange(10**6)}"^^{INTEGER}',
                "<urn:p:code>": f'"C-{choose.randrange(10**8)}"',
                "<urn:p:isPartOf>": "<urn:thing:hub>",
            }
            for link in ("dependsOn", "owner", "supplier"):
                facts[f"<urn:p:{link}>"] = f"<urn:thing:e{choose.randrange(count)}>"
            file.writelines(f"<urn:thing:e{n}> {p} {o} .\n" for p, o in facts.items())


def measure(*command, status=0):
    """The seconds and the peak megabytes of a process."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, ended, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(ended) != status:
        sys.exit(f"failed: {command}")
    megabyte = 2**20 if sys.platform == "darwin" else 2**10
    return time.perf_counter() - start, usage.ru_maxrss / megabyte


def compare(*commands, runs=9, status=0):
    """The medians for each command. They take turns, so that noise falls on all alike."""
    rounds = [[measure(*command, status=status) for command in commands] for _ in range(runs)]
    return [
        [*map(statistics.median, zip(*each, strict=True))] for each in zip(*rounds, strict=True)
    ]


def report(work, ours, other, theirs):
    times, memory = (a / b for a, b in zip(ours, theirs, strict=True))
    print(f"{work}: {ours[0]:.2f} s, {ours[1]:.0f} MB")
    print(f"  {times:.2f}x the time and {memory:.2f}x the memory of {other}")


def main(statements):
    with tempfile.TemporaryDirectory() as folder:
        big, small = Path(folder, "big.nt"), Path(folder, "small.nt")
        generate(big, statements)
        generate(small, 1_000)
        measure(*AKH, "load", small, "--store", f"{small}.db")
        parse = measure(sys.executable, "-c", f"import rdflib; rdflib.Graph().parse({str(big)!r})")
        load = measure(*AKH, "load", big, "--store", f"{big}.db")
        report(f"load {statements:,} statements", load, "rdflib's parse", parse)
        verify = measure(*AKH, "audit", "verify", "--store", f"{big}.db")
        report("verify them", verify, "loading them", load)
        for question in ("the owner of Sample Thing", "describe Sampel Thing", "describe hub"):
            asks = compare(*([*AKH, "ask", question, "--store", f"{p}.db"] for p in (big, small)))
            report(f"ask {question}", asks[0], "the same on 1,000 statements", asks[1])


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
