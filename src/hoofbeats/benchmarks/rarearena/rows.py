"""RareArena's rows, in the authors' layout or the Foundation's chat layout."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from hoofbeats.benchmarks.demographics import age_group, read_date, read_sex
from hoofbeats.inputs.tables import Row, read_table
from hoofbeats.records import Case
from hoofbeats.vocabulary import load_vocabulary

ORPHA_ID = "orpha_id"
_COLUMNS = {
    "_id": ("ID", "case_id"),
    "case_report": (),
    "test_results": (),
    "diagnosis": (),
    "Orpha_name": (),
    "Orpha_id": ("orphanetID",),
    "age": (),
    "gender": ("sex",),
    "pub_date": (),
    "messages": (),
    "metadata": (),
}
_BEFORE_TESTS = "\n\nTest Results:\n"
_AGE_PART = re.compile(r"(\d+(?:\.\d+)?)\W*(year|month|week|day|hour)?", re.IGNORECASE)
_PER_YEAR = {"": 1, "year": 1, "month": 12, "week": 52.18, "day": 365.25, "hour": 8766}


class Report(Struct, frozen=True, gc=False):
    id: str
    story: str
    test_results: str
    diagnosis: str
    orpha_id: str
    orpha_name: str = ""
    age: float | None = None
    sex: str = ""
    published: str = ""


def read_reports(paths: Sequence[Path]) -> list[Report]:
    reports: dict[str, Report] = {}
    for row in (row for path in paths for row in read_table(path, {}, _COLUMNS)):
        report = _from_chat(row) if "messages" in row.cells else _from_columns(row)
        if not (report.id and report.diagnosis):
            raise row.error("RareArena's rows have '_id' and 'diagnosis', or 'messages' and 'metadata'. Check --data.")
        if reports.setdefault(report.id, report) is not report:
            raise row.error(f"the id '{report.id}' is also in an earlier row. Keep one.")
    return list(reports.values())


def with_facts_from(originals: Sequence[Report], reports: Sequence[Report]) -> list[Report]:
    """The Foundation's rows lack these facts; the authors' have them under the same ids."""
    by_id = {original.id: original for original in originals}
    return [
        replace(report, orpha_name=known.orpha_name, age=known.age, sex=known.sex, published=known.published)
        if (known := by_id.get(report.id))
        else report
        for report in reports
    ]


def as_cases(reports: Sequence[Report], *, with_tests: bool) -> list[Case]:
    vocabulary = load_vocabulary()

    @cache
    def categories(orpha_id: str, name: str) -> tuple[str, ...]:
        concept = vocabulary.by_id(f"ORPHA:{orpha_id}") or vocabulary.link(name)
        return (concept and vocabulary.categories(concept)) or ("uncategorised",)

    def groups(report: Report) -> dict[str, tuple[str, ...]]:
        facts = {
            ORPHA_ID: report.orpha_id,
            "age_group": age_group(report.age),
            "sex": report.sex,
            "published": report.published,
            "year": report.published[:4],
        }
        category = categories(report.orpha_id, report.orpha_name or report.diagnosis)
        return {"category": category, **{name: (value,) for name, value in facts.items() if value}}

    return [
        Case(
            report.id,
            f"{report.story} {report.test_results}" if with_tests else report.story,
            report.diagnosis,
            # An id is an article's number, a hyphen and a patient's.
            cluster=report.id.rpartition("-")[0] or None,
            groups=groups(report),
        )
        for report in reports
    ]


def _from_columns(row: Row) -> Report:
    return Report(
        row.text("_id").strip(),
        row.text("case_report"),
        row.text("test_results"),
        " ".join((row.text("diagnosis") or row.text("Orpha_name")).split()),
        _digits(row.text("Orpha_id")),
        row.text("Orpha_name"),
        _years(row.cells.get("age")),
        read_sex(row.text("gender")),
        read_date(row, "pub_date"),
    )


def _from_chat(row: Row) -> Report:
    """Only the user's message is the case. The assistant's holds the gold, and is never sent."""
    try:
        said = {message["role"]: message["content"] for message in row.cells["messages"]}
        story, _, test_results = said["user"].partition(_BEFORE_TESTS)
        gold = said["assistant"].partition("**")[2].rpartition("**")[0]
        metadata = row.cells["metadata"]
        name, orpha_id = str(metadata["case_id"]), str(metadata.get("disease_id") or "")
    except (KeyError, TypeError, AttributeError) as error:
        raise row.error("a chat row needs a user message, an assistant message and metadata with case_id.") from error
    if not gold.strip():
        raise row.error("the assistant's message has no diagnosis between ** and **. Check --data.")
    return Report(name, story, test_results, " ".join(gold.split()), _digits(orpha_id))


def _digits(orpha_id: str) -> str:
    return re.sub(r"(?i)^orpha(net)?\W?|\.0$", "", orpha_id.strip())


def _years(age: Any) -> float | None:
    """An age is a list of numbers with units, such as 2 years and 10 months."""
    parts = _AGE_PART.findall(str(age))
    return sum(float(number) / _PER_YEAR[unit.lower()] for number, unit in parts) if parts else None
