"""Replies and verdicts that were made elsewhere, in the spellings of NPCBench's official files."""

import json
from collections.abc import Sequence
from pathlib import Path

from hoofbeats.answers.official import parse_object
from hoofbeats.benchmarks.pathways.form import Step
from hoofbeats.benchmarks.pathways.written import Prose
from hoofbeats.benchmarks.predictions import read_predictions
from hoofbeats.errors import InputError
from hoofbeats.grading.rubric import Verdict
from hoofbeats.inputs.tables import Row, read_table
from hoofbeats.records import Reply

_IDS = {"id": ("sample_id", "item_id", "request_id")}
_VERDICT_COLUMNS = dict.fromkeys(("criteria_met", "response", "judge_status", "explanation"), ())
_TRUTH = {"true": True, "false": False}


def read_replies(path: Path, known: Sequence[Step], wanted: Sequence[Step], *, all_required: bool) -> dict[str, Reply]:
    rows = read_predictions(path, dict.fromkeys(step.id for step in known), _IDS)
    missing = [step.id for step in wanted if step.id not in rows]
    if missing and all_required:
        raise InputError(
            f"{path} has no reply for {len(missing):,} ids, such as '{missing[0]}', so the official scorer gives no "
            "score. Add them (a null response is wrong, but allowed), or leave out --protocol paper."
        )
    return {step.id: Reply(_text(rows[step.id].cells["response"])) for step in wanted if step.id in rows}


def import_judgments(path: Path, steps: Sequence[Step]) -> None:
    """Give the steps that have a rubric their verdicts. A row that holds no clear one is a missing verdict."""
    keys = [step.key for step in steps if isinstance(step.key, Prose)]
    known = dict.fromkeys(criterion.id for key in keys for criterion in key.rubric.criteria)
    if not known:
        raise InputError("This task has no rubric, so it has no use for --judgments.")
    verdicts: dict[str, Verdict | None] = {}
    for row in read_table(path, {"rubric_id": ()}, _VERDICT_COLUMNS):
        name = row.text("rubric_id").strip()
        if name not in known:
            raise row.error(f"the data has no criterion '{name[:80]}' (they look like '{next(iter(known))}').")
        if name in verdicts:
            raise row.error(f"'{name}' has a verdict in an earlier row too. Keep one.")
        verdicts[name] = _verdict(row)
    for key in keys:
        key.imported = verdicts


def _verdict(row: Row) -> Verdict | None:
    if row.cells.get("judge_status") not in (None, "", "ok"):
        return None
    fields = row.cells
    met = fields.get("criteria_met")
    if isinstance(met, str) and row.path.suffix.lower() in (".csv", ".tsv"):
        met = _TRUTH.get(met.strip().lower())
    if not isinstance(met, bool):
        fields, _ = parse_object(_text(fields.get("response")))
        met = fields.get("criteria_met")
    return Verdict(met, _text(fields.get("explanation"))) if isinstance(met, bool) else None


def _text(value: object) -> str:
    """Whatever a row holds as a reply, as text that can be stored."""
    text = (
        value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False, default=str)
    )
    return text.encode(errors="replace").decode()
