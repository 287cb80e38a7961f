"""CSV and its kin, with any of the usual separators and anything above the header."""

import csv
import itertools
from pathlib import Path
from typing import TextIO

from hoofbeats.errors import InputError
from hoofbeats.inputs.header import ROWS_ABOVE_HEADER, Header, Numbered, distinct_names

LONGEST_CELL = 10_000_000
_LONGEST_HEADER = 20_000
_SEPARATORS = ",;\t|"
_CODE_FENCE = ["```"]


def delimited_rows(file: TextIO, path: Path, columns: Header) -> Numbered:
    csv.field_size_limit(LONGEST_CELL)
    top = list(itertools.islice(file, ROWS_ABOVE_HEADER))
    if not top:
        return
    start, separator = _find_header(top, columns)
    # A space after the separator is part of a cell, unless the header has one too.
    padded = f"{separator} " in top[start]
    rows = csv.reader(itertools.chain(top[start:], file), delimiter=separator, strict=True, skipinitialspace=padded)
    number = start
    try:
        header = next(rows)
        number += 1
        names = distinct_names(header)
        columns.match(tuple(names), number)
        for cells in rows:
            if any(cell.strip() for cell in cells[len(header) :]):
                raise csv.Error(f"{len(cells)} cells under {len(header)} column names")
            number += 1
            if cells not in (header, _CODE_FENCE):
                yield number, dict(zip(names, itertools.chain(cells, itertools.repeat("")), strict=False))
    except csv.Error as error:
        raise InputError(
            f"{path}, row {number + 1}: {error}. Put text that holds {separator!r} or a quote "
            "in double quotes, and close every quote."
        ) from error


def _find_header(lines: list[str], columns: Header) -> tuple[int, str]:
    """The first line that has the most known column names, and the separator that shows them."""

    def merit(candidate: tuple[int, str]) -> tuple[int, ...]:
        index, separator = candidate
        line = lines[index][:_LONGEST_HEADER].rstrip("\r\n")
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
        known = columns.known(cells)
        # A title may be a column's name, but it stands alone on its line.
        return known, known > 0 and sum(map(bool, cells)) > 1, -index, len(cells)

    return max(itertools.product(range(len(lines)), _SEPARATORS), key=merit)
