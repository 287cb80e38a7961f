"""Age, sex and dates, in one spelling for every benchmark."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import Literal

from hoofbeats.inputs.tables import Row

_AGE_GROUPS = ((1, "infant"), (12, "child"), (18, "adolescent"), (65, "adult"))
_AGE_PART = re.compile(r"(\d+(?:[.,]\d+)?)[\W_]*([ymwdh]?)")
_PER_YEAR = {"": 1, "y": 1, "m": 12, "w": 52.18, "d": 365.25, "h": 8766}
_SEXES = dict.fromkeys(("m", "man", "boy"), "male") | dict.fromkeys(("f", "woman", "girl"), "female")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_TIME = re.compile(r"(?<=\d)[t ,]+\d\d?:\d\d.*")
_SERIAL = re.compile(r"(\d{5})(?:[.,]\d+)?")
_SERIAL_ZERO = date(1899, 12, 30)
_LAST_SHORT_YEAR = 68  # As POSIX has it: 68 is 2068, and 69 is 1969.

_Order = Literal["day", "month", "any"]
"""What a date must have first to be read so."""


def age_group(years: float | None) -> str:
    if years is None:
        return ""
    return next((name for limit, name in _AGE_GROUPS if years < limit), "older adult")


def read_age(age: object) -> float | None:
    """In years, from a number or from numbers with units: "18 months", "2 y 10 m", P2Y10M. A range gives its start."""
    by_unit: dict[float, float] = {}
    for number, unit in _AGE_PART.findall(str(age).lower()):
        by_unit.setdefault(_PER_YEAR[unit], float(number.replace(",", ".")))
    return sum(number / per_year for per_year, number in by_unit.items()) if by_unit else None


def read_sex(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text).strip(" .").lower()
    return _SEXES.get(plain, plain)


def read_date(row: Row, column: str) -> str:
    """A whole or partial date as YYYY[-MM[-DD]]. One that could be read in two ways is an error."""
    text = row.text(column).strip()
    return only_reading(row, column, date_readings([text])[0]) if text else ""


def only_reading(row: Row, column: str, readings: Sequence[str]) -> str:
    if len(readings) != 1:
        problem = "could be day first or month first" if readings else "is not a date"
        raise row.error(f"'{row.text(column)[:40]}' in '{column}' {problem}. Write dates as YYYY-MM-DD.")
    return readings[0]


def date_readings(texts: Sequence[str]) -> list[list[str]]:
    """What each date of one column could be, as YYYY[-MM[-DD]]. One 31/01/2024 settles the order for the rest."""
    readings = {text: {order: iso for order, parts in _orders(text) if (iso := _as_iso(parts))} for text in set(texts)}
    settled = {order for own in readings.values() if len(own) == 1 for order in own} - {"any"}
    allowed = settled | {"any"} if len(settled) == 1 else {"day", "month", "any"}
    return [sorted({iso for order, iso in readings[text].items() if order in allowed}) for text in texts]


def _orders(text: str) -> Iterator[tuple[_Order, list[int]]]:
    """The ways in which a date's parts could be year, month and day."""
    plain = _TIME.sub("", text[:60].strip().lower())
    if serial := _SERIAL.fullmatch(plain):
        yield "any", list((_SERIAL_ZERO + timedelta(int(serial[1]))).timetuple()[:3])
        return
    numbers = re.findall(r"\d+", re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", plain.removesuffix(".0")))
    months = [_MONTHS.index(word) + 1 for word in re.findall(r"(?<![a-z])[a-z]{3}", plain) if word in _MONTHS]
    years = [number for number in numbers if len(number) == 4]
    rest = [int(number) for number in numbers if len(number) != 4]
    if not years and len(months) + len(rest) == 3 and len(numbers[-1]) == 2 and (months or "-" not in plain):
        short = rest.pop()
        years = [str(short + (2000 if short <= _LAST_SHORT_YEAR else 1900))]
    if len(years) != 1 or len(months) + len(rest) > 2:
        return
    year = int(years[0])
    if months or numbers[0] == years[0] or len(rest) < 2:
        yield "any", [year, *months, *rest]
    else:
        yield "month", [year, *rest]
        yield "day", [year, *reversed(rest)]


def _as_iso(parts: list[int]) -> str | None:
    try:
        return date(*[*parts, 1, 1][:3]).isoformat()[: 1 + 3 * len(parts)]
    except (ValueError, OverflowError):
        return None
