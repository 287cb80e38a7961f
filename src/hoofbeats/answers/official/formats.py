"""The official rules for replies in a fixed format: a set of options, a stage, a JSON object."""

import re
from collections.abc import Collection
from typing import Any

from hoofbeats.answers.official.final_text import Parse, final_text
from hoofbeats.answers.stage import STAGES, stage_fields
from hoofbeats.answers.wrappers import boxes, json_at, unwrapped

_LETTERS = re.compile(r"[A-Z](?:\s*+[,+、;]?\s*+[A-Z])*+")


def parse_option_set(reply: str, labels: Collection[str]) -> Parse:
    """The chosen letters, in order and joined by commas."""
    text, status = final_text(reply)
    if text is None:
        return Parse(None, status)
    bodies = [box.value for box in boxes(text)] or [text]
    if None in bodies:
        return Parse(None, "unfinished_answer_box")
    return _agreed({_option_set(body, labels) for body in bodies}, "invalid_option_set", "conflicting_answers")


def parse_stage(reply: str, axis: str) -> Parse:
    """The category on the axis `T` or `N`."""
    text, status = final_text(reply)
    if text is None:
        return Parse(None, status)

    def stage(value: str) -> str | None:
        spelled = "".join(value.split()).upper()
        return spelled if spelled in STAGES[axis] else None

    if fields := stage_fields(text, axis):
        return _agreed(set(map(stage, fields)), "invalid_stage_field", "conflicting_stage_fields")
    return _agreed({stage(unwrapped(text))}, "no_final_stage", "")


def parse_object(reply: str) -> tuple[dict[str, Any], str]:
    """The one JSON object in a reply, or an empty one, with the official status."""
    text, status = final_text(reply)
    if text is None:
        return {}, status
    objects = []
    position = 0
    while (start := text.find("{", position)) >= 0:
        found = json_at(text, start)
        if found is None:
            return {}, "invalid_json"
        objects.append(found.value)
        position = found.end
    if not objects:
        return {}, "missing_json"
    return ({}, "conflicting_json") if any(other != objects[0] for other in objects[1:]) else (objects[0], "ok")


def _option_set(value: str, labels: Collection[str]) -> str | None:
    cleaned = unwrapped(value).upper()
    letters = re.findall("[A-Z]", cleaned) if _LETTERS.fullmatch(cleaned) else []
    is_valid = letters and len(set(letters)) == len(letters) and all(letter in labels for letter in letters)
    return ",".join(sorted(letters)) if is_valid else None


def _agreed(values: set[str | None], if_invalid: str, if_several: str) -> Parse:
    if None in values:
        return Parse(None, if_invalid)
    return Parse(None, if_several) if len(values) > 1 else Parse(values.pop())
