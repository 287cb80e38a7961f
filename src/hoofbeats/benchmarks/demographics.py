"""Age, sex and dates, in one spelling for every benchmark."""

import re
from datetime import date

from hoofbeats.inputs.tables import Row

_AGE_GROUPS = ((1, "infant"), (12, "child"), (18, "adolescent"), (65, "adult"))
_SEXES = {"m": "male", "man": "male", "f": "female", "woman": "female"}
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_TIME = re.compile(r"[T ]\d\d?:\d\d.*")


def age_group(years: float | None) -> str:
    if years is None:
        return ""
    return next((name for limit, name in _AGE_GROUPS if years < limit), "older adult")


def read_sex(text: str) -> str:
    plain = text.strip().lower()
    return _SEXES.get(plain, plain)


def read_date(row: Row, column: str) -> str:
    """A whole or partial date as YYYY[-MM[-DD]]. One that could be read in two ways is an error."""
    text = row.text(column).strip()
    if not text:
        return ""
    readings = {reading for parts in _orders(text) if (reading := _as_iso(parts))}
    if len(readings) != 1:
        problem = "could be day first or month first" if readings else "is not a date"
        raise row.error(f"'{text[:40]}' in '{column}' {problem}. Write dates as YYYY-MM-DD.")
    return readings.pop()


def _orders(text: str) -> list[list[int]]:
    """The ways in which a date's parts could be year, month and day."""
    plain = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", _TIME.sub("", text).lower())
    numbers = re.findall(r"\d{1,5}", plain)
    months = [_MONTHS.index(word) + 1 for word in re.findall(r"\b[a-z]{3}", plain) if word in _MONTHS]
    years = [number for number in numbers if len(number) == 4]
    rest = [int(number) for number in numbers if len(number) != 4]
    if len(years) != 1 or len(months) + len(rest) > 2:
        return []
    year = int(years[0])
    if months or numbers[0] == years[0]:
        return [[year, *months, *rest]]
    return [[year, *rest], [year, *reversed(rest)]]


def _as_iso(parts: list[int]) -> str | None:
    try:
        return date(*[*parts, 1, 1][:3]).isoformat()[: 1 + 3 * len(parts)]
    except ValueError:
        return None
