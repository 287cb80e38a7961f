"""One option, by the official rule: every sign of an answer is a vote, and all votes must agree."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from hoofbeats.answers.official.final_text import Parse, final_text
from hoofbeats.answers.wrappers import Span, blanked, boxes, json_objects, unwrapped

_KEYS = ("answer", "option", "box")
_TAGGED = re.compile(r"<(answer|boxed|span)(?:\s[^<>]{0,200})?>(.{0,4000}?)</\1\s*>", re.I | re.S)
_CLOSING = re.compile(r"</\w++\s*+>")
_LEFTOVER = re.compile(r'</?(?:answer|boxed)\b|"(?:answer|option|box)"\s*:', re.I)
_COLON = r"[ \t]*+[:：]?"
_MARKER = re.compile(
    r"(?:(?P<final>\bfinal\s+answer\b|最终答案|最终选择)|\bthe\s+(?:correct|best)\s+(?:answer|option)\b|\banswer\b"
    rf"|正确答案|正确选项|答案|我选|应选|推荐选择|[是为即]选项)[ \t]*+(?:is\b|[为是])?{_COLON}",
    re.I,
)
_PROSE = re.compile(
    r"(?:\b(?:is|would\s+be|choose|select|recommend)\s+(?:option|choice)\b|选择|首选"
    rf"|(?:选项|答案|方案|医嘱|决策|策略|处理|组合)[是为]){_COLON}",
    re.I,
)
_LINE_OPENING = re.compile(r"^[ \t*_#`]*+", re.M)
_REST_OF_LINE = re.compile(r"\s*+(.{0,4000})")
_NOUN = re.compile(r"\A(?:option|选项)\s*", re.I)
_SYMBOL = r"([A-Za-z01])(?![A-Za-z0-9])"
_LEADING = re.compile(rf"{_SYMBOL}(?:\s*+(?:[/,、和或]|(?:and|or)\b)\s*+{_SYMBOL})?")
_LABELLED_LINE = re.compile(r"(\w)[.):：、]\s*+\S")


def parse_option(reply: str, options: Mapping[str, str]) -> Parse:
    """The label that a reply votes for. An option whose text is empty is known by its label alone."""
    if reply in options:
        return Parse(reply)
    text, status = final_text(reply)
    if text is None:
        return Parse(None, status)
    ballot = _Ballot(options)
    text = ballot.take_explicit(text)
    ballot.take_announced(text)
    ballot.take_lines(text)
    return ballot.result()


class _Ballot:
    def __init__(self, options: Mapping[str, str]) -> None:
        self._options = options
        self._votes: set[str] = set()
        self._fault = ""

    def take_explicit(self, text: str) -> str:
        """Count JSON fields, boxes and tags, and return the text without the JSON."""
        objects = list(json_objects(text))
        values = [str(found.value[key]) for found in objects for key in _KEYS if key in found.value]
        text = blanked(text, objects)
        tagged = _tags(text)
        values += [tag[2] for tag in tagged if tag[1].lower() != "span"]
        self._votes.update(vote for tag in tagged for vote in self._exact(tag[2]))
        bodies = [box.value for box in boxes(text)]
        for value in filter(lambda value: value is not None, [*values, *bodies]):
            self._votes.update(votes := self._exact(value))
            if not votes:
                self._fault = "malformed_explicit_answer"
        if _LEFTOVER.search(_TAGGED.sub("", text) if tagged else text):
            self._fault = "malformed_explicit_answer"
        if None in bodies:
            self._fault = "unfinished_answer_box"
        return text

    def take_announced(self, text: str) -> None:
        bodies = [*boxes(text), *(Span(*tag.span(), None) for tag in _tags(text))]
        outside = blanked(text, sorted(bodies, key=lambda span: span.start))
        openings = {opening.end() for opening in _LINE_OPENING.finditer(text)}
        markers = [marker for marker in _MARKER.finditer(text) if outside[marker.start()] != " "]
        self._votes.update(self._after([one for one in markers if one["final"] or one.start() in openings], text))
        if not self._votes and not self._fault:
            self._votes.update(self._after([*markers, *_PROSE.finditer(text)], text))

    def take_lines(self, text: str) -> None:
        lines = [line.strip() for line in text.splitlines() if line.strip()] or [""]
        self._votes.update(self._exact(lines[-1]))
        if not self._votes:
            self._votes.update(self._exact(lines[0]))
        if not self._votes:
            labelled = (line for line in lines if (at := _LABELLED_LINE.match(line)) and at[1].upper() in self._options)
            self._votes.update(vote for line in labelled for vote in self._loose(line))
        self._votes.update(self._exact(text))

    def result(self) -> Parse:
        if self._fault:
            return Parse(None, self._fault)
        if len(self._votes) > 1:
            return Parse(None, "conflicting_answers")
        if not self._votes:
            return Parse(None, "no_final_answer")
        (vote,) = self._votes
        return Parse(vote) if vote in self._options else Parse(None, "invalid_option")

    def _after(self, markers: list[re.Match[str]], text: str) -> Iterator[str]:
        # A model caught in a loop repeats the same words after thousands of markers.
        votes = lru_cache(maxsize=64)(self._loose)
        for marker in markers:
            if rest := _REST_OF_LINE.match(text, marker.end()):
                yield from votes(rest[1])

    def _exact(self, value: str) -> list[str]:
        cleaned = unwrapped(value)
        label = _NOUN.sub("", cleaned).strip(" .。!;").upper()
        if label in self._options:
            return [label]
        words = _words(cleaned)
        return [label for label, option in self._options.items() if words and _words(unwrapped(option)) == words]

    def _loose(self, value: str) -> list[str]:
        leading = _LEADING.match(unwrapped(value))
        return self._exact(value) or [symbol.upper() for symbol in (leading.groups() if leading else ()) if symbol]


def _tags(text: str) -> list[re.Match[str]]:
    """The closed tags. The search stops at the last closing one, since an opening after it can only fail, slowly."""
    end = max((closing.end() for closing in _CLOSING.finditer(text)), default=0)
    return list(_TAGGED.finditer(text, 0, end))


def _words(text: str) -> list[str]:
    return text.strip(" .。!;").casefold().split()
