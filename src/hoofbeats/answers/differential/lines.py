"""Turn a reply into plain lines, each with its indentation and list marker set apart."""

import re
from collections.abc import Iterator

import msgspec

from hoofbeats.answers.differential.json_text import rewrite_json
from hoofbeats.answers.differential.tables import rewrite_tables
from hoofbeats.answers.differential.wording import SENTENCE_OPENER
from hoofbeats.answers.markup import single_spaced, strip_emphasis, strip_markup
from hoofbeats.answers.patterns import any_of


class Line(msgspec.Struct, frozen=True, gc=False):
    text: str
    indent: int = 0
    marker: str = ""  # the shape of its list marker: "-" for any bullet, else such as "N." or "(N)"
    number: int | None = None
    emphasis: str = ""  # the heading or bold marks that it starts with


def _at_line_start(marker: str) -> re.Pattern[str]:
    return re.compile(rf"\n( *+)\**+{marker}\** ")


_NUMBER_WORD = any_of("diagnosis disease differential rank option top no\\.")
_NUMBER = (
    rf"(?P<before>[(\[]|'?[+#] ?|(?i:{_NUMBER_WORD}) #?)?(?P<number>[0-9]{{1,3}})"
    # Bare digits start names ("3-methyl...", "46,XX"), and "1.5" is no marker.
    r"(?P<after>\.\)|[.:](?![0-9])|[)\]]|'(?= )| [-–—](?= )|(?:st|nd|rd|th)[.:]|(?(before)(?= )|(?!)))"
)
_LINE_START = re.compile(
    r"(?P<indent> *)(?:> ?)*(?P<heading>#{1,6} (?![0-9]+ ))?(?P<bullet>[-*+•–—·▪◦●‣] +|[•-](?=[A-Z]))?"
    rf"(?P<bold>\*\*|__)?(?:{_NUMBER}(?: (?P=number)\.(?= ))?|(?P<letter>\(?[a-hA-H]\)) )? *"
)
# Names can start like these markers ("E. Coli", "21 Hydroxylase"), so they count only in a reply that has
# the first two of the series. Each: the first marker, the second, any marker, and its plain form.
_AMBIGUOUS_MARKERS = [
    (_at_line_start(first), _at_line_start(second), _at_line_start(marker), plain)
    for first, second, marker, plain in [
        (r"[AaI]\.", r"(?:[Bb]|II)\.", r"(?:[A-Ja-j]|[IVX]+)\.", r"\n\1- "),
        ("1,?", "2,?", "([0-9]{1,2}),?", r"\n\1\2. "),
    ]
]
_INLINE_NUMBER = re.compile(r"[ ;,](?P<before>[(+#]?)(?P<number>[0-9]{1,2})(?P<after>[.)])(?= |[A-Z][a-z])")
_MAYBE_INLINE_NUMBER = re.compile(r"[ ;,][*(+#]*+[0-9]{1,2}[.)]")
_TAKES_A_NUMBER = re.compile(r"\b(?:type|stage|grade|class|group|factor|chromosome|of|age|day)$", re.I)
_NEW_SENTENCE = re.compile(rf" {SENTENCE_OPENER} ", re.I)
_SENTENCE_AFTER_BOLD = re.compile(r"(?<=[\w)])\*\* (?=(?!Type)[A-Z][a-z]* [a-z])")


def read_lines(reply: str) -> list[Line]:
    """The reply's lines that hold any text, with one list entry to a line."""
    # Patterns find a line by its leading line break, which is fast.
    text = "\n" + strip_markup(rewrite_json(reply))
    for first, second, marker, plain in _AMBIGUOUS_MARKERS:
        if second.search(text) and first.search(text):
            text = marker.sub(plain, text)
    lines = [_read_line(line) for line in rewrite_tables(text).split("\n") if line]
    if _MAYBE_INLINE_NUMBER.search(text):
        lines = list(_unfold_inline_lists(lines))
    return _with_first_line_aligned([line for line in lines if line.text])


def _with_first_line_aligned(lines: list[Line]) -> list[Line]:
    """Servers strip a reply's leading spaces, which leaves the rest of an indented list looking nested."""
    if lines and lines[0].number == 1:
        second = next((line for line in lines[1:] if line.number), None)
        if second and second.number == 2 and second.indent > lines[0].indent:
            lines[0] = msgspec.structs.replace(lines[0], indent=second.indent)
    return lines


def _read_line(raw: str) -> Line:
    start = _LINE_START.match(raw)
    assert start is not None  # every part of the pattern is optional
    indent, heading, bullet, bold, before, number, after, letter = start.groups("")
    text = raw[start.end() :]
    emphasis = heading or bold or ("**" if text.startswith("**") else "")
    text = single_spaced(strip_emphasis(_SENTENCE_AFTER_BOLD.sub(": ", text) if emphasis else text))
    if not text.strip("-=*_ "):
        text = ""
    if number:
        return Line(text, len(indent), f"{before}N{after}", int(number), emphasis)
    return Line(text, len(indent), "-" if bullet or letter else "", None, emphasis)


def _unfold_inline_lists(lines: list[Line]) -> Iterator[Line]:
    line_starts = {line.number for line in lines}
    for line in lines:
        # In "1. Long QT syndrome 2. Often fatal", a line that starts "2." shows that this 2 is no marker.
        if line.number is not None and line.number + 1 in line_starts:
            yield line
        else:
            yield from _unfold(line)


def _unfold(line: Line) -> list[Line]:
    """Split a line at each marker that counts on from the one before, in the same shape."""
    text = line.text
    parts = []
    current, start = line, 0
    for found in _INLINE_NUMBER.finditer(text):
        marker, number = f"{found['before']}N{found['after']}", int(found["number"])
        if (
            number == (current.number or 0) + 1
            and (current.number is None or marker == current.marker)
            and not _TAKES_A_NUMBER.search(text, max(0, found.start() - 12), found.start())
            and not _NEW_SENTENCE.match(text, found.end())
        ):
            parts.append(msgspec.structs.replace(current, text=text[start : found.start()].strip()))
            current, start = Line("", line.indent, marker, number), found.end()
    if line.number is None and len(parts) == 1 and not parts[0].text.endswith(":"):
        return [line]  # a lone "1." ends a sentence, unless it was announced
    return [*parts, msgspec.structs.replace(current, text=text[start:].strip())]
