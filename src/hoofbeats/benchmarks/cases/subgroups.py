"""The columns that say neither case nor answer, as groupings to select and break scores down by."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from hoofbeats.benchmarks.cases.cells import entries, label, phrase
from hoofbeats.benchmarks.cases.layout import Layout
from hoofbeats.benchmarks.demographics import age_group, date_readings, only_reading, read_age, read_sex
from hoofbeats.inputs.header import plain_name
from hoofbeats.inputs.tables import Row, cell_text

Groups = dict[str, tuple[str, ...]]
_Column = list[tuple[str, ...]]

_LONGEST_LABEL = 60
_MOSTLY_DISTINCT = 0.8
_SENSITIVE = re.compile(
    r"(patient|first|last|given|family|full|sur|fore)?name|patient|dob|.*(birth|address|phone|email|postcode).*"
    r"|zip(code)?|ssn|mrn|nhs.*|.*(diagnos[ie]s|icd|orpha|mondo|omim).*|dx|disease(name|id)?"
)
_PROVENANCE = frozenset(
    {"source", "citation", "licence", "mondo", "orphanet", "icd10cm", "optionsource", "screening", "testresults"}
)
_DATED = re.compile(r"(?:^|[\W_])date(?:$|[\W_])|[a-z]Date", re.IGNORECASE)


class Subgroups:
    """Subgroups reach reports and exports that hold no cases.

    So a column that could identify a patient or give away a case becomes one only when --by or --where names it.
    """

    def __init__(self, rows: Sequence[Row], layout: Layout, named: Collection[str]) -> None:
        self._rows = rows
        self._named = {*map(plain_name, named)}
        self.notes: list[str] = []
        self.unused: list[str] = []
        self._columns = dict(self._demographics(layout))
        for column in layout.remaining:
            if layout.is_built and plain_name(column) in _PROVENANCE - self._named:
                continue
            values = self._dates(column) if _DATED.search(column) else self._labels(column)
            is_answer = column in layout.passed_over["diagnosis"]
            if plain_name(column) in self._named or not (is_answer or _tells_too_much(column, values)):
                self._columns[column.strip()] = values
            elif any(values):
                self.unused.append(column)
        for column in (*layout["patient"], *layout["article"], *layout["id"], *layout["diagnosis"]):
            if plain_name(column) in self._named:
                self._columns[column] = self._labels(column)

    def of(self, position: int) -> Groups:
        return {name: values[position] for name, values in self._columns.items() if values[position]}

    def _demographics(self, layout: Layout) -> Iterator[tuple[str, _Column]]:
        """Under the names that every benchmark gives them, and under the user's own where that is asked for."""
        for column in layout["sex"][:1]:
            sexes = [_one(read_sex(label(row.cells.get(column)))) for row in self._rows]
            yield from ((name, sexes) for name in self._names("sex", column))
        for column in layout["age"][:1]:
            ages = [read_age(label(_flat(row.cells.get(column)))) for row in self._rows]
            yield "age_group", [_one(age_group(age)) for age in ages]
            exact = [_one(cell_text(age and round(age, 2))) for age in ages]
            yield from ((name, exact) for name in ("age", column) if plain_name(name) in self._named)
        for column in layout["date"][:1]:
            dates = self._dates(column, "published")
            yield from ((name, dates) for name in self._names("published", column))
            yield "year", [tuple(date[:4] for date in own) for own in dates]

    def _names(self, usual: str, column: str) -> list[str]:
        return [usual, *[column] * (plain_name(column) in self._named - {usual})]

    def _labels(self, column: str) -> _Column:
        """Values that differ only in letter case or a final full stop take their commonest spelling."""
        values = [
            [*map(label, entries(row, column, ""))]
            if isinstance(value := row.cells.get(column), list)
            else [label(value)]
            for row in self._rows
        ]
        spellings: dict[str, str] = {}
        counts = Counter(text for own in values for text in own)
        usual = {text: spellings.setdefault(text.casefold().rstrip("."), text) for text, _ in counts.most_common()}
        return [tuple(dict.fromkeys(usual[text] for text in own if text)) for own in values]

    def _dates(self, column: str, *other_names: str) -> _Column:
        """Where day and month cannot be told apart, only the year is kept, unless the user selects by the date."""
        texts = [phrase(value) if label(value := row.cells.get(column)) else "" for row in self._rows]
        readings = date_readings(texts)
        unsure = [at for at, text in enumerate(texts) if text and len(readings[at]) != 1]
        if not self._named.isdisjoint(map(plain_name, (column, *other_names))):
            for at in unsure:
                if readings[at] or any(map(str.isdigit, texts[at])):
                    only_reading(self._rows[at], column, readings[at])
        if unsure and other_names:
            self.notes.append(
                f"'{column}' has no date that can be read in one way in {len(unsure):,} of the rows (first, row "
                f"{self._rows[unsure[0]].number}), so at most their year is used. Write dates as YYYY-MM-DD."
            )
        return [_one(own[0] if len(own) == 1 else own[0][:4]) if own else () for own in readings]


def _tells_too_much(column: str, values: _Column) -> bool:
    filled = [own for own in values if own]
    return (
        bool(_SENSITIVE.fullmatch(plain_name(column)))
        or any(len(text) > _LONGEST_LABEL for own in filled for text in own)
        or len(set(filled)) > _MOSTLY_DISTINCT * len(values)
    )


def _one(value: str) -> tuple[str, ...]:
    return (value,) if value else ()


def _flat(age: object) -> object:
    """PMC-Patients gives an age as a list of numbers with units."""
    return str(age) if isinstance(age, list) else age
