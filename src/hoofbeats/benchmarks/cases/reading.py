"""Rows of any layout to cases."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from hoofbeats.benchmarks.cases.answers import read_answers
from hoofbeats.benchmarks.cases.cells import label, phrase, tidy, unpacked
from hoofbeats.benchmarks.cases.chat import chat_cells
from hoofbeats.benchmarks.cases.layout import Layout, header_hints
from hoofbeats.benchmarks.cases.phenopackets import is_phenopacket, phenopacket_cells
from hoofbeats.benchmarks.cases.pictures import read_images
from hoofbeats.benchmarks.cases.subgroups import Subgroups
from hoofbeats.benchmarks.disciplines import INFERRED, infer_disciplines
from hoofbeats.benchmarks.selection import named_groupings
from hoofbeats.benchmarks.setup import Setup
from hoofbeats.errors import InputError
from hoofbeats.inputs.header import plain_name
from hoofbeats.inputs.tables import Row, read_table
from hoofbeats.records import Case

_NESTED = ("metadata", "meta", "extrainfo", "subgroups", "groups")


def read_cases(paths: Sequence[Path], setup: Setup) -> tuple[list[Case], list[str]]:
    """The cases, and what their owner should know of how they were read. The notes quote no cell."""
    every_row = list(_rows(paths, setup.columns))
    layout = Layout(every_row, setup.columns)
    rows = [row for row in every_row if _is_a_case(row, layout)]
    if not rows:
        raise InputError(f"{paths[0]} has no row with a case or a diagnosis.")
    written_ids = [_cell(row, layout["id"]) for row in rows]
    ids = _distinct(written_ids)
    answers = read_answers(rows, layout)
    clusters = _clusters(ids, [_shared(row, layout, name) for row, name in zip(rows, written_ids, strict=True)])
    named = named_groupings(setup)
    subgroups = Subgroups(rows, layout, named)
    cases = [
        Case(
            ids[at],
            _story(row, layout["case"]),
            answers[at].accepted[0],
            answers[at].options,
            answers[at].gold_index,
            also_accepted=tuple(answers[at].accepted[1:]),
            images=read_images(row, layout["images"]),
            cluster=clusters[at],
            groups=subgroups.of(at),
        )
        for at, row in enumerate(rows)
    ]
    if not named.isdisjoint((INFERRED, "discipline")) and not layout.has("discipline"):
        disciplines = infer_disciplines(case.gold for case in cases)
        for case in cases:
            case.groups[INFERRED] = (disciplines[case.gold],)
    notes = [*_column_notes(layout, subgroups.unused), *subgroups.notes]
    if skipped := len(every_row) - len(rows):
        notes.append(f"Rows with neither a case nor a diagnosis were skipped: {skipped:,}.")
    if renamed := sum(bool(written) and written != name for written, name in zip(written_ids, ids, strict=True)):
        notes.append(f"Rows that repeat an id count as the same patient, and have #2, #3... added: {renamed:,}.")
    return cases, notes


def _rows(paths: Sequence[Path], chosen: Mapping[str, str]) -> Iterator[Row]:
    """Flat rows, in which a column keeps the spelling that it first had."""
    hints = header_hints(chosen)
    spellings: dict[str, str] = {}
    for row in (row for path in paths for row in read_table(path, {}, hints)):
        for written in phenopacket_cells(row) if is_phenopacket(row) else [chat_cells(row) or row.written]:
            cells: dict[str, Any] = {}
            for column, value in _flattened(written):
                usual = spellings.setdefault(plain_name(column), column)
                cells.setdefault(column if usual in cells else usual, value)
            yield Row(row.path, row.number, cells)


def _flattened(cells: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    inner: dict[str, Any] = {}
    for column, value in cells.items():
        if plain_name(column) in _NESTED and isinstance(nested := unpacked(value), dict):
            inner |= nested
        else:
            yield column, value
    yield from ((str(column), value) for column, value in inner.items())


def _is_a_case(row: Row, layout: Layout) -> bool:
    """Not a total, a line of units or a rule under the header."""
    cells = (row.cells.get(column) for column in (*layout["case"], *layout["diagnosis"]))
    return any(isinstance(cell, list) or (cell is not None and any(map(str.isalnum, str(cell)))) for cell in cells)


def _story(row: Row, columns: Sequence[str]) -> str:
    if len(columns) == 1:
        return tidy(row.text(columns[0]))
    return "\n\n".join(f"{column}: {text}" for column in columns if (text := tidy(row.text(column))))


def _cell(row: Row, columns: Sequence[str]) -> str:
    written = [phrase(row.cells.get(column)) for column in columns]
    # Only a spreadsheet's 12.0 or 1.2E+01 is respelt: an id must match the one in a file of replies.
    return "-".join(label(text) if text.endswith(".0") or "+" in text else text for text in written if label(text))


def _distinct(written: Sequence[str]) -> list[str]:
    """A row with no id is known by its place, from 0."""
    taken, counts = set(written), Counter[str]()
    ids = []
    for position, name in enumerate(written):
        stem = name or (f"row-{position}" if len(taken) > 1 else str(position))
        counts[stem] += 1
        while counts[stem] > 1 and f"{stem}#{counts[stem]}" in taken:
            counts[stem] += 1
        ids.append(stem if counts[stem] == 1 else f"{stem}#{counts[stem]}")
    return ids


def _shared(row: Row, layout: Layout, written_id: str) -> list[tuple[str, str]]:
    """What a row may have in common with others that makes them not independent."""
    shared = {"id": written_id, "patient": _cell(row, layout["patient"]), "article": _cell(row, layout["article"])}
    return [(kind, value.casefold()) for kind, value in shared.items() if value]


def _clusters(ids: Sequence[str], shared: Sequence[Sequence[tuple[str, str]]]) -> list[str]:
    """Each cluster is named after its first case, so that no patient's number enters the study."""
    firsts: dict[tuple[str, str], int] = {}
    parents = list(range(len(ids)))

    def root(at: int) -> int:
        while parents[at] != at:
            parents[at] = parents[parents[at]]
            at = parents[at]
        return at

    for at, keys in enumerate(shared):
        for key in keys:
            earlier, later = sorted((root(firsts.setdefault(key, at)), root(at)))
            parents[later] = earlier
    return [ids[root(at)] for at in range(len(ids))]


def _column_notes(layout: Layout, unused: Sequence[str]) -> Iterator[str]:
    for role, others in layout.passed_over.items():
        if others and layout[role]:
            yield f"The {role} is read from '{layout[role][0]}', not '{others[0]}'. --column {role}=YOURS changes that."
    if unused:
        yield (
            f"Columns not shown to a model, and subgroups only if --by or --where names them: {', '.join(unused)}. "
            "--column case=ONE+OTHER shows several."
        )
