from concurrent.futures import ThreadPoolExecutor

import pytest
from rdflib import PROV, RDFS, BNode, Dataset, Graph, Literal, Namespace, URIRef
from rdflib.compare import isomorphic

from kg import Engine, InputError

EX = Namespace("http://example.org/")
TEXT = ':Mars :moon :Phobos, [ :size 6 ] ; rdfs:label "Mars"@en, "a\\n\\"b\\"" .'


def test_it_is_a_dataset_with_one_graph_for_each_source(engine, load, tmp_path):
    load("a.ttl", TEXT)
    load("b.trig", ":g { :Mars :moon :Phobos, :Deimos }")
    graph = engine.graph
    assert isinstance(graph, Dataset)
    assert len(graph) == 6
    assert isomorphic(
        graph.graph(URIRef("urn:akh:source:a.ttl")), Graph().parse(tmp_path / "a.ttl")
    )
    assert len(graph.graph(EX.g)) == 2
    holders = {str(name) for *_, name in graph.quads((EX.Mars, EX.moon, EX.Phobos, None))}
    assert holders == {"urn:akh:source:a.ttl", "urn:akh:source:b.trig"}


def test_sparql_reaches_facts_and_their_provenance(engine, load):
    load("a.ttl", TEXT)
    [row] = engine.graph.query(
        """SELECT ?name ?who WHERE {
             GRAPH ?g { ex:Mars ex:moon ex:Phobos }
             GRAPH <urn:akh:provenance> { ?g rdfs:label ?name ;
               prov:wasAttributedTo/rdfs:label ?who }
           }""",
        initNs={"ex": EX, "prov": PROV, "rdfs": RDFS},
    )
    assert row == (Literal("a.ttl"), Literal("tester"))


def test_a_scan_longer_than_a_page(engine, load):
    load("a.nt", "".join(f"<urn:s:{n % 7}> <urn:p> <urn:o:{n}> .\n" for n in range(11_000)))
    assert len(set(engine.graph.triples((None, URIRef("urn:p"), None)))) == 11_000


def test_writes_are_recorded_and_seen_by_others():
    with Engine.open("graph.db") as engine, Engine.open("graph.db") as other:
        engine.graph.add((EX.Mars, EX.moon, BNode("x")))
        engine.graph.graph(EX.notes).add((EX.Mars, EX.colour, Literal("red")))
        assert [s.name for s in other.snapshot().sources()] == [EX.notes.n3(), "rdflib"]
        engine.graph.set((EX.Mars, EX.colour, Literal("rust")))
        assert list(other.graph.objects(EX.Mars, EX.colour)) == [Literal("rust")]
        assert (EX.Mars, EX.moon, BNode("x")) in other.graph
        assert other.snapshot(2).size == 2


def test_an_update_or_a_parse_is_one_revision(engine, load):
    load("a.ttl", ":a :old 1, 2 .")
    engine.graph.update(
        "DELETE { ?s ex:old ?o } INSERT { ?s ex:new ?o } WHERE { ?s ex:old ?o }", initNs={"ex": EX}
    )
    assert set(engine.graph.predicates()) == {EX.new}
    engine.graph.parse(data="<urn:a> <urn:b> 1, 2, 3 .", format="turtle")
    assert (engine.snapshot().revision, len(engine)) == (3, 5)


@pytest.mark.parametrize("name", [None, EX.notes])
def test_a_parse_that_fails_stores_nothing(engine, name):
    graph = engine.graph.graph(name) if name else engine.graph
    with pytest.raises(SyntaxError):
        graph.parse(data="<urn:a> <urn:b> 1 . oops", format="turtle")
    assert len(engine.graph) == 0


@pytest.mark.parametrize("format", ["nquads", "trig", "json-ld", "turtle", "nt"])
def test_writing_keeps_literals_and_parsing_keeps_what_is_there(engine, load, format):
    load("a.ttl", ':a :b "0.123456789012"^^xsd:double, "007"^^xsd:integer .')
    text = engine.graph.serialize(format=format)
    assert (text.count("0.123456789012"), text.count("007")) == (1, 1)
    other = Engine.memory()
    other.remember("Mars", "moon", "Phobos")
    other.graph.parse(data=text, format=format)
    assert len(other) == 3


def test_sparql_updates(engine, load):
    load("a.trig", ":g { :a :b :c }")
    engine.graph.update("INSERT DATA { <urn:a> <urn:b> 1 . GRAPH <urn:g> { <urn:a> <urn:b> 2 } }")
    assert (len(engine), engine.snapshot().revision) == (3, 2)
    with pytest.raises(InputError, match=r"part of <urn:akh:source:a\.trig>"):
        engine.graph.graph(EX.g).remove((None, None, None))
    engine.graph.update("CLEAR ALL")
    assert len(engine) == 0


def test_threads_lose_no_writes(engine):
    graph = engine.graph
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(graph.add, [(EX.a, EX.b, Literal(n)) for n in range(60)]))
    assert len(engine) == 60


def test_provenance_and_rdf_itself_cannot_be_broken(engine):
    with pytest.raises(InputError, match="cannot be edited"):
        engine.graph.graph(URIRef("urn:akh:provenance")).add((EX.a, EX.b, EX.c))
    with pytest.raises(InputError, match="cannot be the subject"):
        engine.graph.add((Literal("a"), EX.b, EX.c))


def test_from_graph(write):
    original = Graph().parse(write("a.ttl", TEXT))
    engine = Engine.from_graph(original)
    assert isomorphic(engine.graph.graph(URIRef("urn:akh:source:graph")), original)
    assert len(Engine.from_graph(engine.graph)) == len(original)
