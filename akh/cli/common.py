"""What several commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from akh.stores import hide_from_git, store_path
from kg import Engine

Store = Annotated[
    Path | None, Option(metavar="PATH", help="The store. Default: $AKH_STORE, else .akh/graph.db.")
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]


def group(help: str | None = None, **settings: Any) -> typer.Typer:
    return typer.Typer(help=help, no_args_is_help=True, rich_markup_mode=None, **settings)


@contextmanager
def open_store(context: typer.Context, store: Path | None) -> Iterator[Engine]:
    with Engine.open(store_path(store or context.obj)) as engine:
        try:
            yield engine
        finally:
            hide_from_git(engine.path)
