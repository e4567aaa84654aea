"""The W3C RDF 1.1 syntax suites, run through Engine.load."""

import json

from pyoxigraph import CanonicalizationAlgorithm, Dataset, Quad, RdfFormat, parse

from kg import Engine, InputError

# The parser copies unused namespace declarations into an rdf:XMLLiteral.
DEVIATIONS = {"xml-canon-test001", "xml-canon-test002"}


def canonical(quads):
    dataset = Dataset(quads)
    dataset.canonicalize(CanonicalizationAlgorithm.UNSTABLE)
    return set(dataset)


def passes(folder, case):
    with Engine.memory() as engine:
        try:
            engine.load(folder / case["input"], base=case["base"])
        except InputError:
            return case["kind"] == "negative" and len(engine) == 0
        if case["kind"] != "eval":
            return case["kind"] == "positive"
        snapshot = engine.snapshot()
        held = snapshot.facts(triple for triple, _ in snapshot.scan((None, None, None)))
        lines = "".join(
            f"{' '.join(triple)} {said.graph or ''} .\n"
            for triple, fact in held.items()
            for said in fact.assertions
        )
        expected = (Quad(*quad) for quad in parse(path=folder / case["expected"]))
        return canonical(parse(lines, RdfFormat.N_QUADS)) == canonical(expected)


def test_valid_files_give_their_quads_and_invalid_ones_are_refused(public_data):
    folder = public_data / "w3c-rdf11"
    cases = [json.loads(line) for line in (folder / "index.jsonl").read_text().splitlines()]
    assert len(cases) == 992
    assert {case["name"] for case in cases if not passes(folder, case)} <= DEVIATIONS
