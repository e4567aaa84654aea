"""The Dataset itself, where it must differ from rdflib's own."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self, cast

import pyoxigraph
from rdflib import Dataset, Graph

from kg.rdflib_face.store import EngineStore

# rdflib's writers for these change literals (0.123456789012 loses digits, "007" its zeros).
_WRITTEN_BY_OXIGRAPH = {
    **dict.fromkeys(("turtle", "ttl"), pyoxigraph.RdfFormat.TURTLE),
    **dict.fromkeys(("nt", "ntriples"), pyoxigraph.RdfFormat.N_TRIPLES),
    "trig": pyoxigraph.RdfFormat.TRIG,
    "nquads": pyoxigraph.RdfFormat.N_QUADS,
    "json-ld": pyoxigraph.RdfFormat.JSON_LD,
}


class BatchingGraph(Graph):
    """Makes one revision of a whole parse or update, and none of one that fails."""

    def parse(self, *args: Any, **kwargs: Any) -> Any:
        with cast("EngineStore", self.store).batch():
            return super().parse(*args, **kwargs)

    def update(self, *args: Any, **kwargs: Any) -> None:
        with cast("EngineStore", self.store).batch():
            super().update(*args, **kwargs)


class EngineDataset(BatchingGraph, Dataset):
    def graph(self, identifier: Any = None, base: str | None = None) -> Graph:
        name = super().graph(identifier, base).identifier
        return BatchingGraph(self.store, name, self.namespace_manager, base)

    def __iadd__(self, other: Iterable[Any]) -> Self:  # type: ignore[misc]
        # rdflib's INSERT DATA adds triples here, where Dataset takes only quads.
        self.addN((s, p, o, graph[0] if graph else self) for s, p, o, *graph in other)
        return self

    def serialize(
        self, destination: Any = None, format: str = "trig", *args: Any, **kw: Any
    ) -> Any:
        syntax = _WRITTEN_BY_OXIGRAPH.get(format)
        if syntax is None or args or set(kw) - {"encoding"}:
            return super().serialize(destination, format, *args, **kw)
        lines = cast("EngineStore", self.store).lines(with_graphs=syntax.supports_datasets)
        quads = pyoxigraph.parse("".join(lines), pyoxigraph.RdfFormat.N_QUADS, lenient=True)
        data = pyoxigraph.serialize(quads, format=syntax) or b""
        if destination is None:
            return data if kw.get("encoding") else data.decode()
        (destination.write if hasattr(destination, "write") else Path(destination).write_bytes)(
            data
        )
        return self
