"""Drafts from tables: PMC-Patients, raw cases, or dated notes that are joined for each patient."""

import hashlib
import hmac
import itertools
import re
import secrets
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from functools import cache
from pathlib import Path

from hoofbeats.benchmarks.cases.layout import Layout, header_hints
from hoofbeats.benchmarks.cases.subgroups import Subgroups
from hoofbeats.benchmarks.demographics import age_group, date_readings, only_reading, read_age, read_sex
from hoofbeats.building.drafts import Draft, Exclusion, Stage
from hoofbeats.errors import InputError
from hoofbeats.inputs.downloads import home
from hoofbeats.inputs.header import plain_name
from hoofbeats.inputs.tables import Row, cell_text, read_table

DECISION = "decision_time"
_DECISION_COLUMNS = ("decisiontime", "decisiondate", "indexdate", "indextime", "cutoff", "cutoffdate", "diagnosisdate")
_IDENTIFYING = re.compile(
    r"(patient|first|last|given|family|full|sur|fore)?name|mrn|ssn|nhs.*|.*(address|phone|email|postcode).*"
)
_CLOCK = re.compile(r"(?<![\d:+])(\d\d?):(\d\d)(?::[\d.]+)?\s*([ap]m)?", re.I)
_Moment = tuple[str, float | None]
"""A date, and the hour if it is known."""


def read_records(path: Path, columns: Mapping[str, str], until: str | None) -> Iterator[Draft | Exclusion]:
    chosen = {role: column for role, column in columns.items() if role != DECISION}
    table = (Row(path, row.number, dict(row.written)) for row in read_table(path, {}, header_hints(chosen)))
    first = next(table)
    if first.cells.keys() >= {"patient_uid", "patient", "title"}:
        yield from map(_from_pmc_patients, itertools.chain([first], table))
    else:
        yield from _Table([first, *table], chosen, columns.get(DECISION), until).drafts()


def _from_pmc_patients(row: Row) -> Draft:
    name = row.text("patient_uid")
    age = age_group(
        read_age(
            " ".join(
                str(part)
                for pair in row.cells.get("age") or ()
                for part in (pair if isinstance(pair, list) else [pair])
            )
        )
    )
    return Draft(
        id=name,
        source=f"PMC{name.partition('-')[0]}",
        text=row.text("patient"),
        title=row.text("title"),
        date=row.text("pub_date")[:10],
        licence="CC BY-NC-SA 4.0",
        citation=f"{row.text('title')}. PMID {row.text('PMID')}, through PMC-Patients",
        groups={
            group: value for group, value in {"sex": read_sex(row.text("gender")), "age_group": age}.items() if value
        },
        has_company=not name.endswith("-1"),
    )


class _Table:
    def __init__(self, rows: Sequence[Row], chosen: Mapping[str, str], decision: str | None, until: str | None) -> None:
        self._rows, self._layout = rows, Layout(rows, chosen, needed=("case",))
        by_plain = {plain_name(column): column for column in self._layout.remaining}
        if decision and plain_name(decision) not in by_plain:
            raise InputError(f"--column {DECISION}={decision}: {rows[0].path} has no such column.")
        self._decision = next(
            (
                by_plain[name]
                for name in map(plain_name, [decision] if decision else _DECISION_COLUMNS)
                if name in by_plain
            ),
            None,
        )
        self._identifying = [
            column for name, column in by_plain.items() if _IDENTIFYING.fullmatch(name)
        ] + self._layout["patient"]
        self._subgroups = Subgroups(rows, self._layout, ())
        dated = [*self._layout["date"], *filter(None, [self._decision])]
        # All the file's dates settle together whether the day or the month comes first.
        cells = [(row, column) for row in rows for column in dated if row.text(column).strip()]
        readings = date_readings([row.text(column).strip() for row, column in cells])
        self._moments = {
            (row.number, column): (only_reading(row, column, own), _hour(row.text(column)))
            for (row, column), own in zip(cells, readings, strict=True)
        }
        given = Row(Path("--until"), 1, {"date": until})
        self._until = (only_reading(given, "date", date_readings([until])[0]), _hour(until)) if until else None

    def drafts(self) -> Iterator[Draft | Exclusion]:
        patients = defaultdict(list)
        for position, row in enumerate(self._rows):
            patients[self._cell(row, "patient")].append(position)
        has_notes = (
            self._layout["patient"]
            and self._layout["date"]
            and (self._decision or self._until or len(patients) < len(self._rows))
        )
        if not has_notes:
            if (
                self._decision
                and not self._layout["date"]
                and len(patients) < len(self._rows)
                and self._layout["patient"]
            ):
                raise InputError(
                    f"{self._rows[0].path} has a decision time but no dates. Name them with --column date=YOURS."
                )
            yield from (
                self._draft([at], self._cell(row, "case"), self._moment(row)) for at, row in enumerate(self._rows)
            )
        elif "" in patients:
            raise self._rows[patients[""][0]].error("this note names no patient. Fill it in, or delete the row.")
        else:
            yield from map(self._joined, patients.values())

    def _joined(self, positions: list[int]) -> Draft | Exclusion:
        rows = [self._rows[at] for at in positions]
        decisions = {self._moments[key] for row in rows if (key := (row.number, self._decision or "")) in self._moments}
        decision = min(decisions, key=_in_order, default=self._until)
        notes = []
        for row in (row for row in rows if self._cell(row, "case")):
            if (moment := self._moment(row)) is None or len(moment[0]) < len("YYYY-MM-DD"):
                raise row.error("this note has no whole date, so it may be later than the decision. Give it one.")
            notes += [(moment, self._cell(row, "case"))] * (decision is None or _is_by(moment, decision))
        notes.sort(key=lambda note: _in_order(note[0]))
        days = [(date.fromisoformat(day) - date.fromisoformat(notes[0][0][0])).days + 1 for (day, _), _ in notes]
        text = "\n\n".join(f"Day {day}: {note}" for day, (_, note) in zip(days, notes, strict=True))
        draft = self._draft(positions, text, decision or (notes[-1][0] if notes else None))
        draft.id = draft.patient_id
        if self._decision and decision is None:
            return draft.excluded(Stage.FOUND, "the patient has no decision time")
        if len({self._cell(row, "diagnosis").casefold() for row in rows} - {""}) > 1:
            return draft.excluded(Stage.DIAGNOSED, "the patient's rows give different diagnoses")
        return draft if notes else draft.excluded(Stage.FOUND, "no note is dated by the decision time")

    def _draft(self, positions: Sequence[int], text: str, moment: _Moment | None) -> Draft:
        rows = [self._rows[at] for at in positions]
        first, patient = rows[0], self._cell(rows[0], "patient")
        values: dict[str, set[str]] = defaultdict(set)
        for at in positions:
            for name, own in self._subgroups.of(at).items():
                values[name].update(own)
        is_dated = {"published", "year", self._decision, *self._layout["date"]}
        return Draft(
            id=self._cell(first, "id") or f"{first.path.stem}-{first.number}",
            source=f"{first.path.name}, row {first.number}",
            text=text,
            diagnosis=next(filter(None, (self._cell(row, "diagnosis") for row in rows)), ""),
            date=moment[0][: len("YYYY-MM")] if moment else "",
            patient_id=pseudonym(patient) if patient else "",
            # What differs between a patient's notes is about the notes.
            groups={name: own.pop() for name, own in values.items() if len(own) == 1 and name not in is_dated},
            private=True,
            identifiers=tuple(
                {cell_text(row.cells.get(column)).strip() for row in rows for column in self._identifying} - {""}
            ),
        )

    def _cell(self, row: Row, role: str) -> str:
        return "\n\n".join(filter(None, (row.text(column).strip() for column in self._layout[role])))

    def _moment(self, row: Row) -> _Moment | None:
        return self._moments.get((row.number, next(iter(self._layout["date"]), "")))


def pseudonym(patient: str) -> str:
    """The same on this machine each time, and not to be worked back from a list of record numbers."""
    return "p" + hmac.digest(_secret(home()), patient.casefold().encode(), hashlib.sha256).hex()[:12]


@cache
def _secret(folder: Path) -> bytes:
    path = folder / "pseudonym.key"
    if not path.is_file() or not path.stat().st_size:
        folder.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        path.write_bytes(secrets.token_bytes(32))
    return path.read_bytes()


def _hour(text: str) -> float | None:
    """A spreadsheet gives a bare date as midnight."""
    if not (clock := _CLOCK.search(text)):
        return None
    hour = int(clock[1]) % 12 + 12 * (clock[3].lower() == "pm") if clock[3] else int(clock[1])
    return hour + int(clock[2]) / 60 or None


def _in_order(moment: _Moment) -> tuple[str, float]:
    return moment[0], moment[1] or 0.0


def _is_by(note: _Moment, decision: _Moment) -> bool:
    """Where the decision has an hour, a note of that day counts only if it is known to be no later."""
    if note[0] != decision[0] or decision[1] is None:
        return note[0][: len(decision[0])] <= decision[0]
    return note[1] is not None and note[1] <= decision[1]
