"""The commands that load a graph and ask it questions."""

import io
import os
import sys
from collections.abc import Iterable
from json import dumps
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from akh.answers import Batch, Script
from akh.cli.choosing import Demo, Graphs, Url, open_graph
from akh.cli.common import AsOf, Json, Store, at, group, open_store
from akh.demo import QUESTIONS
from akh.loads import load_files
from akh.terminal import show, warn
from akh.upkeep import refresh
from dialogue import Conversation, ConversationState, Grammar, OperatorChannel, ResponseDetail
from dialogue.telling.pages import MOST_ROWS
from kg import Engine, InputError
from kg.readers.options import DateOrder, DecimalMark, Format, LoadOptions, Shape
from kg.words import counted

app = group()

Detail = Annotated[ResponseDetail | None, Option(case_sensitive=False, help="Default: normal.")]
Wording = Annotated[Grammar, Option(case_sensitive=False, help="How answers are worded.")]


@app.command()
def load(
    context: typer.Context,
    files: Annotated[list[Path], Argument(metavar="FILE...", help="RDF, triple lists or tables.")],
    confidence: Annotated[
        float, Option(metavar="C", help="From 0 to 1, for facts that give none of their own.")
    ] = 1.0,
    dry_run: Annotated[bool, Option("--dry-run", help="Say what would change.")] = False,
    format: Annotated[
        Format | None, Option(case_sensitive=False, help="Default: by the file's name.")
    ] = None,
    base: Annotated[str | None, Option(metavar="IRI", help="For relative IRIs in RDF.")] = None,
    contexts: Annotated[
        list[str] | None,
        Option("--context", metavar="URL=FILE", help="A local copy of a JSON-LD context."),
    ] = None,
    encoding: Annotated[str | None, Option(metavar="NAME", help="Such as shift_jis.")] = None,
    delimiter: Annotated[str | None, Option(metavar="CHAR", help="A character, or tab.")] = None,
    sheet: Annotated[str | None, Option(metavar="NAME", help="Read only this sheet.")] = None,
    shape: Annotated[Shape | None, Option("--as", help="What the rows are.")] = None,
    header_row: Annotated[int | None, Option(metavar="N", help="0 for no header.")] = None,
    kind: Annotated[str | None, Option(metavar="NOUN", help="What one row is.")] = None,
    name_column: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="Names each row. Repeat to join several.")
    ] = None,
    key_column: Annotated[str | None, Option(metavar="COLUMN", help="Identifies each row.")] = None,
    text_column: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="Keep as text: no numbers, dates or links.")
    ] = None,
    link: Annotated[
        list[str] | None, Option(metavar="COLUMN=KIND", help="The column points at such things.")
    ] = None,
    no_link: Annotated[
        bool, Option("--no-link", help="Take no name to mean something already known.")
    ] = False,
    decimal: Annotated[DecimalMark | None, Option(help="The decimal mark.")] = None,
    dates: Annotated[DateOrder | None, Option(help="How to read 03/04/2026.")] = None,
    store: Store = None,
) -> None:
    """Read files into the graph, all or none. A file replaces what it said before.

    Example: akh load teams.ttl services.csv --confidence 0.9
    """
    with open_store(context, store) as engine:
        report = load_files(
            engine,
            files,
            dry_run,
            confidence=confidence,
            format=format,
            base=base,
            contexts=_pairs("--context", "URL=FILE", contexts),
            encoding=encoding,
            delimiter="\t" if delimiter in ("tab", "\\t") else delimiter,
            sheet=sheet,
            shape=shape,
            header_row=header_row,
            kind=kind,
            name_columns=name_column or (),
            key_column=key_column,
            text_columns=text_column or (),
            links=_pairs("--link", "COLUMN=KIND", link),
            link=not no_link,
            decimal=decimal,
            dates=dates,
        )
        show(report)


@app.command()
def ask(
    context: typer.Context,
    words: Annotated[list[str] | None, Argument(metavar="QUESTION", help="In English.")] = None,
    detail: Detail = None,
    grammar: Wording = Grammar.NARRATIVE,
    json: Json = False,
    batch: Annotated[
        str | None, Option(metavar="FILE|-", help="Answer each line with a line of JSON.")
    ] = None,
    limit: Annotated[int, Option(min=1, metavar="N", help="The most rows in JSON.")] = MOST_ROWS,
    as_of: AsOf = None,
    record: Annotated[bool, Option("--record", help="Keep the answer in the store.")] = False,
    demo: Demo = False,
    endpoint: Url = None,
    graph: Graphs = None,
    store: Store = None,
) -> None:
    """Answer a question. Exits with 1 if it cannot.

    Example: akh ask --demo "who owns Checkout?"
    """
    question = " ".join(words or ())
    if bool(question.strip()) == (batch is not None):
        raise InputError('give a question, as in akh ask "what is X?", or else --batch FILE')
    if record and (demo or endpoint):
        raise InputError("--record needs a store, and not --demo or --endpoint")
    with open_graph(context, store, demo, endpoint, graph) as present:
        engine = at(present, as_of, aside=json or batch is not None)
        refresh(engine)
        script = Script.of(engine, detail is not None, present if record else None)

        def conversation() -> Conversation:
            state = ConversationState(grammar, detail or ResponseDetail.NORMAL)
            return Conversation(engine, state, limit=limit if json or batch or record else 1)

        if batch is not None:
            answerer = Batch(conversation, script, lambda e: warn(f"warning: {e}"))
            for line in answerer.answers(_lines(batch), batch):
                print(line, flush=True)
            return
        message = conversation().say(question)
        answer = script.answer(question, message) if json or record else {}
        if json:
            print(dumps(answer))
        else:
            show(message.text)
            if name := answer.get("recorded"):
                show(f"Recorded as {name}.")
        raise typer.Exit(0 if message.response.status.succeeded else 1)


@app.command()
def chat(
    context: typer.Context,
    demo: Demo = False,
    detail: Detail = None,
    grammar: Wording = Grammar.NARRATIVE,
    as_of: AsOf = None,
    endpoint: Url = None,
    graph: Graphs = None,
    store: Store = None,
) -> None:
    """Talk with the graph. When piped, it answers line by line in plain text.

    Example: akh chat --demo
    """
    from akh.chat.commands import COMMANDS
    from akh.chat.designs import Desk
    from akh.chat.turns import run_piped

    state = ConversationState(grammar, detail or ResponseDetail.NORMAL)
    with open_graph(context, store, demo, endpoint, graph) as present:
        engine, desk = at(present, as_of, aside=False), Desk()
        commands = (*(() if engine.is_past or engine.url else desk.commands), *COMMANDS)
        conversation = Conversation(engine, state, commands=commands, limit=1)
        if sys.stdin.isatty() and sys.stdout.isatty():
            from akh.chat.screen import Screen, run_in_terminal

            conversation.channel = Screen()
            run_in_terminal(conversation, desk, _welcome(engine, demo), QUESTIONS if demo else ())
        else:
            conversation.channel = OperatorChannel(lambda message: show(message.text))
            run_piped(conversation, _lines("-"))


def _welcome(engine: Engine, demo: bool) -> str:
    if engine.url:
        engine.check()
        return f"Asking {engine.url}."
    if not (sources := engine.snapshot().sources()):
        return (
            "The graph is empty. /load FILE reads a file into it; akh chat --demo has an example."
        )
    size = f"{counted(len(engine), 'fact')} from {counted(len(sources), 'source')}"
    if demo:
        return f"The services of an invented online shop: {size}. Nothing here is saved."
    return f"{size[0].upper()}{size[1:]} in {os.path.relpath(engine.path or '.')}."


def _pairs(option: str, shape: str, given: list[str] | None) -> dict[str, str]:
    pairs = [pair.rpartition("=") for pair in given or ()]
    if not all(left and right for left, _, right in pairs):
        raise InputError(f"{option} takes {shape}")
    return {left: right for left, _, right in pairs}


def _lines(name: str) -> Iterable[str]:
    """A file's lines; or standard input's, each as it arrives."""
    if name == "-":
        return io.TextIOWrapper(sys.stdin.buffer, "utf-8-sig", errors="replace")
    from kg.readers.files import InputFile

    return InputFile(name, LoadOptions()).text()
