"""Real SPARQL servers on loopback, each started on a file that its own loader has read."""

import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

_VIRTUOSO = """\
[Database]
DatabaseFile = graph.db
ErrorLogFile = graph.log
TransactionFile = graph.trx
xa_persistent_file = graph.pxa
[Parameters]
ServerPort = 127.0.0.1:{sql}
DisableUnixSocket = 1
DirsAllowed = ., {folder}
NumberOfBuffers = 20000
[HTTPServer]
ServerPort = 127.0.0.1:{http}
ServerThreads = 4
[SPARQL]
ResultSetMaxRows = 5000
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running(command, url, **options):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, **quiet | options) as process:
        try:
            deadline = time.monotonic() + 90
            while not _answers(url):
                assert process.poll() is None, f"{command[0]} stopped"
                assert time.monotonic() < deadline, f"{command[0]} did not start"
                time.sleep(0.05)
            yield process
        finally:
            process.kill()


def _answers(url):
    with suppress(httpx.TransportError):
        return httpx.get(url, trust_env=False, verify=False)
    return None


@contextmanager
def oxigraph(folder, file=None):
    program, port = Path(sys.executable).with_name("oxigraph"), free_port()
    place = ("--location", folder / f"oxigraph-{port}")
    if file:
        subprocess.run([program, "load", *place, "--file", file], check=True, capture_output=True)
    url = f"http://127.0.0.1:{port}/query"
    with running([program, "serve", *place, "--bind", f"127.0.0.1:{port}"], url):
        yield url


@contextmanager
def virtuoso(folder, file):
    """Needs Debian's virtuoso-opensource-7-bin. A new database has the login dba, dba."""
    sql, http = free_port(), free_port()
    (folder / "virtuoso.ini").write_text(_VIRTUOSO.format(sql=sql, http=http, folder=file.parent))
    url = f"http://127.0.0.1:{http}/sparql"
    with running(["virtuoso-t", "-f", "-c", "virtuoso.ini"], url, cwd=folder):
        load = f"exec=ld_dir('{file.parent}', '{file.name}', 'urn:default'); rdf_loader_run();"
        command = ["isql-vt", f"127.0.0.1:{sql}", "dba", "dba", load]
        subprocess.run(command, check=True, capture_output=True)
        yield url


def rows_of(response):
    """Servers write a number in their own way."""

    def cell(text):
        with suppress(TypeError, ValueError):
            return f"{float(text):.9g}"
        return text

    return response.status, {tuple(map(cell, row)) for row in response.rows}


def sources_of(response):
    return {(said.source, said.hash) for fact in response.triples for said in fact.sources}
