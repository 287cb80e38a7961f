"""Labels from a file: a review sheet that has come back, or diagnoses that were labelled elsewhere."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from hoofbeats.calibration.units import RELATIONS, diagnosis_id
from hoofbeats.digests import digest
from hoofbeats.errors import InputError
from hoofbeats.grading.overrides import RELATION
from hoofbeats.inputs.tables import Row, cell_text, read_table
from hoofbeats.reviewing import sheets
from hoofbeats.reviewing.desk import Desk
from hoofbeats.study.labels import LabelBook, NewLabel, Verdicts
from hoofbeats.study.subjects import MATCH, Kind, Marking, Rater, Subject

_REQUIRED = {"gold": (), "prediction": (), "label": ("relation",)}
_OPTIONAL = {"rater": ("labelled_by",), "source": (), "label_scale": ()}
_YES_OR_NO = {"1": "yes", "yes": "yes", "true": "yes", "0": "no", "no": "no", "false": "no"}


def import_labels(book: LabelBook, path: Path) -> int:
    """All of a file or none of it. Returns how many labels were new or changed."""
    try:
        rows = list(read_table(path, _REQUIRED, _OPTIONAL))
    except InputError as as_pairs:
        try:
            rows = list(read_table(path, {name: sheets.COLUMNS[name] for name in ("code", "answer")}, sheets.COLUMNS))
        except InputError as error:
            if str(error) == str(as_pairs):
                raise
            raise InputError(f"{as_pairs} If it is a review sheet: {error}") from error
        labels = list(sheets.read_sheet(rows, Desk(book)))
    else:
        labels = _labelled_elsewhere(book, rows)
    standing = {(label.subject, label.rater): label.marking for label in book.standing()}
    new = [label for label in labels if standing.get((label.subject, label.rater)) != label.marking]
    book.add(new)
    return len(new)


def _labelled_elsewhere(book: LabelBook, rows: Sequence[Row]) -> list[NewLabel]:
    """A column such as `gpt4_label` holds a judge's verdicts on the same pairs."""
    subjects, labels = [], []
    judges: dict[str, Verdicts] = defaultdict(dict)
    repeats: Counter[tuple[str, ...]] = Counter()
    for row in (row for row in rows if row.text("label").strip()):
        gold, prediction, origin = row.text("gold"), row.text("prediction"), row.text("source") or row.path.name
        rater, answers = row.text("rater").strip() or row.path.stem, _answers(row, row.text("label"))
        # A pair that one rater labelled twice is two observations, as it was for whoever made the file.
        repeats[origin, gold, prediction, rater] += 1
        name = digest(Kind.MATCH, origin, gold, prediction, repeats[origin, gold, prediction, rater]).hex()
        kind, name = (Kind.MATCH, name) if MATCH in answers else (Kind.DIAGNOSIS, diagnosis_id(gold, prediction))
        subjects.append(
            Subject(
                name, kind, True, origin, cluster=gold, gold=gold, prediction=prediction, scale=row.text("label_scale")
            )
        )
        labels.append(NewLabel(name, Rater(rater), row.path.name, Marking(answers)))
        for column, cell in row.written.items():
            if column.lower().endswith("_label") and (said := cell_text(cell).strip().lower()) in (
                *_YES_OR_NO,
                *RELATIONS,
            ):
                judges[column[: -len("_label")]][name] = _answers(row, said)
    book.sample.keep(subjects)
    for judge, verdicts in judges.items():
        book.save_verdicts(judge, verdicts)
    return labels


def _answers(row: Row, label: str) -> dict[str, str]:
    word = label.strip().lower()
    if word not in (*_YES_OR_NO, *RELATIONS):
        raise row.error(
            f"'{label[:40]}' is no label. Use 1 or 0, or one of: {', '.join(RELATIONS)}. Nothing was imported."
        )
    return {RELATION: word} if word in RELATIONS else {MATCH: _YES_OR_NO[word]}
