"""The manual's examples run, and it names every command and option."""

import doctest
import re
import shlex
from pathlib import Path

import pytest
import typer

import akh as akh_package
import dialogue
import kg
from akh.chat.commands import COMMANDS as CHAT_COMMANDS
from akh.cli import app
from dialogue.commands import COMMANDS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)
EXAMPLES = [
    example
    for block in re.findall(r"```console\n(.*?)```", MANUAL, re.DOTALL)
    for example in re.split(r"^\$ akh ", block, flags=re.MULTILINE)[1:]
]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.split("\n")[0])
def test_console_examples(akh, tmp_path, example):
    (tmp_path / "data").symlink_to(ROOT / "data")
    command, output = example.split("\n", 1)
    assert akh(*shlex.split(command)).stdout == output


@pytest.mark.parametrize("page", ["python.md", "grounding.md"])
def test_python_examples(monkeypatch, page):
    monkeypatch.chdir(ROOT)
    result = doctest.testfile(str(ROOT / "docs" / page), module_relative=False, encoding="utf-8")
    assert (result.failed, result.attempted > 0) == (0, True)


def test_every_command_and_option_is_in_the_manual():
    names = [f"/{command.name}" for command in (*COMMANDS, *CHAT_COMMANDS)]
    for name, command in typer.main.get_command(app).commands.items():
        assert "Example: akh" in command.help
        names += [f"akh {name}", *(o for p in command.params for o in p.opts if o.startswith("--"))]
    assert [name for name in names if name not in MANUAL] == []


@pytest.mark.parametrize("package", [kg, dialogue, akh_package])
def test_the_export_lists_are_honest(package):
    public = {n for n, v in vars(package).items() if n[0] != "_" and not isinstance(v, type(re))}
    assert public == set(package.__all__)
