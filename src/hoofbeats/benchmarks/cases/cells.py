"""Text, lists and numbers, as people type them into a cell."""

import ast
import json
import re
import unicodedata
from contextlib import suppress
from typing import Any

from hoofbeats.inputs.tables import Row, cell_text

_NOTHING = re.compile(r"n/?a|nan|null|[-–—?]*|#[a-z/0]+[!?]?", re.IGNORECASE)
_LONGEST_LITERAL = 100_000
_WHOLE = re.compile(r"(-?\d+)\.0+")
_NUMBER_STYLES = (
    (re.compile(r"-?\d(\.\d+)?e[+-]\d\d?", re.IGNORECASE), str.maketrans("", "")),
    (re.compile(r"-?\d{1,3}(,\d{3})+\.\d+"), str.maketrans("", "", ",")),
    (re.compile(r"-?\d{1,3}([. ]\d{3})+,\d+|-?\d+,\d\d?|-?\d{1,3}( \d{3})+"), str.maketrans(",", ".", ". ")),
)


def tidy(text: str) -> str:
    """The same text, whichever system saved it."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "").replace("\xa0", " ")
    return unicodedata.normalize("NFC", text).strip()


def phrase(value: Any) -> str:
    """On one line. Of an ontology term, its label."""
    if isinstance(value, dict):
        value = next((value[key] for key in ("label", "name", "text", "diagnosis") if key in value), None)
    return " ".join(tidy(cell_text(value)).split())


def label(value: Any) -> str:
    """A name or a number in one spelling; empty where a spreadsheet or a person means that there is none."""
    text = unicodedata.normalize("NFKC", phrase(value))
    if _NOTHING.fullmatch(text):
        return ""
    for style, as_python in _NUMBER_STYLES:
        if style.fullmatch(text):
            return cell_text(float(text.translate(as_python)))
    return whole[1] if (whole := _WHOLE.fullmatch(text)) else text


def unpacked(value: Any) -> Any:
    """A list or a mapping that was saved into one cell, as JSON or as pandas writes it."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
        if len(value) < _LONGEST_LITERAL:
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                # NumPy prints no commas, and Python would join its strings into one.
                found = ast.literal_eval(re.sub(r"""(?<=['"])\s+(?=['"])""", ", ", value.strip()))
                return found if isinstance(found, list | dict) else value
    return value


def entries(row: Row, column: str, separators: str) -> list[Any]:
    """What a cell lists. Text is cut at the first of the separators that it has."""
    value = unpacked(row.cells.get(column))
    if isinstance(value, list):
        return value
    if isinstance(value, dict):
        return [value]
    text = tidy(cell_text(value))
    separator = next((separator for separator in separators if separator in text), None)
    return text.split(separator) if separator else [text] * bool(text)
