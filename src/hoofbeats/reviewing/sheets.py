"""The same sample as a blinded spreadsheet, for clinicians who cannot reach the server."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from hoofbeats.errors import InputError
from hoofbeats.inputs.sheets import LONGEST_CELL, new_workbook
from hoofbeats.inputs.tables import Row
from hoofbeats.reviewing.desk import Desk
from hoofbeats.reviewing.forms import Question, form_for
from hoofbeats.study.labels import NewLabel
from hoofbeats.study.subjects import Marking, Rater, Role

COLUMNS: dict[str, tuple[str, ...]] = dict.fromkeys(("code", "answer", "borderline", "comment"), ())
CANNOT_TELL = "cannot tell"
_WIDTHS = {
    "item": 6,
    "case": 70,
    "to judge": 55,
    "question": 40,
    "answer": 16,
    "borderline": 11,
    "comment": 28,
    "code": 8,
}
_BACKGROUND = ("The case", "Case", "Case and question", "Its source", "Reference")
_LINE_HEIGHT, _TALLEST_ROW = 15, 400


def write_sheets(desk: Desk, path: Path) -> list[Path]:
    """A file for each rater who has items left; with several, each name is added to the file's."""
    if path.suffix.lower() != ".xlsx":
        raise InputError(f"{path}: a sheet with drop-downs must be a workbook. End its name in .xlsx.")
    work = {
        rater: [name for name in desk.queue(rater) if name not in desk.labels_of(rater)] for rater in desk.team.values()
    }
    busy = [rater for rater, names in work.items() if names]
    files = {rater: path.with_stem(f"{path.stem}-{file_name(rater.name)}") if len(busy) > 1 else path for rater in busy}
    for file in filter(Path.exists, files.values()):
        raise InputError(f"{file} exists, and may hold labels. Read it with --import, or name another file.")
    try:
        for rater, file in files.items():
            file.touch(mode=0o600)
            with new_workbook(file) as workbook:
                _fill(workbook, desk, rater, work[rater])
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Name another place.") from error
    return list(files.values())


def file_name(name: str) -> str:
    return re.sub(r"\W+", "-", name.casefold()).strip("-")


def _fill(workbook: Any, desk: Desk, rater: Rater, subjects: Sequence[str]) -> None:
    sheet = workbook.add_worksheet("review")
    text, entry = (
        workbook.add_format({"text_wrap": True, "valign": "top", **more})
        for more in ({}, {"bg_color": "#FFF8E1", "border": 4, "num_format": "@"})
    )
    for column, (name, width) in enumerate(_WIDTHS.items()):
        sheet.set_column(column, column, width, None, {"hidden": name == "code"})
    sheet.freeze_panes(1, 0)
    sheet.write_row(0, 0, _WIDTHS, workbook.add_format({"bold": True, "bottom": 1}))
    row = 0
    for number, subject in enumerate(subjects, 1):
        form = form_for(desk.subjects[subject])
        background = [f"{one.title}: {one.text}" for one in form.passages if one.title in _BACKGROUND]
        background += (
            [f"(Its {count} images are shown only in the app.)"] if (count := len(desk.images(subject))) else []
        )
        material = [
            "\n\n".join(background),
            "\n\n".join(f"{one.title}: {one.text}" for one in form.passages if one.title not in _BACKGROUND),
        ]
        for question in form.questions:
            row += 1
            cells = [str(number), *(part[:LONGEST_CELL] for part in material), question.text]
            lines = max(
                sum(len(line) // width + 1 for line in cell.split("\n"))
                for cell, width in zip(cells, _WIDTHS.values(), strict=False)
            )
            sheet.set_row(row, min(_TALLEST_ROW, _LINE_HEIGHT * (lines + 1)))
            sheet.write_row(row, 0, cells, text)
            sheet.write_row(row, len(cells), [None] * 3, entry)
            sheet.write_string(row, len(_WIDTHS) - 1, _code(subject, question.name, rater))
            for column, offered in enumerate((_offered(question), ["yes"]), len(cells)):
                if offered:
                    sheet.data_validation(row, column, row, column, {"validate": "list", "source": offered})
            material = ["", ""]


def _offered(question: Question) -> list[str]:
    """Yes and no, where a criterion's "met" would be unclear for an error."""
    words = [text.lower() if text in ("Yes", "No") else value for value, text in question.choices.items()]
    return [*words, CANNOT_TELL] if words else []


def _code(subject: str, question: str, rater: Rater) -> str:
    """It starts with a letter, so that no spreadsheet takes it for a number."""
    return f"item/{subject}/{question}/{rater.role}/{rater.name.encode().hex()}"


def read_sheet(rows: Iterable[Row], desk: Desk) -> Iterator[NewLabel]:
    """Rows may be sorted, or left blank. A blank takes nothing back."""
    markings: dict[tuple[str, Rater], Marking] = {}
    via = ""
    for row in rows:
        said, comment, is_borderline = row.text("answer").strip(), row.text("comment").strip(), _is_ticked(row)
        if not (said or comment or is_borderline):
            continue
        subject, rater, question = _decoded(row, desk)
        earlier = label.marking if (label := desk.labels_of(rater).get(subject)) else None
        marking = markings.get((subject, rater)) or earlier or Marking()
        answers = {name: answer for name, answer in marking.answers.items() if not (said and name == question.name)}
        if said and _plain(said) != CANNOT_TELL:
            answers[question.name] = _choice(row, said, question)
        comments = marking.comment if comment in marking.comment else f"{marking.comment}\n{comment}".strip()
        markings[subject, rater] = replace(
            marking, answers=answers, borderline=marking.borderline or is_borderline, comment=comments
        )
        via = row.path.name
    return (NewLabel(subject, rater, via, marking) for (subject, rater), marking in markings.items())


def _decoded(row: Row, desk: Desk) -> tuple[str, Rater, Question]:
    try:
        _, subject, name, role, rater = row.text("code").strip().lower().split("/")
        (question,) = (one for one in form_for(desk.subjects[subject]).questions if one.name.lower() == name)
        return subject, Rater(bytes.fromhex(rater).decode(), Role(role)), question
    except (ValueError, KeyError) as error:
        raise row.error(
            "its hidden 'code' is not of this study's review. Check --study, and leave that column as it is."
        ) from error


def _choice(row: Row, said: str, question: Question) -> str:
    if not question.choices:
        return said
    for (value, text), offered in zip(question.choices.items(), _offered(question), strict=False):
        if _plain(said) in map(_plain, (value, text, offered)):
            return value
    raise row.error(
        f"'{said[:40]}' is not an answer. Use one of: {', '.join(_offered(question))}. Nothing was imported."
    )


def _is_ticked(row: Row) -> bool:
    return _plain(row.text("borderline")) not in ("", "no", "0", "-")


def _plain(said: str) -> str:
    plain = re.sub(r"[.,]0+$|\.$", "", " ".join(said.casefold().split()))
    return {"true": "yes", "y": "yes", "false": "no", "n": "no"}.get(plain, plain)
