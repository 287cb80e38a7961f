"""Replies and verdicts in the files that NPCBench's official scorer reads."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from hoofbeats.errors import InputError
from hoofbeats.exports.order import Export, Written
from hoofbeats.grading.rubric import MET, NO_VERDICT, Rubric
from hoofbeats.records import Finish, Item
from hoofbeats.study import Study

_FILES = {
    "path": "L3-Path",
    "seq": "L3-Seq",
    "struct": "L3-Struct",
    "carepath": "L6",
    "consult": "O1_responses",
}
_ID_FIELDS = {"carepath": "sample_id", "consult": "item_id"}


def write_official(export: Export) -> Written:
    """A folder for each model, protocol and repeat. A call with no reply is written as null, which scores as wrong."""
    study, out = export.study, export.place
    results = [result for result in export.results() if result.benchmark == "npcbench" and not result.control]
    if not results:
        raise InputError("The study has no NPCBench results. Run it first.")
    written = 0
    runs = list(dict.fromkeys((result.model, result.protocol) for result in results))
    for result in results:
        run = (result.model, result.protocol)
        name = re.sub(r"[^A-Za-z0-9.]+", "-", "-".join(run))[-100:]
        folder = out / f"{runs.index(run) + 1}-{name}" if len(runs) > 1 else out
        items = list(study.scores.items(result))
        for repeat in range(result.provenance.repeats):
            place = folder / f"repeat-{repeat + 1}" if result.provenance.repeats > 1 else folder
            own = [item for item in items if item.repeat == repeat]
            field = _ID_FIELDS.get(result.task, "id")
            rows = ({field: item.id, "response": _response(study, item)} for item in own)
            written += _write(place / f"{_FILES.get(result.task, result.task.upper())}.jsonl", rows)
            if result.task == "consult":
                written += _write(place / "O1_judgments.jsonl", (row for item in own for row in _judgments(item)))
    return Written(written, "files")


def _response(study: Study, item: Item) -> str | None:
    reply = study.replies.exchange(item.reply_id)[1] if item.reply_id else None
    return reply.text if reply and reply.finish is not Finish.FAILED else None


def _judgments(item: Item) -> Iterator[dict[str, object]]:
    for criterion, ruling in zip(Rubric.of(item).criteria, item.grade.rulings, strict=True):
        if ruling.verdict != NO_VERDICT:
            verdict = {"criteria_met": ruling.verdict == MET, "explanation": ruling.reason}
            yield {"item_id": item.id, "rubric_id": criterion.id, **verdict}


def _write(path: Path, rows: Iterable[object]) -> int:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(msgspec.json.Encoder().encode_lines(rows))
    return 1
