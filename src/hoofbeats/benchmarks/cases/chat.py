"""Chat-format rows: the user's words are the case, and the assistant's last reply states the diagnosis."""

import re
from typing import Any

from hoofbeats.benchmarks.cases.cells import unpacked
from hoofbeats.inputs.header import plain_name
from hoofbeats.inputs.tables import Row

_TURN_COLUMNS = ("messages", "conversations", "conversation", "prompt", "completion")
_SPEAKERS = {"human": "user", "gpt": "assistant", "model": "assistant"}
_BARE_NAME = re.compile(r"(?!.*(?:diagnos|\b(?:is|has|answer)\b|\. \w|: ))[^\n*<{]*", re.IGNORECASE)


def chat_cells(row: Row) -> dict[str, Any] | None:
    """The row with its turns as the cells `prompt`, `completion` and `images`; None if it has no turns."""
    lists = {
        plain_name(column): (column, turns)
        for column, value in row.written.items()
        if plain_name(column) in _TURN_COLUMNS and isinstance(turns := unpacked(value), list)
    }
    if not lists:
        return None
    turns = [_turn(row, turn) for name in _TURN_COLUMNS if name in lists for turn in lists[name][1]]
    turns = [turn for turn in turns if turn[0] in ("user", "assistant")]
    used = {column for column, _ in lists.values()}
    cells = {column: value for column, value in row.written.items() if column not in used}
    if turns and turns[-1][0] == "assistant":
        cells["completion"] = turns.pop()[1]
    # What an assistant said on the way may name the diagnosis, so only the user's side is the case.
    cells["prompt"] = "\n\n".join(text for speaker, text, _ in turns if speaker == "user")
    if images := [image for speaker, _, own in turns if speaker == "user" for image in own]:
        cells["images"] = images
    return cells


def stated_diagnosis(reply: str) -> str:
    """A bare name is kept whole. Anything longer is read as a model's reply would be."""
    if _BARE_NAME.fullmatch(reply.strip()):
        return reply
    from hoofbeats.answers.differential import read_diagnosis
    from hoofbeats.answers.reasoning import split_reasoning

    return read_diagnosis(split_reasoning(reply)[0]) or ""


def _turn(row: Row, turn: Any) -> tuple[str, str, list[Any]]:
    """Who speaks, what they say, and the images that they show."""
    if not isinstance(turn, dict) or not isinstance(speaker := turn.get("role") or turn.get("from"), str):
        raise row.error("each message needs a 'role' and a 'content'.")
    content = turn.get("content") or turn.get("value") or ""
    parts = [
        part if isinstance(part, dict) else {"text": part}
        for part in (content if isinstance(content, list) else [content])
    ]
    text = "\n".join(str(part["text"]) for part in parts if part.get("text"))
    images = [image for part in parts for key in ("image_url", "image", "path", "url") if (image := part.get(key))]
    return _SPEAKERS.get(speaker.lower(), speaker.lower()), text, images
