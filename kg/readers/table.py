"""Ordinary tables, with one thing a row."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from inflection import singularize

from kg.readers.columns import Column, key_column, naming_columns, read_columns
from kg.readers.layout import Layout
from kg.readers.resolver import Resolver
from kg.readers.values import TEXT
from kg.statements import Statement
from kg.terms import Term
from kg.vocabulary import CLASS_CLASSES, RDF, RDFS
from kg.words import counted, lower_words, name_key

# Words of a file's name that say nothing about its rows.
_FILLER = {"all", "copy", "data", "dataset", "export", "final", "list", "of", "sheet", "table"}


class Table:
    """Reading it checks every row. `identify` must come before `outline` and `statements`."""

    def __init__(self, layout: Layout, source: str) -> None:
        self.grid = grid = layout.grid
        self._header_row = layout.header[0] if layout.header else None
        self._numbers, self.columns = read_columns(layout)
        self.kind_name = grid.file.options.kind or self._kind_from_name()
        self.naming = naming_columns(grid, self.columns, self.kind_name)
        self.key = key_column(grid, self.columns, self.kind_name)
        self.kind = Term.mint("kind", self.kind_name)
        self.names = self._row_names()
        self.things = self._mint_rows(source)

    def identify(self, resolver: Resolver) -> None:
        """Take over the properties, the class and the things that the graph has already."""
        taken = set()
        for column in self.columns:
            if (known := resolver.property(column.heading)) and known not in taken:
                column.predicate = known
            taken.add(column.predicate)
        self.kind = resolver.declared(self.kind_name, CLASS_CLASSES) or self.kind
        same = self._known_rows(resolver) if self.naming else {}
        self.things = [same.get(n, t) for n, t in zip(self.names, self.things, strict=True)]
        self._explain(len(same))

    def outline(self) -> Iterator[Statement]:
        """Enough for other columns to be matched against these rows."""
        return self._statements([column for column in self.columns if column.is_unique])

    def statements(self) -> Iterator[Statement]:
        confidence = self.grid.file.options.confidence
        for column in self.columns:
            if self._header_row and column.predicate.startswith("<urn:akh:property:"):
                place = self.grid.place(self._header_row, column.heading)
                label = Term.literal(column.heading)
                yield column.predicate, RDFS.label, label, None, place, confidence
        yield from self._statements(self.columns)

    def _statements(self, columns: list[Column]) -> Iterator[Statement]:
        confidence, a, label = self.grid.file.options.confidence, RDF.type, RDFS.label
        heading = " and ".join(column.heading for column in self.naming) or None
        for row, (number, thing) in enumerate(zip(self._numbers, self.things, strict=True)):
            place = self.grid.place(number, heading)
            yield thing, a, self.kind, None, place, confidence
            yield thing, label, Term.literal(self.names[row]), None, place, confidence
            for column in columns:
                if text := column.cells[row]:
                    place = self.grid.place(number, column.heading)
                    for value in column.targets.get(text) or [column.type.read(text)]:
                        yield thing, column.predicate, value, None, place, confidence

    def _kind_from_name(self) -> str:
        """What a row is, going by the name of the sheet or file: `country-codes` has countries."""
        for title in (self.grid.sheet or "", self.grid.file.stem):
            words = [word.rstrip("0123456789") for word in lower_words(title)]
            words = [word for word in words if len(word) > 1 and word not in _FILLER]
            in_headings = Counter(word for column in self.columns for word in column.words)
            if len(words) > 1 and in_headings[singularize(words[-1])] > 2:
                words.pop()  # it describes the columns
            if words:
                return " ".join([*words[:-1], singularize(words[-1])])
        return "record"

    def _row_names(self) -> list[str]:
        names = []
        for row in range(len(self._numbers)):
            name = " ".join(filter(None, (column.cells[row] for column in self.naming)))
            names.append(name or f"{self.kind_name} {self.key.cells[row] if self.key else row + 1}")
        return names

    def _mint_rows(self, source: str) -> list[Term]:
        space = (source, self.grid.sheet) if self.grid.sheet else (source,)
        seen: Counter[str] = Counter()
        things = []
        for key in self.key.cells if self.key else self.names:
            seen[key] += 1
            twin = (str(seen[key]),) if seen[key] > 1 else ()
            things.append(Term.mint("row", *space, *twin, key))
        return things

    def _known_rows(self, resolver: Resolver) -> dict[str, Term]:
        """The known things that rows are about, by name.

        A shared name is not enough, or a planet would become a god. The things must also be of
        the kind that the table names, or be half its rows and have one of its columns.
        """
        named = resolver.things([name for name, count in Counter(self.names).items() if count == 1])
        if self.key:  # one name with two ids is two things
            ids = resolver.known.values(named.values(), self.key.predicate)
            own = dict(zip(self.names, map(self.key.type.read, self.key.cells), strict=True))
            named = {name: t for name, t in named.items() if own[name] in ids.get(t, {own[name]})}
        kinds = resolver.kinds(named.values())
        groups: dict[Term | None, dict[str, Term]] = defaultdict(dict)
        for name, thing in named.items():
            for kind in kinds[thing]:
                groups[kind][name] = thing
        for kind, things in sorted(groups.items(), key=lambda group: -len(group[1])):
            if self._is_about(kind, list(things.values()), resolver):
                if kind and not self.grid.file.options.kind:
                    self.kind, self.kind_name = kind, " ".join(lower_words(kind.local_name))
                return things
        return {}

    def _is_about(self, kind: Term | None, things: list[Term], resolver: Resolver) -> bool:
        said = {self.kind_name, *self.kind_name.split(), self.naming[0].heading}
        said.add(" ".join(word for word in self.naming[0].words if word != "name"))
        if kind and {*map(name_key, resolver.names_of([kind])[kind])} & {*map(name_key, said)}:
            return True
        others = (column for column in self.columns if column not in self.naming)
        return len(things) >= len(self.names) / 2 and (
            kind is None or any(resolver.known.values(things, c.predicate) for c in others)
        )

    def _explain(self, known: int) -> None:
        decide = self.grid.decide
        header = f"the header on row {self._header_row}" if self._header_row else "no header"
        rows = counted(len(self.things), "row")
        decide(f"a table of {rows}, one {self.kind_name} each, with {header}")
        naming = " and ".join(f'"{column.heading}"' for column in self.naming)
        key = f', and identified by "{self.key.heading}"' if self.key else ""
        decide(f"rows are named by {naming or 'their number'}{key}")
        if known:
            decide(f"rows that are about things already known by that name: {known:,}")
        by_type = defaultdict(list)
        for column in self.columns:
            if column.type is not TEXT:
                by_type[column.type.name].append(f'"{column.heading}"')
        for name, headings in by_type.items():
            decide(f"{name}: {', '.join(headings)}")
