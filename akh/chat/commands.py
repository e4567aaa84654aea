"""The slash commands that need a file system or a process, which `dialogue` does not know."""

import os
import shlex
from pathlib import Path

from akh.loads import load_files
from dialogue import Command, Conversation
from kg import InputError


class Quit(Exception):  # noqa: N818 - no error
    """The operator is done."""


def _load(conversation: Conversation, argument: str) -> str:
    try:
        is_one = os.path.isfile(argument)  # noqa: PTH113 - unlike Path's, it never raises
        names = [argument] if is_one else shlex.split(argument, posix=os.name == "posix")
    except ValueError as error:
        raise InputError(f"the file names cannot be read: {error}") from error
    if not names:
        raise InputError("name a file, as in /load services.csv")
    if option := next((name for name in names if name.startswith("--")), None):
        raise InputError(f"/load takes no options; for {option}, run akh load beside this chat")
    return load_files(conversation.engine, [Path(name) for name in names])


def _quit(conversation: Conversation, argument: str) -> str:
    raise Quit


COMMANDS = (
    Command("load", "FILE...", "read files into the graph", _load),
    Command("quit", "", "leave (Ctrl-D does too)", _quit),
)
