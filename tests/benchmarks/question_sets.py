"""Question sets: each a folder, of any depth, in which a graph stands beside a test.jsonl."""

import os
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from kg import Engine


def named_sets():
    """Those of the command line, else those of $AKH_TEST_DATA/questions (docs/figures.md)."""
    data = os.environ.get("AKH_TEST_DATA")
    public = sorted(Path(data, "questions").glob("*/")) if data else []
    if not (folders := [*map(Path, sys.argv[1:])] or public):
        print("No question sets: name a folder, or set AKH_TEST_DATA.")
        sys.exit()
    return folders


def domains(folder):
    return [each.parent for each in sorted(folder.rglob("test.jsonl"))]


def graph_of(domain):
    return next(each for each in sorted(domain.iterdir()) if each.suffix not in (".jsonl", ".md"))


@contextmanager
def loaded(domain):
    with tempfile.TemporaryDirectory() as scratch, Engine.open(Path(scratch, "a.db")) as engine:
        engine.load(graph_of(domain))
        yield engine
