"""A table's columns: their cells and types, and which of them name and identify its rows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from kg.readers.grid import Grid, GridRow
from kg.readers.layout import Layout
from kg.readers.values import TEXT, ValueType, is_quantity, value_types
from kg.terms import Term
from kg.words import FOREIGN, KEY_WORDS, counted, lower_words, name_key

_NAME_WORDS = {"name", "label", "title"}
_PERSON_NAMES = (
    ("firstname", "givenname", "fname"),
    ("lastname", "familyname", "surname", "lname"),
)
_TOTAL = re.compile(r"(grand |sub)?totals?:?|sum:?", re.IGNORECASE)
_UNIT = re.compile(r"[(\[].*[)\]]|\W|")


@dataclass(eq=False)
class Column:
    heading: str
    cells: Sequence[str]
    predicate: Term
    type: ValueType = TEXT
    targets: dict[str, list[Term]] = field(default_factory=dict)  # what its values point at

    @cached_property
    def values(self) -> dict[str, None]:
        """The distinct values, in order."""
        return dict.fromkeys(filter(None, self.cells))

    @cached_property
    def words(self) -> list[str]:
        return lower_words(self.heading)

    @property
    def is_unique(self) -> bool:
        return len(self.values) == len(self.cells) - self.cells.count("")

    @property
    def label(self) -> str:
        return f'the column "{self.heading}"'


def read_columns(layout: Layout) -> tuple[list[int], list[Column]]:
    """The numbers of the data rows, and the columns that have any content."""
    grid = layout.grid
    rows = _data_rows(layout)
    width = max(len(cells) for _, cells in rows)
    headings = [*(layout.header[1] if layout.header else []), *[""] * width][:width]
    seen: Counter[str] = Counter()
    columns = []
    for index, heading in enumerate(" ".join(heading.split()) for heading in headings):
        cells = [row[index] if index < len(row) else "" for _, row in rows]
        if not any(cells):
            continue
        if not heading and layout.header:
            grid.warn(
                f'column {index + 1} has a blank heading, so it is called "column {index + 1}"'
            )
        heading = heading or f"column {index + 1}"
        seen[slug := _slug(heading)] += 1
        if seen[slug] > 1:
            grid.warn(f'column {index + 1} repeats the heading "{heading}", so it gets a number')
            heading = f"{heading} {seen[slug]}"
        columns.append(Column(heading, cells, Term.mint("property", _slug(heading))))
    as_text = [find_column(grid, columns, name) for name in grid.file.options.text_columns]
    typed = [column for column in columns if column not in as_text]
    types = value_types(grid, {column.label: column.values for column in typed})
    for column in typed:
        column.type = types[column.label]
    return [number for number, _ in rows], columns


def find_column(grid: Grid, columns: list[Column], name: str) -> Column:
    for column in sorted(columns, key=lambda column: column.heading != name):
        if name_key(column.heading) == name_key(name):
            return column
    headings = ", ".join(column.heading for column in columns)
    raise grid.error(f'there is no column "{name}" with values; there are {headings}')


def naming_columns(grid: Grid, columns: list[Column], kind: str) -> list[Column]:
    """The column that best names a row, or a first and a last name; none in a table of links."""
    if chosen := grid.file.options.name_columns:
        return [find_column(grid, columns, name) for name in chosen]
    by_key = {name_key(column.heading): column for column in columns}
    person = [by_key[key] for keys in _PERSON_NAMES for key in keys if key in by_key]
    if len(person) == 2 and not by_key.keys() & {"name", "fullname"}:
        return person
    scores = {column: _naming_score(column, kind) for column in columns}
    best = max(scores, key=scores.__getitem__)
    return [best] if scores[best] > 0 else []


def key_column(grid: Grid, columns: list[Column], kind: str) -> Column | None:
    """The column of ids by which a row stays itself when it is renamed or moved."""
    if chosen := grid.file.options.key_column:
        column = find_column(grid, columns, chosen)
        if len(column.values) < len(column.cells):
            raise grid.error(
                f"{column.label} has empty or repeated values, so it cannot be the key"
            )
        return column
    keys = (
        column
        for column in columns
        if len(column.values) == len(column.cells)
        and KEY_WORDS & set(column.words[-1:])
        and set(column.words[:-1]) <= set(kind.split())
    )
    return min(keys, key=lambda column: column.words[-1] != "id", default=None)


def _naming_score(column: Column, kind: str) -> float:
    words, kind_words = set(column.words), set(kind.split())
    variety = len(column.values) / len(column.cells)
    is_plain_name = bool(words) and words <= _NAME_WORDS | kind_words | {"full", "display"}
    if is_plain_name and (words & _NAME_WORDS or column.type is TEXT):
        return 5 + variety + ("name" in words) + bool(words & _NAME_WORDS)
    sample = list(column.values)[:200]
    if column.type is not TEXT or variety < 0.7 or sum(map(len, sample)) > 80 * len(sample):
        return 0
    wordy = sum(bool(re.search(r"[^\W\dA-Z_]{2}", text)) and "/" not in text for text in sample)
    return (
        1.5
        + round(variety, 1)
        + round(wordy / len(sample))
        + 1.5 * bool(words & _NAME_WORDS)
        + 0.5 * bool(words & {"en", "english"})
        - 1.0 * bool(words & FOREIGN)
        - 0.5 * bool(words & KEY_WORDS)
    )


def _slug(heading: str) -> str:
    """The same for `Unit Price` and `unit_price`, but not for `growth` and `growth %`."""
    return "_".join(lower_words(heading) + re.findall("[%$]", heading)) or heading


def _data_rows(layout: Layout) -> list[GridRow]:
    grid = layout.grid
    shared: dict[str, str] = {}
    rows = [(n, [shared.setdefault(c, c) for c in cells]) for n, cells in layout.body()]
    if grid.unit == "line":  # in a sheet, a cell is where it is; in text, a stray comma moves it
        header = layout.header[1] if layout.header else rows[0][1]
        for number, cells in rows:
            if any(cells[len(header) :]):
                cause = f"the row has {len(cells)} cells, and {len(header)} were expected"
                raise grid.error(f"{cause}; a cell that holds the delimiter needs quotes", number)
        needed = max(index for index, heading in enumerate(header) if heading) + 1
        if short := [number for number, cells in rows if len(cells) < needed]:
            grid.warn(f"{counted(len(short), 'row')} with too few cells, first on line {short[0]}")
    if len(rows) > 1 and layout.header and _is_units(rows[0][1], rows[1][1]):
        grid.warn(f"{grid.place(rows.pop(0)[0])} is left out: it holds units")
    if len(rows) > 2 and _is_total(rows[-1][1]):
        grid.warn(f"{grid.place(rows.pop()[0])} is left out: it holds totals")
    return rows


def _is_units(cells: list[str], below: list[str]) -> bool:
    """No numbers, and words only in brackets or above numbers."""
    pairs = list(zip(cells, below, strict=False))
    return any(is_quantity(under) for _, under in pairs) and all(
        _UNIT.fullmatch(cell) or (is_quantity(under) and not is_quantity(cell) and len(cell) < 12)
        for cell, under in pairs
    )


def _is_total(cells: list[str]) -> bool:
    words = [cell for cell in cells if cell and not is_quantity(cell)]
    return len(words) == 1 and bool(_TOTAL.fullmatch(words[0]))
