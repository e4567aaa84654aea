"""Excel workbooks: each visible sheet is a grid."""

import datetime
import io
import re
import warnings
import zipfile
from collections import defaultdict
from typing import Any

import openpyxl

from kg.errors import InputError
from kg.readers.files import LARGEST, InputFile
from kg.readers.grid import Grid, GridRow
from kg.words import counted, name_key


def read_workbook(file: InputFile) -> list[Grid]:
    try:
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > LARGEST:
                raise file.error(f"it is over {LARGEST >> 20:,} MB unpacked; split it")
            parts = (name for name in archive.namelist() if "worksheets/" in name)
            has_merges = any(b"<mergeCell " in archive.read(name) for name in parts)
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            sheets = _sheets(file, has_merges)
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever its parsers raise
        raise file.error(f"this is not a readable .xlsx workbook: {error}") from error
    return [Grid(file, rows.__iter__, unit="row", sheet=title) for title, rows in sheets.items()]


def _sheets(file: InputFile, has_merges: bool) -> dict[str, list[GridRow]]:
    # The read-only mode needs far less memory, but does not see merged cells.
    results, formulas = (
        openpyxl.load_workbook(io.BytesIO(file.data), read_only=not has_merges, data_only=computed)
        for computed in (True, False)
    )
    wanted = file.options.sheet
    if wanted and name_key(wanted) not in map(name_key, results.sheetnames):
        raise file.error(f"there is no sheet {wanted}; it has {', '.join(results.sheetnames)}")
    sheets = {}
    for sheet in results.worksheets:
        if wanted and name_key(wanted) != name_key(sheet.title):
            continue
        if sheet.sheet_state != "visible" and not wanted:
            file.notes.warnings.append(
                f"the hidden sheet {sheet.title} is left out; --sheet reads it"
            )
        elif rows := _rows(file, sheet, formulas[sheet.title]):
            sheets[sheet.title] = rows
    return sheets


def _rows(file: InputFile, results: Any, formulas: Any) -> list[GridRow]:
    rows, missing = [], []
    merged: dict[int, list[Any]] = defaultdict(list)  # by row, the cells that reach down into it
    if results.parent.read_only:
        results.reset_dimensions()  # some writers state the wrong size
        formulas.reset_dimensions()
    else:
        for area in results.merged_cells.ranges:
            for number in range(area.min_row + 1, area.max_row + 1):
                merged[number].append(results.cell(area.min_row, area.min_col))
    for number, (cells, written) in enumerate(zip(results, formulas, strict=True), 1):
        missing += [
            source.coordinate
            for cell, source in zip(cells, written, strict=True)
            if source.data_type == "f" and cell.value is None and cell.data_type == "n"
        ]
        if any(texts := [_text(cell) for cell in cells]):
            for cell in merged[number]:
                texts[cell.column - 1] = _text(cell)
            rows.append((number, texts))
    if missing:
        file.notes.warnings.append(
            f"sheet {results.title}: no saved result for {counted(len(missing), 'formula')}"
            f" (first in {missing[0]}), so left out; recalculate and save the workbook"
        )
    return rows


def _text(cell: Any) -> str:
    match cell.value:
        case None:
            return ""
        case bool(value):
            return str(value).lower()
        case datetime.datetime() as moment if moment.time() == datetime.time():
            return moment.date().isoformat()
        case datetime.date() | datetime.time() as moment:
            return moment.isoformat()
        case int(value) if re.fullmatch("0+", cell.number_format):  # postcodes and the like
            return str(value).zfill(len(cell.number_format))
        case float(value):
            return f"{value:.15g}"  # as many digits as Excel keeps
        case value:
            return str(value).strip()
