import random

import pyoxigraph
import pytest

from kg import Count, InLanguage, InputError, OneOf, Pattern, Query, Term, Triple, Var, to_sparql

A, B, C = Var("a"), Var("A"), Var("c")


def ex(name):
    return Term.iri(f"http://example.org/{name}")


def test_a_row_lists_every_way_that_it_holds(engine, load):
    load("a.ttl", ":x :p :m, :n . :m :q :z . :n :q :z .")
    query = Query((C,), (Pattern(ex("x"), ex("p"), A), Pattern(A, ex("q"), C)))
    [row] = engine.snapshot().run(query)
    assert row.values == (ex("z"),)
    assert row.supports == tuple(
        (Triple(ex("x"), ex("p"), ex(via)), Triple(ex(via), ex("q"), ex("z"))) for via in "mn"
    )


def test_pages_neither_skip_nor_repeat(engine, load):
    load("a.ttl", ":x :p 1, 2, 3, 4, 5 . :y :p 1, 2 .")
    pages = [Query((C,), (Pattern(A, ex("p"), C),), limit=2, offset=n) for n in (0, 2, 4)]
    assert [r.values[0].value for page in pages for r in engine.snapshot().run(page)] == [*"12345"]


def test_an_unbound_variable_is_refused():
    with pytest.raises(InputError, match=r"binds \?c"):
        Query((C,), (Pattern(A, ex("p"), B),))


def test_sql_and_sparql_agree(engine):
    choose = random.Random(0)
    things, properties = [*map(ex, "abcd")], [*map(ex, "pq")]
    texts = [Term.literal('x"@en', language=tag) for tag in (None, "en", "fr", "en-gb")]
    facts = [Triple(s, p, o) for s in things for p in properties for o in things + texts]
    for source in "xy":  # facts with two sources must not count twice
        engine.add(choose.sample(facts, 20), source)
    oxigraph = pyoxigraph.Store()
    lines = "".join(" ".join(t) + " .\n" for t, _ in engine.snapshot().scan((None,) * 3))
    oxigraph.load(lines, pyoxigraph.RdfFormat.N_TRIPLES)
    answered = 0
    for _ in range(300):
        ends = [A, B, C, *things, ex("absent")]
        where = [Pattern(A, choose.choice(properties), choose.choice(ends))]
        where += [
            Pattern(choose.choice(ends), choose.choice([*properties, C]), choose.choice(ends))
            for _ in range(choose.randrange(3))
        ]
        variables = Query((A,), tuple(where)).variables
        select = [*choose.sample(variables, choose.randint(1, len(variables)))]
        select += [Count(Var("n"))] * (choose.random() < 0.3)
        var = choose.choice(variables)
        filters = choose.choice(
            [(), (InLanguage(var, "en"),), (OneOf(var, (*things[:2], texts[1])),)]
        )
        query = Query(tuple(select), tuple(where), filters)
        expected = sorted(tuple(map(str, row)) for row in oxigraph.query(to_sparql(query)))
        assert sorted(row.values for row in engine.snapshot().run(query)) == expected
        answered += bool(expected)
    assert answered > 100
