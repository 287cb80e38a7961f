"""Excel and OpenDocument workbooks: the one visible sheet that has the caller's columns."""

import re
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from hoofbeats.errors import InputError
from hoofbeats.inputs.header import ROWS_ABOVE_HEADER, Header, Numbered, distinct_names

MOST_CELLS = 50_000_000
LARGEST_UNPACKED = 2_000_000_000  # bytes
_LAST_CELL = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')


class _Table(NamedTuple):
    known: int
    sheet: CalamineSheet
    header_row: int


def workbook_rows(path: Path, columns: Header) -> Numbered:
    tables = [_table_on(sheet, columns) for sheet in _visible_sheets(path) if sheet.start]
    if not tables:
        return
    best = max(tables, key=lambda table: table.known)
    rivals = [table.sheet.name for table in tables if table.known == best.known]
    if len(rivals) > 1 and best.known:
        raise InputError(f"{path} has such a table on several sheets: {', '.join(rivals)}. Hide all but one.")
    grid = _with_merges_filled(best.sheet, best.header_row)
    header = grid[best.header_row]
    names = distinct_names(str(int(name) if isinstance(name, float) and name.is_integer() else name) for name in header)
    columns.match(tuple(names), best.header_row + 1)
    for number, cells in enumerate(grid[best.header_row + 1 :], best.header_row + 2):
        if cells != header:
            yield number, dict(zip(names, cells, strict=True))


def _visible_sheets(path: Path) -> list[CalamineSheet]:
    try:
        _check_size(path)
        with path.open("rb") as file:
            workbook = CalamineWorkbook.from_filelike(file)
        return [
            workbook.get_sheet_by_name(sheet.name, load_merged_cells=True)
            for sheet in workbook.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
        ]
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"Cannot open the workbook {path} ({error}). Save it again, with no password.") from error


def _check_size(path: Path) -> None:
    """A sheet is held whole, empty cells and all, so one stray cell in a far corner would exhaust the memory."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as package:
        if sum(part.file_size for part in package.infolist()) > LARGEST_UNPACKED:
            raise InputError(f"{path} unpacks to over {LARGEST_UNPACKED // 10**9} GB. Save the table as CSV.")
        for name in package.namelist():
            with package.open(name) as part:
                last = _LAST_CELL.search(part.read(4096))
            width = sum((letter - 64) * 26**place for place, letter in enumerate(last[1][::-1])) if last else 0
            if last and width * int(last[2]) > MOST_CELLS:
                cell = (last[1] + last[2]).decode()
                raise InputError(f"{path} has a sheet that reaches {cell}. Delete what lies outside the table.")


def _table_on(sheet: CalamineSheet, columns: Header) -> _Table:
    top = sheet.to_python(skip_empty_area=False, nrows=ROWS_ABOVE_HEADER)
    filled = [[cell for cell in cells if isinstance(cell, str) and cell] for cells in top]
    header_row = max(range(len(top)), key=lambda at: (columns.known(filled[at]), min(len(filled[at]), 2)))
    return _Table(columns.known(filled[header_row]), sheet, header_row)


def _with_merges_filled(sheet: CalamineSheet, header_row: int) -> list[list[Any]]:
    """A cell that is merged down several rows belongs to each of them."""
    grid = sheet.to_python(skip_empty_area=False)
    with suppress(MergedCellsNotSupported):
        for (first, column), (last, _) in sheet.merged_cell_ranges:
            if first != header_row and column < len(grid[0]):
                for cells in grid[first + 1 : last + 1]:
                    cells[column] = grid[first][column]
    return grid
