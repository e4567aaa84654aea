"""Kills, crowds, full disks and missing permissions. tests/faults.py has the longer runs."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from kg import Engine
from tests import faults

AKH = [sys.executable, "-m", "akh"]
LOAD, ASK = ["load", "large.nt"], ["ask", "the step of 7"]


@pytest.fixture
def store(write, monkeypatch):
    """One revision, in a folder of its own, with a large file to load into it."""
    path = Path("disk/graph.db").resolve()
    monkeypatch.setenv("AKH_STORE", str(path))
    write("large.nt", faults.statements("large", 20_000))
    with Engine.open(path) as engine:
        engine.load(write("small.nt", faults.statements("small", 10)))
    return path


def run(*command, **settings):
    return subprocess.run(command, capture_output=True, text=True, **settings)


def unprivileged(*command):
    """Permissions do not bind root, unless it gives that up."""
    if os.geteuid() == 0 and not shutil.which("setpriv"):
        pytest.skip("as root, this needs setpriv")
    return run(*["setpriv", "--bounding-set=-dac_override"] * (os.geteuid() == 0), *command)


def assert_as_before_and_writable(store):
    with Engine.open(store) as engine:
        assert (len(engine), engine.snapshot().revision) == (10, 1)
        faults.check_intact(engine)
        assert engine.load("large.nt").added == 20_000
        faults.check_intact(engine)


def test_killed_writers_lose_nothing(tmp_path):
    acknowledged, _ = faults.kill_writers(tmp_path, 10, seed=1, kills_a_store=5)
    assert acknowledged or pytest.skip("the machine is too slow for a step to end before a kill")


def test_a_first_load_that_is_killed_leaves_a_store_that_verifies(write):
    die = "lambda activity, *_: activity.startswith('sealing') and os._exit(9)"
    script = f"import kg, os; kg.Engine.open('graph.db').load('a.ttl', progress={die})"
    write("a.ttl", ":a :b :c .")
    assert run(sys.executable, "-c", script).returncode == 9
    with Engine.open("graph.db") as engine:
        assert len(engine) == 0
        faults.check_intact(engine)


def test_eight_writers_and_a_reader_beside_a_long_load(tmp_path):
    assert faults.crowd(tmp_path, 90_000, steps=2)


@pytest.mark.parametrize("filling", ["", "cat /dev/zero > disk/filler 2> /dev/null;"])
def test_a_full_disk_is_named_and_the_store_still_answers(store, filling):
    private = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    mount = "mount -t tmpfs -o size=1m none disk"
    if not shutil.which("unshare") or run(*private, mount).returncode:
        pytest.skip("needs a private mount, for a small disk")
    shutil.move(store, "before.db")
    script = f"""{mount}; cp before.db disk/graph.db; {filling}
        "$@" load large.nt; "$@" ask the step of 7 --detail concise
        mkdir after; cp disk/graph.db* after"""
    done = run(*private, script, "sh", *AKH)
    assert f"error: cannot use the store {store}: the disk is full" in done.stderr
    assert "small 0" in done.stdout
    assert_as_before_and_writable("after/graph.db")


def test_a_limit_on_the_size_of_files_is_named(store):
    done = run("sh", "-c", 'ulimit -f 600; exec "$@"', "sh", *AKH, *LOAD)
    assert (done.returncode, done.stderr.endswith(": file too large\n")) == (2, True)
    assert_as_before_and_writable(store)


@pytest.mark.parametrize("part", ["it", "its folder"])
def test_a_read_only_store_answers_and_verifies_and_is_left_as_it_was(store, part):
    locked = store if part == "it" else store.parent
    locked.chmod(0o555)
    assert "small 0" in unprivileged(*AKH, *ASK).stdout
    assert unprivileged(*AKH, "audit", "verify").returncode == 0
    refused = unprivileged(*AKH, *LOAD)
    assert refused.stderr.endswith(f"cannot use the store {store}: {part} is read-only\n")
    assert list(store.parent.iterdir()) == [store]  # a reader's side files would bar the owner
    locked.chmod(0o755)
    assert_as_before_and_writable(store)


def test_an_open_store_can_be_written_once_it_is_allowed(store, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("os.access", lambda *arguments: False)
        engine = Engine.open(store)
    with engine:
        assert engine.remember("a", "b", "c").assertions[0].revision == 2
