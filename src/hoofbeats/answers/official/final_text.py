"""The part of a reply that the official scorer reads. Unlike `split_reasoning`, it rejects any irregular marking."""

import re
from typing import NamedTuple

from hoofbeats.answers.reasoning import FLAT_ANALYSIS


class Parse(NamedTuple):
    value: str | None
    status: str = "ok"
    """The official scorer's code for why there is no value."""


_FINAL_CHANNEL = re.compile(r"<\|channel\|>\s*final\s*(?:<\|constrain\|>\s*\w+\s*)?<\|message\|>")
_FLAT_FINAL = re.compile(r"assistant ?final")
_FINAL_HEADING = re.compile(
    r"^[ \t]*+#{1,6}[ \t]*+(?:final response|final answer|最终回答|最终答案)[ \t]*+[:：]?[ \t\r]*+$", re.I | re.M
)
_FLAT_ANALYSIS = re.compile(rf"{FLAT_ANALYSIS}(?=[A-Z\n<])")
_ANALYSIS_CHANNEL = re.compile(r"<\|channel\|>\s*analysis")
_THINKING_HEADING = re.compile(r"#{1,6}[ \t]*+thinking[ \t]*+[:：]?[ \t\r]*+$", re.I | re.M)
_TAG = re.compile(r"<(/?)(think(?:ing)?)\s*>", re.I)
_END_TOKEN = re.compile(r"<\|(?:im_end|eot_id|endoftext|return|fim_suffix|end)\|>")


def final_text(reply: str) -> Parse:
    text = reply.strip()
    is_flat = _FLAT_ANALYSIS.match(text) or _FLAT_FINAL.match(text)
    markers = [_FINAL_CHANNEL, *([_FLAT_FINAL] if is_flat else []), _FINAL_HEADING]
    sections = next((sections for marker in markers if len(sections := marker.split(text)) > 1), [text])
    if len(sections) > 2:
        return Parse(None, "multiple_final_channels")
    if len(sections) == 1 and (is_flat or _ANALYSIS_CHANNEL.search(text)):
        return Parse(None, "unfinished_analysis_channel")
    if len(sections) == 1 and _THINKING_HEADING.match(text):
        return Parse(None, "unfinished_markdown_reasoning")
    return _outside_tags(sections[-1])


def _outside_tags(text: str) -> Parse:
    kept: list[str] = []
    opened: list[str] = []
    position = 0
    for tag in _TAG.finditer(text):
        if not opened:
            kept.append(text[position : tag.start()])
        position = tag.end()
        if not tag[1]:
            opened.append(tag[2].lower())
        elif not opened:
            kept.clear()
        elif opened.pop() != tag[2].lower():
            return Parse(None, "mismatched_reasoning_tags")
    if opened:
        return Parse(None, "unfinished_reasoning")
    final = _END_TOKEN.sub("", "".join([*kept, text[position:]])).strip()
    return Parse(final) if final else Parse(None, "empty_final")
