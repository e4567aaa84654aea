"""Loading and asking at ten million statements, beside a million. It needs 6 GB of disk.

Usage: python tests/benchmarks/growth.py [STATEMENTS]
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

from generated import generate
from measuring import AKH, in_turns, measure, report
from warm import owner

from kg import Engine


def look_up(engine, names, index):
    return bool(owner(engine, names[index]))


def main(statements, folder):
    loads, askers = [], []
    for size in (statements // 10, statements):
        file, store = folder / f"{size}.nt", folder / f"{size}.db"
        names = generate(file, size)
        loads.append(measure(*AKH, "load", file, "--store", store))
        askers.append(partial(look_up, Engine.open(store), names))
    report(f"load {statements:,} statements", loads[1], "a tenth of them", loads[0])
    small, large = in_turns(range(len(names)), *askers)
    print(f"a look-up: {large * 1000:.2f} ms\n  {large / small:.2f}x the time in a tenth of them")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(int(sys.argv[1]) if sys.argv[1:] else 10_000_000, Path(scratch))
