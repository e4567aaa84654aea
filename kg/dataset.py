"""The store behind rdflib's interface."""

from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, cast

from rdflib import BNode, Dataset, Graph, Literal, URIRef
from rdflib.graph import DATASET_DEFAULT_GRAPH_ID
from rdflib.plugins.stores.memory import Memory
from rdflib.store import Store
from rdflib.term import Node

from kg import prov
from kg.errors import InputError
from kg.statements import BlankNodes
from kg.store.snapshot import StoreSnapshot, Wildcards
from kg.store.sources import Origin
from kg.terms import Term, Triple, checked_triple

DEFAULT_SOURCE = "rdflib"  # of what is added to the default graph

Changes = Mapping[Origin, Iterable[Triple]]
_Snapshots = Callable[[], StoreSnapshot]
_Writer = Callable[[Changes, Changes], object]


def open_dataset(snapshot: _Snapshots, change: _Writer) -> Dataset:
    return BatchingDataset(EngineStore(snapshot, change), default_union=True)


def triples_of(graph: Graph, source: str) -> Iterator[Triple]:
    """The triples of all of a graph's contexts."""
    blanks = BlankNodes(source)
    found = graph.quads() if isinstance(graph, Dataset) else graph.triples((None, None, None))
    # Sorted, because rdflib's order changes from run to run, and answers follow the store's.
    for terms in sorted(tuple(map(to_term, statement[:3])) for statement in found):
        yield Triple(*(Term(blanks[term]) if term.is_blank else term for term in terms))


def to_term(node: Node) -> Term:
    if isinstance(node, Literal):
        return Term.literal(str(node), node.datatype and str(node.datatype), node.language)
    if isinstance(node, BNode | URIRef):
        return Term(f"_:{node}") if isinstance(node, BNode) else Term.iri(node)
    raise InputError(f"{node!r} is no RDF term: use URIRef, BNode or Literal")


def to_node(term: Term) -> Node:
    if term.is_literal:
        return Literal(term.value, term.language, term.datatype, normalize=False)
    return BNode(term.value) if term.is_blank else URIRef(term.value)


class BatchingDataset(Dataset):
    """Makes one revision of a whole parse or update, and none of one that fails."""

    def parse(self, *args: Any, **kwargs: Any) -> Any:
        with cast("EngineStore", self.store).batch():
            return super().parse(*args, **kwargs)

    def update(self, *args: Any, **kwargs: Any) -> None:
        with cast("EngineStore", self.store).batch():
            super().update(*args, **kwargs)


class EngineStore(Store):
    """Each write is a revision of its own, unless it is part of a `batch`."""

    context_aware = True
    graph_aware = True

    def __init__(self, snapshot: _Snapshots, change: _Writer) -> None:
        super().__init__()
        self._snapshot = snapshot
        self._change = change
        self._prefixes = Memory()
        # Waiting in a batch: by graph, whether each triple is to hold.
        self._waiting: dict[str, dict[Triple, bool]] = defaultdict(dict)
        self._depth = 0

    @contextmanager
    def batch(self) -> Iterator[None]:
        self._depth += 1
        try:
            yield
            if self._depth == 1 and self._waiting:
                self._flush()
        finally:
            self._depth -= 1
            if not self._depth:
                self._waiting.clear()

    def add(self, triple: Any, context: Graph, quoted: bool = False) -> None:
        self.addN([(*triple, context)])

    def addN(self, quads: Iterable[Any]) -> None:  # noqa: N802
        with self.batch():
            for *nodes, context in quads:
                graph = _writable(context) or Origin(DEFAULT_SOURCE).iri
                self._waiting[graph][checked_triple(Triple(*map(to_term, nodes)))] = True

    def remove(self, triple: Any, context: Graph | None = None) -> None:
        graph = _writable(context)
        with self.batch():
            for found, graphs in list(self._scan(_pattern(triple), graph)):
                for each in [graph] if graph in graphs else graphs:
                    self._waiting[str(each)][found] = False

    def triples(self, triple_pattern: Any, context: Graph | None = None) -> Iterator[Any]:
        for triple, graphs in self._scan(_pattern(triple_pattern), _name(context)):
            yield tuple(map(to_node, triple)), map(self._graph, graphs)

    def __len__(self, context: Graph | None = None) -> int:
        return sum(1 for _ in self._scan((None, None, None), _name(context)))

    def contexts(self, triple: Any = None) -> Generator[Graph, None, None]:
        if triple is None:
            graphs = [*(source.iri for source in self._snapshot().sources()), prov.GRAPH]
        else:
            graphs = [graph for _, each in self._scan(_pattern(triple), None) for graph in each]
        yield from map(self._graph, dict.fromkeys(graphs))

    def add_graph(self, graph: Graph) -> None:
        """A graph exists once it holds a fact, so there is nothing to record."""

    def remove_graph(self, graph: Graph) -> None:
        self.remove((None, None, None), graph)

    def bind(self, prefix: str, namespace: URIRef, override: bool = True) -> None:
        self._prefixes.bind(prefix, namespace, override)

    def prefix(self, namespace: URIRef) -> str | None:
        return self._prefixes.prefix(namespace)

    def namespace(self, prefix: str) -> URIRef | None:
        return self._prefixes.namespace(prefix)

    def namespaces(self) -> Iterator[tuple[str, URIRef]]:
        return self._prefixes.namespaces()

    def _graph(self, name: str) -> Graph:
        return Graph(self, URIRef(name), bind_namespaces="none")

    def _scan(self, pattern: Wildcards, graph: str | None) -> Iterator[tuple[Triple, list[str]]]:
        """The facts that fit, each with its graphs, as they will be once the batch is written."""
        snapshot = self._snapshot()
        if graph == prov.GRAPH:
            yield from ((t, [graph]) for t in prov.describe(snapshot) if _fits(t, pattern))
            return
        waiting: dict[Triple, dict[str, bool]] = defaultdict(dict)
        for name, triples in self._waiting.items():
            for triple, holds in triples.items():
                if graph in (None, name) and _fits(triple, pattern):
                    waiting[triple][name] = holds
        for triple, sources in snapshot.scan(pattern, graph):
            states = {source.iri: True for source in sources} | waiting.pop(triple, {})
            if graphs := [name for name, holds in states.items() if holds]:
                yield triple, graphs
        for triple, states in waiting.items():
            if graphs := [name for name, holds in states.items() if holds]:
                yield triple, graphs

    def _flush(self) -> None:
        names = {state.source.iri: state.source.name for state in self._snapshot().states.values()}
        names.setdefault(Origin(DEFAULT_SOURCE).iri, DEFAULT_SOURCE)
        additions, retractions = {}, {}
        for graph, triples in self._waiting.items():
            origin = Origin(names.get(graph, graph), graph=graph)
            additions[origin] = [triple for triple, holds in triples.items() if holds]
            retractions[origin] = [triple for triple, holds in triples.items() if not holds]
        self._change(additions, retractions)


def _pattern(nodes: Any) -> Wildcards:
    s, p, o = (None if node is None else to_term(node) for node in nodes)
    return s, p, o


def _fits(triple: Triple, pattern: Wildcards) -> bool:
    return all(wanted in (None, term) for term, wanted in zip(triple, pattern, strict=True))


def _name(context: Graph | None) -> str | None:
    """A graph's IRI, or None for the default graph, which is the union."""
    if context is None or isinstance(context, Dataset):
        return None
    if isinstance(context.identifier, BNode):
        return Term.mint("graph", context.identifier).value
    return None if context.identifier == DATASET_DEFAULT_GRAPH_ID else str(context.identifier)


def _writable(context: Graph | None) -> str | None:
    if (name := _name(context)) == prov.GRAPH:
        raise InputError("the provenance graph is a record of what happened, and cannot be edited")
    return name
