"""Python's direct imports as akh resolves them, against grimp's.

Usage: python tests/benchmarks/importers.py [PACKAGE...]
Each installed package is copied into a src layout, and read as a repository.
"""

import importlib.util
import shutil
import sys
import tempfile
from pathlib import Path

import grimp

from akh import Project
from kg import Engine

PACKAGES = ("rdflib", "networkx", "prompt_toolkit", "pydantic")


def module_of(path):
    return path.removeprefix("src/").removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def agreement(package, folder):
    """Precision, recall, and how many imports grimp finds."""
    source = Path(importlib.util.find_spec(package).origin).parent
    shutil.copytree(source, Path(folder, "src", package), ignore=shutil.ignore_patterns("*.pyc"))
    graph = grimp.build_graph(package, cache_dir=None)
    theirs = {(a, b) for a in graph.modules for b in graph.find_modules_directly_imported_by(a)}
    theirs = {(a, b) for a, b in theirs if a != b}
    with Engine.memory() as engine:
        repo = Project(folder, engine).repository()
        ours = {
            (module_of(path), module_of(link.target))
            for path in repo.tree.entries
            if path.endswith(".py")
            for link in repo.imports.of(path)
            if link.target
        }
    return len(ours & theirs) / len(ours), len(ours & theirs) / len(theirs), len(theirs)


if __name__ == "__main__":
    for package in sys.argv[1:] or PACKAGES:
        with tempfile.TemporaryDirectory() as folder:
            precision, recall, count = agreement(package, folder)
        print(f"{package}: precision {precision:.3f}, recall {recall:.3f}, of {count:,} imports")
