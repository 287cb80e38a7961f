"""Find the structures that hold an answer: JSON objects, TeX boxes and named fields.

The careful readers and NPCBench's official rules share these, and differ in what they make of them.
"""

import json
import re
import unicodedata
from collections.abc import Iterator
from typing import Any, NamedTuple

from hoofbeats.answers.patterns import TEX_STYLES

BOX = re.compile(r"\\boxed\s*\{")
_BRACE = re.compile(r"[{}]")
_OBJECT_START = re.compile(r'(?:\[\s*+)?\{(?=\s*+")')
_MOST_BROKEN_OBJECTS = 200
_FENCED = re.compile(r"```(?:[\w+-]*+[ \t\r]*\n)?(.*)```", re.S)
_WRAPPED = re.compile(
    rf"<(b|strong|em|i)>(.*)</\1>|\\(?:boxed|{TEX_STYLES})\s*\{{(.*)\}}|\((.*)\)|\[(.*)\]|\{{(.*)\}}", re.S | re.I
)
_DEEPEST_WRAPPING = 20
_STRING = r'"(?:[^"\\]|\\.)*+"'


class Span(NamedTuple):
    start: int
    end: int
    value: Any


def _without_conflicts(pairs: list[tuple[str, object]]) -> dict[str, object]:
    fields = dict(pairs)
    if any(fields[key] is not value and fields[key] != value for key, value in pairs):
        raise ValueError("a repeated key changes its value")
    return fields


_decode = json.JSONDecoder(object_pairs_hook=_without_conflicts).raw_decode


def json_at(text: str, start: int) -> Span | None:
    """The complete JSON value that starts here."""
    try:
        value, end = _decode(text, start)
    except (ValueError, RecursionError):
        return None
    return Span(start, end, value)


def json_objects(text: str) -> Iterator[Span]:
    """Each complete object that is in no other. Those of one array share the array's span."""
    position = broken = 0
    while broken < _MOST_BROKEN_OBJECTS and (start := _OBJECT_START.search(text, position)):
        if found := json_at(text, start.start()):
            members = found.value if isinstance(found.value, list) else [found.value]
            yield from (found._replace(value=member) for member in members if isinstance(member, dict))
            position = found.end
        else:
            position, broken = start.start() + 1, broken + 1


def boxes(text: str) -> Iterator[Span]:
    """The body of each outermost `\\boxed{}`; None for one that never closes."""
    position = 0
    while box := BOX.search(text, position):
        depth = 1
        for brace in _BRACE.finditer(text, box.end()):
            depth += 1 if brace[0] == "{" else -1
            if not depth:
                position = brace.end()
                yield Span(box.start(), position, text[box.end() : brace.start()])
                break
        else:
            yield Span(box.start(), len(text), None)
            return


def field_values(text: str, key: str) -> Iterator[str]:
    """The values of the top-level fields whose key matches a pattern, in JSON that may be bare, broken or cut off."""
    field = rf"""(?:\A|(?<=[\n,{{]))[ \t\r]*+(["']?)(?:{key})\1\s*+:\s*+(?P<value>{_STRING}|'[^'\n]*'|[^\s,}}]*)"""
    depth = 0
    for token in re.finditer(rf'{field}|{_STRING}|".*|[{{}}]', text, re.S):
        if (value := token["value"]) is None:
            depth = max(0, depth + (token[0] == "{") - (token[0] == "}"))
        elif depth <= 1:
            yield value[1:-1] if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'" else value


def unwrapped(value: str) -> str:
    """A value without the fence, emphasis, TeX and brackets that enclose all of it."""
    value = unicodedata.normalize("NFKC", value).strip()
    if fenced := _FENCED.fullmatch(value):
        value = fenced[1]
    value = value.strip().strip("`*_#$").strip()
    for _ in range(_DEEPEST_WRAPPING):
        wrapped = _WRAPPED.fullmatch(value)
        if wrapped is None:
            break
        value = wrapped[wrapped.lastindex or 0].strip()
    return value


def blanked(text: str, spans: list[Span]) -> str:
    """The text with spaces in place of the spans, which come in order."""
    pieces, position = [], 0
    for start, end, _ in spans:
        if start >= position:
            pieces += [text[position:start], " " * (end - start)]
            position = end
    return "".join([*pieces, text[position:]])
