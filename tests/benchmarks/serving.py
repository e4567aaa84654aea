"""A load test of `akh serve` on loopback, beside a process that keeps loading files.

Usage: python tests/benchmarks/serving.py [SECONDS]
Each client holds a conversation about its own things, and checks every answer.
"""

import http.client
import json
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from statistics import median, quantiles

sys.path.insert(0, str(Path(__file__).parents[2]))

from tests import servers

AKH = [sys.executable, "-m", "akh"]
BOATS = 5_000


@dataclass
class Result:
    waits: list = field(default_factory=list)
    faults: list = field(default_factory=list)
    loads: int = 0


def talk(port, client, clients, until, result):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    for n in range(client, BOATS, clients):
        harbour = f"Port {n % 500}"
        for question, expected in (
            (f"the length of Boat {n}", {str(n)}),
            ("and its harbour?", {harbour}),
            (
                f"boats whose harbour is {harbour}",
                {f"Boat {m}" for m in range(n % 500, BOATS, 500)},
            ),
            ("which of those has the greatest length?", {f"Boat {BOATS - 500 + n % 500}"}),
        ):
            start, body = (
                time.perf_counter(),
                json.dumps({"question": question, "dialogue": client}),
            )
            connection.request("POST", "/ask", body, {"Content-Type": "application/json"})
            answer = json.load(connection.getresponse())
            result.waits.append(time.perf_counter() - start)
            if {row[0] for row in answer.get("rows", ())} != expected:
                result.faults.append((question, answer.get("text", answer)))
        if time.monotonic() > until:
            return


def load(folder, name, text):
    (folder / name).write_text(text)
    command = [*AKH, "load", name, "--store", "graph.db"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)


def keep_loading(folder, until, result):
    """Each file brings a new kind of thing, and so a new schema."""
    for n in count():
        rows = (f"<a:t{n}x{m}> a <a:Added{n}> ; <a:size> {m} ." for m in range(500))
        load(folder, f"more{n}.ttl", "\n".join(rows))
        result.loads += 1
        if time.monotonic() > until:
            return


def load_test(folder, clients, seconds, *, loading=True):
    rows = (f"Boat {n},{n},Port {n % 500}\n" for n in range(BOATS))
    load(folder, "boats.csv", "name,length,harbour\n" + "".join(rows))
    port, result = servers.free_port(), Result()
    command = [*AKH, "serve", "--port", str(port), "--store", "graph.db"]
    with (
        servers.running(command, f"http://127.0.0.1:{port}/health", cwd=folder),
        ThreadPoolExecutor(clients + 1) as pool,
    ):
        until = time.monotonic() + seconds
        jobs = [pool.submit(talk, port, n, clients, until, result) for n in range(clients)]
        jobs += [pool.submit(keep_loading, folder, until, result)] if loading else []
        for job in jobs:
            job.result()
    return result


if __name__ == "__main__":
    first = None
    for clients, loading in ((1, False), (32, False), (32, True)):
        with tempfile.TemporaryDirectory() as scratch:
            found = load_test(Path(scratch), clients, float([*sys.argv, 15][1]), loading=loading)
        rate = len(found.waits) * clients / sum(found.waits)
        first = first or rate
        print(f"{clients} clients, {found.loads} loads: {rate:.0f} answers a second")
        print(f"  {rate / first:.2f}x one client's; {len(found.faults)} faults", *found.faults[:3])
        middle, slow = median(found.waits), quantiles(found.waits, n=100)[-1]
        print(f"  median {1000 * middle:.0f} ms, 99th percentile {1000 * slow:.0f} ms")
