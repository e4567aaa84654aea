"""What is too large or too deep is refused by name, and what only looks so is read."""

import gzip
import io
import json
import zipfile

import openpyxl
import pytest

from kg import InputError
from kg.readers import limits

MB = 1 << 20
START = '<urn:a> <urn:b> "'
RDF = '<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:e="urn:e:">{}</r:RDF>'
FACT = RDF.format('<r:Description r:about="urn:e:Mars"><e:colour>{}</e:colour></r:Description>')
LAUGHS = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
END = "</sheetData>"


def workbook(old, new):
    book, plain, changed = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    for row in (["name", "size"], ["Mars", 1], ["Venus", 2]):
        book.active.append(row)
    book.save(plain)
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(changed, "w", 8) as target:
        for name in source.namelist():
            data = source.read(name)
            if name.endswith("sheet1.xml"):
                assert old.encode() in data
                data = data.replace(old.encode(), new.encode())
            target.writestr(name, data)
    return changed.getvalue()


def with_rows(cell, numbers):
    return workbook(END, "".join(f'<row r="{n}"><c r="{cell}{n}"/></row>' for n in numbers) + END)


@pytest.mark.parametrize("suffix", ["nt", "nq", "ttl", "trig", "rdf", "json", "jsonl", "csv"])
def test_a_gzip_bomb(load, suffix):
    with pytest.raises(InputError, match=rf"a\.{suffix}\.gz: it unpacks to over 200 times"):
        load(f"a.{suffix}.gz", gzip.compress(b"\n" * MB) * 2_000)


REFUSED = {
    "line.nt": (lambda: START + "a" * 34 * MB, "a line is over 32 MB"),
    "line.csv": (lambda: "," * 34 * MB, "a line is over 32 MB"),
    "literal.nt": (lambda: START + "a" * 17 * MB + '" .', "a value is over 16 MB"),
    "literal.ttl": (lambda: START + "a" * 17 * MB + '" .', "a value is over 16 MB"),
    "literal.jsonld": (lambda: json.dumps({"urn:b": "a" * 17 * MB}), "a value is over 16 MB"),
    "cell.csv": (lambda: "a,b\nx," + "a" * 17 * MB, ":2: .*a value is over 16 MB"),
    "cell.json": (lambda: json.dumps([{"b": "a" * 17 * MB}]), "a value is over 16 MB"),
    "wide.csv": (lambda: "a," * 20_000, "over 16,384 columns"),
    "keys.jsonl": (lambda: "".join(f'{{"k{n}": 1}}\n' for n in range(20_000)), "16,384 columns"),
    "ragged.csv": (
        lambda: "\n".join(
            [",".join(f"{c}{n}" for n in range(16_000)) for c in "hv"] + ["a,b"] * 7_000
        ),
        "over 100,000,000 cells",
    ),
    "deep.json": (lambda: "[" * 100_000, "more than 100 levels"),
    "deep.jsonld": (lambda: '{"urn:b": {"@value": ' + "[" * 200 + "]" * 200 + "}}", "100 levels"),
    "deep.rdf": (lambda: RDF.format("<e:A><e:p>" * 3_000), "more than 5,000 levels"),
    "terms.nt": (
        lambda: "<urn:a> <urn:b> <<( " * 50_000 + "<urn:a> <urn:b> <urn:c>" + " )>>" * 50_000 + ".",
        "more than 100 levels",
    ),
    "unused.rdf": (lambda: f"<!DOCTYPE r [{LAUGHS}]>{FACT}", "entities expand to over 1 MB"),
    "repeated.rdf": (
        lambda: f'<!DOCTYPE r [<!ENTITY e "{"a" * 50_000}">]>' + FACT.format("&e;" * 50_000),
        "amplification",
    ),
    "bomb.xlsx": (lambda: workbook(END, " " * 40 * MB + END), "over 200 times its size"),
    "entities.xlsx": (
        lambda: workbook("<worksheet", f"<!DOCTYPE w [{LAUGHS}]><worksheet"),
        "declares XML entities",
    ),
    "deep.xlsx": (lambda: workbook(END, "<a>" * 6_000), "more than 5,000 levels"),
    "far.xlsx": (lambda: with_rows("A", [2_000_000_000]), "over 1,048,576 rows"),
    "wide.xlsx": (lambda: with_rows("ZZZ", [4]), "over 16,384 columns"),
    "sparse.xlsx": (lambda: with_rows("XFD", range(4, 7_000)), "over 100,000,000 cells"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_past_a_limit(engine, load, name):
    content, cause = REFUSED[name]
    with pytest.raises(InputError, match=cause) as raised:
        load(name, content())
    assert (raised.value.file.endswith(name), len(engine)) == (True, 0)


def test_a_file_too_large_for_memory_is_not_read(engine, tmp_path):
    with (tmp_path / "a.csv").open("wb") as file:
        file.truncate(limits.LARGEST + 1)
    with pytest.raises(InputError, match="over 1,024 MB"):
        engine.load("a.csv")


def test_only_a_streamed_file_may_unpack_to_more(engine, load, monkeypatch):
    monkeypatch.setattr(limits, "LARGEST", 10)
    with pytest.raises(InputError, match="unpacked; split it"):
        load("a.csv.gz", gzip.compress(b"name,size\nMars,1\n"))
    load("a.nt.gz", gzip.compress(b"<urn:a> <urn:b> <urn:c> .\n"))
    assert len(engine) == 1


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("A1:B3", "A1:XFD1048576"),
        (END, END + '<mergeCells><mergeCell ref="C1:XFD1048576"/></mergeCells>'),
        (
            END,
            f'<row r="99999"><c r="XFD99999"/></row>{END}'
            '<mergeCells><mergeCell ref="C2:C3"/></mergeCells>',
        ),
    ],
    ids=["declared", "merged", "formatted"],
)
def test_a_huge_empty_range_costs_nothing(load, facts, old, new):
    load("a.xlsx", workbook(old, new))
    assert {("Mars", "size", "1"), ("Venus", "size", "2")} <= facts()


def test_an_entity_in_a_comment_is_no_entity(load, facts):
    doctype = f"<!DOCTYPE r [<!ENTITY c 'red'>\n<!-- <!ENTITY c \"blue\"> {LAUGHS} -->]>"
    load("a.rdf", doctype + FACT.format("&c;"))
    assert [value for _, _, value in facts()] == ["red"]


def test_turtle_may_nest_to_any_depth(engine, load):
    load("a.ttl", ":a :b " + "[ :b " * 6_000 + "1" + "]" * 6_000 + ".")
    assert len(engine) == 6_001
