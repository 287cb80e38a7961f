"""Rewrite the JSON in a reply as headings and numbered lines.

Models cut JSON off, leave trailing commas and use Python's quotes, so a strict decoder will not do.
"""

import re
from collections.abc import Iterator
from typing import TypeAlias

import msgspec

from hoofbeats.answers.differential.topics import Topic, is_heading_phrase, topic_of
from hoofbeats.answers.differential.wording import sounds_clinical

_Value: TypeAlias = "str | list[_Value] | dict[str, _Value]"

_DEEPEST = 12
_OBJECT_START = r"""\{\s*+["'][^"'\n]{1,80}["'] ?:"""
_START = re.compile(rf"""(?:\[\s*+)?{_OBJECT_START}|(?:^|(?<=json )|(?<=: ))\[\s*+["']""", re.M)
_TOKEN = re.compile(
    r"""(?P<string>"(?:[^"\\]|\\.)*+"|'(?:[^'\\\n]|\\.)*+')|(?P<cut_off>".*)"""
    r"|(?P<open>[\[{])|(?P<close>[\]}])|(?P<word>[\w.+-]+)",
    re.S,
)
_WORD_BREAK = re.compile(r"_|(?<=[a-z])(?=[A-Z0-9])")
_NAME_KEY = re.compile(r"(?:\w+ )?(?:diagnosis|disease|condition|disorder|dx|name|label|title|answer)(?: name)?")
_WRAPPER_KEY = re.compile(r"results?|response|output|data|items")


def rewrite_json(text: str) -> str:
    """The text with each JSON value replaced by the lines that it stands for."""
    if "{" not in text and "[" not in text:
        return text
    pieces = []
    position = 0
    while start := _START.search(text, position):
        value, end = _parse(text, start.start())
        pieces += [text[position : start.start()], *_lines("", value)]
        position = end
    return "\n".join([*pieces, text[position:]])


def _parse(text: str, start: int) -> tuple[_Value, int]:
    """The value that opens at `start`, and its end. What is still open when the text ends is closed."""
    stack: list[tuple[str, list[_Value]]] = [("[", [])]

    def close() -> None:
        bracket, members = stack.pop()
        pairs = zip(members[::2], members[1::2], strict=False)
        fields = {key: value for key, value in pairs if isinstance(key, str)}
        stack[-1][1].append(members if bracket == "[" else fields)

    end = len(text)
    for token in _TOKEN.finditer(text, start):
        if token.lastgroup == "open":
            stack.append((token[0], []))
        elif token.lastgroup == "close":
            close()
        elif token.lastgroup != "cut_off":
            stack[-1][1].append(_unquote(token[0]) if token.lastgroup == "string" else token[0])
        if not 1 < len(stack) <= _DEEPEST:
            end = token.end()
            break
    while len(stack) > 1:
        close()
    return stack[0][1][0], end


def _unquote(literal: str) -> str:
    try:
        return msgspec.json.decode(literal, type=str)
    except (msgspec.DecodeError, UnicodeError):
        return literal[1:-1].replace("\\'", "'")


def _lines(key: str, value: _Value) -> Iterator[str]:
    label = _label(key)
    if sounds_clinical(key) and not is_heading_phrase(label):
        yield f"- {key}"
    elif _WRAPPER_KEY.fullmatch(label):
        yield from [value] if isinstance(value, str) else _lines("", value)
    elif topic_of(label) <= Topic.OTHER:
        return
    elif isinstance(value, list):
        yield f"{label}:"
        names = filter(None, map(_name, _in_rank_order(value)))
        yield from (f"{rank}. {name}" for rank, name in enumerate(names, 1))
    elif isinstance(value, dict) and not (label and _name(value)):
        for field in value.items():
            yield from _lines(*field)
    elif label.isdigit() or topic_of(label) is not Topic.UNSTATED:
        yield f"{label}: {value if isinstance(value, str) else _name(value)}"
    elif _NAME_KEY.fullmatch(label):
        yield f"diagnosis: {value}"


def _label(key: str) -> str:
    return _WORD_BREAK.sub(" ", key).lower()


def _name(entry: _Value) -> str:
    """The diagnosis that one member of an array names, or an empty string."""
    if isinstance(entry, str):
        return " ".join(entry.split())
    if isinstance(entry, list):
        return next((name for member in entry if (name := _name(member))[:1].isalpha()), "")
    named = (value for key, value in entry.items() if _NAME_KEY.fullmatch(_label(key)))
    return _name(next(named, ""))


def _in_rank_order(entries: list[_Value]) -> list[_Value]:
    ranks = [str(entry.get("rank")) if isinstance(entry, dict) else "" for entry in entries]
    if not all(rank.isdecimal() for rank in ranks):
        return entries
    return [entries[index] for index in sorted(range(len(entries)), key=lambda index: ranks[index].zfill(3))]
