"""A row for each step: the exact prompt, the raw reply, what was read from it, and its grade."""

from collections.abc import Iterator
from typing import Any

import msgspec

from hoofbeats.benchmarks.disciplines import INFERRED, infer_disciplines
from hoofbeats.exports.order import Export, Written
from hoofbeats.records import Generate, Item, Likelihood
from hoofbeats.results import Result
from hoofbeats.study import Study

_OF_RESULT = ("benchmark", "task", "model", "protocol", "reveal", "control")


def write_jsonl(export: Export) -> Written:
    return Written(export.write_lines(every_step(export)), notes=privacy_notes(export))


def every_step(export: Export) -> Iterator[dict[str, Any]]:
    results = export.results()
    return (row for result in results for row in _step_rows(export.study, result, include_cases=export.include_cases))


def privacy_notes(export: Export) -> list[str]:
    is_withheld = not export.include_cases and any(result.private for result in export.results())
    return ["The text of your own cases, and of the replies, is left out. --include-cases adds it."] * is_withheld


def _step_rows(study: Study, result: Result, *, include_cases: bool) -> Iterator[dict[str, Any]]:
    """Without `include_cases`, the rows of the user's own cases hold scores but no text."""
    shared = {name: getattr(result, name) for name in _OF_RESULT}
    items = list(study.scores.items(result))
    disciplines = infer_disciplines(item.gold for item in items) if result.benchmark == "cupcase" else {}
    for item in items:
        row = {
            **shared,
            "repeat": item.repeat,
            "id": item.id,
            "step": item.step,
            "outcome": item.outcome,
            "prompt": None,
            "reply": None,
            "answer": None,
            "score": item.score(result.primary),
            "scores": item.grade.scores,
        }
        if include_cases or not result.private:
            groups = {**item.groups, INFERRED: (disciplines[item.gold],)} if disciplines else item.groups
            rulings = [msgspec.structs.asdict(ruling) for ruling in item.grade.rulings]
            row |= {
                "answer": item.answer,
                "gold": item.gold,
                "rulings": rulings,
                "groups": groups,
                "details": item.details,
            }
            row |= _exchange(study, item)
        yield row


def _exchange(study: Study, item: Item) -> dict[str, Any]:
    if not item.reply_id:
        return {}
    request, reply = study.replies.exchange(item.reply_id)
    fields: dict[str, Any] = {
        "reply": reply.text,
        "finish": reply.finish,
        "usage": msgspec.structs.asdict(reply.usage),
        "cost": reply.cost,
    }
    fields |= {name: text for name in ("reasoning", "detail") if (text := getattr(reply, name))}
    if reply.token_ids:
        fields["token_ids"] = reply.token_ids[item.part]
    if isinstance(request, Likelihood):
        scored = reply.scored or request
        logliks = reply.logliks[item.part] if reply.logliks else None
        fields |= {
            "prompt": scored.contexts[item.part],
            "continuations": scored.continuations,
            "logliks": logliks,
        }
    elif isinstance(request, Generate):
        fields["prompt"] = request.prompt
        if request.options:
            fields["options"] = list(request.options.values())
        if images := [image.sha256 for image in request.images]:
            fields["images"] = images
    return fields
