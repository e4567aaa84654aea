"""Plain JSON and JSON Lines: a list of flat objects, or of lists."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from kg.readers.files import InputFile
from kg.readers.grid import Grid, GridRow, StoredNumber, shared
from kg.readers.limits import LONGEST_VALUE, TOO_DEEP, TOO_LONG, check_table

_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_NO_RECORD = re.compile(r"\s*+(?:$|#|//|```)")  # a title, a comment, or a fence copied with it


def parse_json(file: InputFile, text: str, line: int | None = None, **hooks: Any) -> Any:
    """Parses a whole file, or the given line of one."""
    try:
        return json.loads(text, **hooks)
    except json.JSONDecodeError as error:
        if not text.strip():
            raise file.error("it is empty") from error
        cause = f"this is not JSON: {error.msg}"
        if line and text.strip() in ("[", "{"):
            cause += "; if a record takes several lines, add --format json"
        elif not line and error.msg == "Extra data" and error.colno == 1:
            cause += "; if each line is a record, add --format jsonl"
        raise file.error(cause, line or error.lineno, error.colno) from error
    except RecursionError as error:
        raise file.error(TOO_DEEP, line) from error
    except ValueError as error:
        raise file.error("it has too long a number", line) from error


def parse_keeping_numbers(file: InputFile, text: str, line: int | None = None) -> Any:
    """Numbers come as text, so that their digits stay as written."""
    return parse_json(file, text, line, parse_int=str, parse_float=StoredNumber, parse_constant=str)


def read_json(file: InputFile, document: Any) -> Grid:
    if isinstance(document, dict):  # {"triples": [...]}
        lists = [key for key, value in document.items() if isinstance(value, list)]
        if len(lists) == 1 and len(document) > 1:
            file.notes.warnings.append(f'only the list under "{lists[0]}" is read')
        document = document[lists[0]] if len(lists) == 1 else [document]
    if not isinstance(document, list):
        raise file.error("expected a list of objects with subject, predicate and object")
    document.reverse()  # so that each record can be freed once it has become cells
    return _grid(file, ((n + 1, document.pop()) for n in range(len(document))), "item")


def record_lines(file: InputFile) -> Iterator[tuple[int, str]]:
    """The lines of JSON Lines that should hold a record, with their numbers."""
    for number, line in enumerate(file.text(), 1):
        line = line.removeprefix("\ufeff")  # files that were joined keep their marks
        if not _NO_RECORD.match(line):
            yield number, line


def read_json_lines(file: InputFile) -> Grid:
    # Each record becomes cells at once: a million parsed objects would not fit in memory.
    records = ((n, parse_keeping_numbers(file, line, n)) for n, line in record_lines(file))
    return _grid(file, records, "line")


def _grid(file: InputFile, records: Iterable[tuple[int, Any]], unit: str) -> Grid:
    rows: list[GridRow] = []
    columns = _Columns()
    places: list[list[int]] = []  # for each row, the columns of its cells
    seen: dict[str, str] = {}
    unheaded = Grid(file, rows.__iter__, unit)
    for number, record in records:
        is_object = isinstance(record, dict) and (columns.headings or not rows)
        if not is_object and (not isinstance(record, list) or columns.headings):
            raise unheaded.error(
                "expected every item to be an object, or every item a list", number
            )
        cells = [_text(v, unheaded, number) for v in (record.values() if is_object else record)]
        place = columns[tuple(record)] if is_object else []
        if any(cells):
            rows.append((number, shared(cells, seen)))
            places.append(place)
    if not columns.headings:
        return unheaded
    with file.blamed():
        check_table(len(rows), len(columns.headings))
    for (_, cells), place in zip(rows, places, strict=True):
        spread = [""] * len(columns.headings)
        for column, cell in zip(place, cells, strict=True):
            spread[column] = cell
        cells[:] = spread
    rows.insert(0, (1, [_text(key, unheaded, 1) for key in columns.headings]))
    return Grid(file, rows.__iter__, unit, headed=True)


class _Columns(dict[tuple[str, ...], list[int]]):
    """The columns of an object's keys. `Name` is `name`, unless one object has both."""

    def __init__(self) -> None:
        self.headings: list[str] = []
        self._exact: dict[str, int] = {}
        self._folded: dict[str, int] = {}

    def __missing__(self, keys: tuple[str, ...]) -> list[int]:
        taken = {self._exact[key] for key in keys if key in self._exact}
        place = []
        for key in keys:
            if (column := self._exact.get(key)) is None:
                folded = key.strip().casefold()
                column = self._folded.setdefault(folded, len(self.headings))
                if column in taken or column == len(self.headings):
                    column = len(self.headings)
                    self.headings.append(key)
                    self._exact[key] = column
                taken.add(column)
            place.append(column)
        self[keys] = place
        return place


def _text(value: Any, grid: Grid, number: int) -> str:
    if isinstance(value, dict | list):
        cause = "a value is nested. akh reads flat records, or JSON-LD with an @context"
        raise grid.error(cause, number)
    if not isinstance(value, str):
        return "" if value is None else json.dumps(value)
    if len(value) > LONGEST_VALUE:
        raise grid.error(TOO_LONG, number)
    if _LONE_SURROGATE.search(value):
        raise grid.error("a text has half of a surrogate pair, which is no character", number)
    return value if isinstance(value, StoredNumber) else value.strip()
