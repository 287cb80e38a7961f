"""Writing for spreadsheets, in which no one's text may become a formula."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import polars

LONGEST_CELL = 32_767
MOST_ROWS = 1_048_576


@contextmanager
def new_workbook(path: Path) -> Iterator[Any]:
    import xlsxwriter

    options = {"strings_to_formulas": False, "strings_to_urls": False, "constant_memory": True, "use_zip64": True}
    with path.open("wb") as file, xlsxwriter.Workbook(file, options) as workbook:
        yield workbook


def as_text_in_csv(column: "polars.Expr") -> "polars.Expr":
    """An apostrophe goes before whatever a spreadsheet would take for a formula."""
    return column.str.replace(r"^(\s*[=+\-@]|[\t\r])", "'${1}")
