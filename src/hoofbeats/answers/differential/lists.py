"""Gather a reply's lines into lists, each with the topic that it was given."""

import re

import msgspec

from hoofbeats.answers.differential.lines import Line
from hoofbeats.answers.differential.names import is_bare, is_subject, read_name
from hoofbeats.answers.differential.topics import Topic, is_group_heading, is_heading_phrase, topic_of
from hoofbeats.answers.differential.wording import sounds_clinical

_NESTING_INDENT = 2
_LISTS_TO_LOOK_BACK = 8
_CLINICAL_SHARE = 0.4
_VAGUE_ENTRY = re.compile(r"((?:\w+ ){0,2}(?:disease|disorder|condition|syndrome)(?: \d+)?)[.;]?", re.I)


class Listing(msgspec.Struct):
    """A numbered or bulleted list, or a run of unmarked lines that each start with a name."""

    topic: Topic
    start: int  # the index of its first line
    last: Line
    names: list[str]

    @property
    def is_numbered(self) -> bool:
        return self.last.number is not None

    @property
    def sounds_clinical(self) -> bool:
        return sum(map(sounds_clinical, self.names)) >= _CLINICAL_SHARE * len(self.names)


def find_lists(lines: list[Line]) -> list[Listing]:
    """The lists that name anything, without what is nested under their entries."""
    outline = _Outline()
    for index, line in enumerate(lines):
        outline.add(index, line)
    return [listing for listing in outline.listings if listing.names]


class _Outline:
    def __init__(self) -> None:
        self.listings: list[Listing] = []
        self._topic = Topic.UNSTATED
        self._open: Listing | None = None  # the list that no heading has ended yet
        self._aside: Line | None = None  # the last plain text since that list's latest entry

    def add(self, index: int, line: Line) -> None:
        if self._open and _is_nested(line, self._open.last):
            return
        name = read_name(line.text) or _vague_entry(line)
        if _is_heading(line) if name is None else not line.marker and is_group_heading(name):
            self._begin_section(topic_of(line.text))
        elif line.marker or (name and self._is_title(index, line, name)):
            self._add_entry(index, line, name)
        elif line.text.endswith(":"):
            self._begin_section(topic_of(line.text))
        elif self._open is None:
            self._read_introduction(line)
        else:
            self._aside = line

    def _begin_section(self, topic: Topic) -> None:
        # "Ranked by fit:" under the heading "Differential" changes nothing.
        if self._open or topic is not Topic.UNSTATED:
            is_restated = not self._open and self._topic is Topic.FINAL and topic >= Topic.DIAGNOSES
            self._topic = Topic.FINAL if is_restated else topic
        self._open = self._aside = None

    def _read_introduction(self, line: Line) -> None:
        """A plain sentence can announce diagnoses, but only a heading can announce anything else."""
        if self._topic is Topic.UNSTATED or line.text.lower().startswith("here"):
            self._topic = max(self._topic, topic_of(line.text))

    def _is_title(self, index: int, line: Line, name: str) -> bool:
        """Whether an unmarked line is an entry, and not the text that explains one."""
        if self._open and (self._open.is_numbered or _prominence(line) < _prominence(self._open.last)):
            return False
        if is_bare(line.text):
            return True
        is_set_off = bool(line.emphasis) or line.text[len(name) :].startswith((":", " -", " –", " —", "—", " ("))
        opens_reply = index == 0 and not is_subject(line.text)
        is_first_sentence = not self.listings and line.text.startswith(f"{name}.")
        return (is_set_off or opens_reply or is_first_sentence) and sounds_clinical(name)

    def _add_entry(self, index: int, line: Line, name: str | None) -> None:
        if self._aside and self._open and _breaks_off(self._open.last, line, name):
            self._begin_section(topic_of(self._aside.text))
        listing = self._continued_by(line)
        if listing is None:
            listing = Listing(self._topic, index, line, [])
            self.listings.append(listing)
        while self.listings[-1] is not listing:
            self.listings.pop()  # what came between two entries explained the first
        listing.last = line
        if name:
            listing.names.append(name)
        self._open, self._aside = listing, None

    def _continued_by(self, line: Line) -> Listing | None:
        current = self._open
        if current and _has_same_shape(line, current.last) and _counts_on(line, current.last):
            return current
        earlier = self.listings[: -_LISTS_TO_LOOK_BACK - 1 : -1]
        if line.number is None:
            if line.emphasis and not line.marker and self._topic <= Topic.UNSTATED:
                return next((listing for listing in earlier if _has_same_shape(line, listing.last)), None)
            is_next = current and not current.is_numbered and line.marker == current.last.marker
            return current if is_next else None
        if line.number == 1:
            return None
        # Small models skip and repeat numbers, so the best fit will do.
        fits = [
            listing
            for listing in earlier
            if listing.last.number is not None and (listing is current or listing.last.number < line.number)
        ]
        return max(
            fits,
            key=lambda listing: (_has_same_shape(line, listing.last), _counts_on(line, listing.last)),
            default=None,
        )


def _vague_entry(line: Line) -> str | None:
    """Keep "1. Rare disease" in its place, so that the entries after it do not move up."""
    vague = _VAGUE_ENTRY.fullmatch(line.text) if line.number else None
    return vague[1] if vague else None


def _is_heading(line: Line) -> bool:
    if line.marker:
        return is_heading_phrase(line.text.rstrip(":")) or line.text.endswith(":")
    return line.text.endswith(":") or is_heading_phrase(line.text.partition(":")[0]) or "#" in line.emphasis


def _is_nested(line: Line, entry: Line) -> bool:
    if line.indent >= entry.indent + _NESTING_INDENT:
        return True
    if line.marker != "-" or entry.marker == "-":
        return False
    return entry.number is not None or sounds_clinical(read_name(entry.text) or "")


def _breaks_off(previous: Line, entry: Line, name: str | None) -> bool:
    """Whether an entry starts afresh, so that the text before it was an introduction."""
    if entry.number is not None:
        return entry.number == 1 and previous.number != 1
    return entry.marker == "-" and not sounds_clinical(name or "")


def _prominence(line: Line) -> int:
    if line.marker:
        return 1
    return {"": 0, "*": 2, "_": 2, "#": 3}[line.emphasis[:1]]


def _has_same_shape(line: Line, other: Line) -> bool:
    return line.marker == other.marker and line.emphasis == other.emphasis


def _counts_on(line: Line, previous: Line) -> bool:
    if line.number is None or previous.number is None:
        return True
    # Markdown lets every entry be numbered 1.
    return line.number == previous.number + 1 or line.number == previous.number == 1
