from dataclasses import replace

import pyoxigraph
import pytest
import rdflib

from kg import (
    Aggregate,
    Compare,
    EffortError,
    Either,
    Exists,
    Group,
    Inference,
    InputError,
    Maybe,
    Not,
    Op,
    Order,
    Pattern,
    Query,
    Reach,
    Scale,
    Term,
    Total,
    Triple,
    Var,
    to_sparql,
)

X, Y, Z, N, M = map(Var, "xyznm")


def ex(name):
    return Term.iri(f"http://example.org/{name}")


def fact(text):
    return Triple(*map(ex, text.split()))


def texts(rows):
    return [[term and term.value.rpartition("/")[2] for term in row.values] for row in rows]


P, Q = ex("p"), ex("q")


def test_a_way_has_the_facts_of_optionals_and_of_what_exists(engine, load):
    load("a.ttl", ":a :p :b; :q :c; :r :d, :e . :f :p :b; :r :d . :g :p :b .")
    where = (Maybe(Group((Pattern(X, Q, Z),))), Pattern(X, P, Y))
    query = Query((X, Z), where, (Exists(Group((Pattern(X, ex("r"), N),))),))
    assert engine.snapshot().run(query) == [
        ((ex("a"), ex("c")), ((fact("a q c"), fact("a p b"), fact("a r d")),)),
        ((ex("f"), None), ((fact("f p b"), fact("f r d")),)),
    ]


def test_an_implied_fact_is_an_inference_from_a_shortest_chain_unless_stated(engine, load):
    load("a.ttl", ":a :p :b . :b :q :c, :long . :long :q :c . :c :q :d . :e :p :b, :d .")
    through = Group((Pattern(X, P, Y), Reach(Y, ((Q, True),), ex("d"), implies=Q)))
    either = Either((through, Group((Pattern(X, P, ex("d")),))), Pattern(X, P, ex("d")))
    [[[inferred]], [[stated]]] = (r.supports for r in engine.snapshot().run(Query((X,), (either,))))
    assert (inferred, stated) == (fact("a p d"), fact("e p d"))
    assert not isinstance(stated, Inference)
    assert inferred.premises == (fact("a p b"), fact("b q d"))
    assert inferred.premises[1].premises == (fact("b q c"), fact("c q d"))


def test_a_superlative_keeps_ties_and_cites_its_rivals(engine, load):
    load("a.ttl", ":a :p :x, :y . :b :p :x, :z . :c :p :x .")
    counts = Query((X, Aggregate(Total.COUNT, Y, N)), (Pattern(X, P, Y),))
    most = Query((Aggregate(Total.MAXIMUM, N, M),), (counts,))
    rows = engine.snapshot().run(Query((X, N), (counts, most), (Compare(N, Op.EQ, M),)))
    assert texts(rows) == [["a", "2"], ["b", "2"]]
    assert all(fact("c p x") in row.supports[0] for row in rows)


def test_supports_are_bounded_and_keep_the_extreme(engine):
    facts = [Triple(ex(n), P, Term.literal(str(n))) for n in range(3000)]
    engine.add(facts, "x")
    most = Query((Aggregate(Total.MAXIMUM, Y, M),), (Pattern(X, P, Y),))
    [row] = engine.snapshot().run(most)
    assert (len(row.supports), row.supports[0]) == (2000, (facts[-1],))
    rows = engine.snapshot().run(Query((X,), (Pattern(X, P, Y), most)))
    assert sum(len(way) for row in rows for way in row.supports) < 100_000
    assert all(facts[-1] in row.supports[0] for row in rows)


@pytest.mark.parametrize(
    ("values", "total", "expected"),
    [
        ('"0.1", "0.2", "none"', Total.SUM, "0.3"),
        ('"9007199254740993", "2"', Total.SUM, "9007199254740995"),
        ('"$1,200", "300 kg", "2020-01-02"', Total.AVERAGE, "750"),
        ('"1e-7", "1"', Total.MINIMUM, "0.0000001"),
        ('"1e21", "Infinity"', Total.MAXIMUM, "1" + "0" * 21),
        ('"none"', Total.SUM, None),
    ],
)
def test_totals_are_in_plain_digits(engine, load, values, total, expected):
    load("a.ttl", f":a :p {values} .")
    query = Query((Aggregate(total, Y, N, Scale.AMOUNT),), (Pattern(X, P, Y),))
    assert texts(engine.snapshot().run(query)) == [[expected]]


@pytest.mark.parametrize("text", ["\") } '; --", "a\\u0022b", "\x01abcd\n", "%_"])
def test_any_text_can_be_compared_in_every_engine(engine, text):
    facts = [Triple(ex("a"), P, Term.literal(text)), Triple(ex("b"), P, Term.literal("other"))]
    engine.add(facts, "x")
    filters = (Compare(Y, Op.CONTAINS, text), Not(Compare(Y, Op.GT, 2.5)))
    query = Query((X,), (Pattern(X, P, Y),), filters, order=(Order(Y),))
    oxigraph, graph = pyoxigraph.Store(), rdflib.Graph()
    oxigraph.load("".join(" ".join(f) + " .\n" for f in facts), pyoxigraph.RdfFormat.N_TRIPLES)
    for s, p, o in facts:
        graph.add((rdflib.URIRef(s.value), rdflib.URIRef(p.value), rdflib.Literal(o.value)))
    assert texts(engine.snapshot().run(query)) == [["a"]]
    assert [str(row[0]) for row in oxigraph.query(to_sparql(query))] == [ex("a")]
    assert [row[0].n3() for row in graph.query(to_sparql(query))] == [ex("a")]


def test_effort_stops_a_query_and_leaves_the_store_usable(engine):
    engine.add([Triple(ex(n), P, ex(n + 1)) for n in range(100)], "x")
    query = Query((Aggregate(Total.COUNT, None, N),), (Reach(X, ((P, True),), Y),))
    with pytest.raises(EffortError):
        engine.snapshot().run(replace(query, effort=20))
    assert texts(engine.snapshot().run(query)) == [["5050"]]


@pytest.mark.parametrize(
    "where",
    [
        tuple(Pattern(X, P, Var(f"v{n}")) for n in range(70)),
        (Either(tuple(Group((Pattern(X, P, Var(f"v{n}")),)) for n in range(600))),),
    ],
    ids=["a join", "a union"],
)
def test_a_query_too_large_for_sqlite_is_no_fault_of_the_store(engine, where):
    engine.add([Triple(ex(1), P, ex(2))], "x")
    with pytest.raises(EffortError, match="too large for SQLite"):
        engine.snapshot().run(Query((X,), where))


def test_joins_use_indexes(engine):
    engine.add([Triple(ex(n), p, ex(n + 1)) for n in range(2000) for p in (P, Q)], "x")
    either = Either((Group((Pattern(Y, P, Z),)), Group((Pattern(Z, Q, Y),))))
    from_one = Query((Z,), (either, Pattern(ex(5), P, Y)), effort=1)
    assert texts(engine.snapshot().run(from_one)) == [["5"], ["7"]]
    for clause in (Query((Y,), (Pattern(Y, Q, Z),)), Reach(ex(1), ((Q, True),), Y)):
        exists = Exists(Group((clause,)))
        for test in (exists, Not(exists)):
            assert engine.snapshot().run(Query((X,), (Pattern(X, P, Y),), (test,), 1, effort=1500))


def test_a_filter_cannot_use_a_variable_that_it_does_not_see():
    either = Either((Group((Pattern(X, P, Y),)), Group((Pattern(X, Q, Z),))))
    with pytest.raises(InputError, match=r"binds \?y"):
        Query((X,), (either,), (Exists(Group((), (Compare(Y, Op.GT, 1),))),))
