"""Plain JSON and JSON Lines: a list of flat objects, or of lists."""

import json
import re
from collections.abc import Iterable
from typing import Any

from kg.readers.files import InputFile
from kg.readers.grid import Grid, GridRow

_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


def parse_json(file: InputFile, text: str, line: int | None = None, **hooks: Any) -> Any:
    """Parses a whole file, or the given line of one."""
    try:
        return json.loads(text, **hooks)
    except json.JSONDecodeError as error:
        raise file.error(
            f"this is not JSON: {error.msg}", line or error.lineno, error.colno
        ) from error
    except (RecursionError, ValueError) as error:
        raise file.error("the JSON nests too deeply, or has too long a number", line) from error


def parse_keeping_numbers(file: InputFile, text: str, line: int | None = None) -> Any:
    """Numbers come as text, so that their digits stay as written."""
    return parse_json(file, text, line, parse_int=str, parse_float=str, parse_constant=str)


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


def read_json_lines(file: InputFile) -> Grid:
    lines = ((number, line) for number, line in enumerate(file.text(), 1) if line.strip())
    # Each record becomes cells at once: a million parsed objects would not fit in memory.
    return _grid(file, ((n, parse_keeping_numbers(file, line, n)) for n, line in lines), "line")


def _grid(file: InputFile, records: Iterable[tuple[int, Any]], unit: str) -> Grid:
    rows: list[GridRow] = []
    columns: dict[str, int] = {}
    seen: dict[str, str] = {}
    unheaded = Grid(file, rows.__iter__, unit)
    for number, record in records:
        if isinstance(record, dict) and (columns or not rows):
            fields = {columns.setdefault(key.strip(), len(columns)): v for key, v in record.items()}
            record = [fields.get(column) for column in range(len(columns))]
        elif not isinstance(record, list) or columns:
            raise unheaded.error(
                "expected every item to be an object, or every item a list", number
            )
        cells = [_text(value, unheaded, number) for value in record]
        if any(cells):
            rows.append((number, [seen.setdefault(cell, cell) for cell in cells]))
    if not columns:
        return unheaded
    for _, cells in rows:
        cells += [""] * (len(columns) - len(cells))
    rows.insert(0, (1, [_text(key, unheaded, 1) for key in columns]))
    return Grid(file, rows.__iter__, unit, headed=True)


def _text(value: Any, grid: Grid, number: int) -> str:
    if isinstance(value, dict | list):
        cause = "a value is nested. akh reads flat records, or JSON-LD with an @context"
        raise grid.error(cause, number)
    if not isinstance(value, str):
        return "" if value is None else json.dumps(value)
    if _LONE_SURROGATE.search(value):
        raise grid.error("a text has half of a surrogate pair, which is no character", number)
    return value.strip()
