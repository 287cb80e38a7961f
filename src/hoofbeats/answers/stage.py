"""Read a tumour's T or N category, which a reply about MRI must not confuse with T1 and T2 images."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from hoofbeats.answers.markers import Firmness, find_markers
from hoofbeats.answers.markup import plain_text
from hoofbeats.answers.no_answer import declines
from hoofbeats.answers.patterns import any_of, skip
from hoofbeats.answers.stance import is_negated, stands
from hoofbeats.answers.wrappers import field_values

STAGES = {"T": ("T1", "T2", "T3", "T4"), "N": ("N0", "N1", "N2", "N3")}

_SEQUENCE = any_of(
    r"w(?:i|eighted)? images? imaging sequences? signal scans? slices? mri? views? maps? fs flair",
    r"(?:hyper|hypo|iso)\w* (?:post|pre)\w* contrast enhanc\w+ fat axial coronal sagittal",
)
_IN_CHINESE = "加权|序列|信号|增强|图像|平扫|压脂|像|[高低等]信号"
_IMAGES = rf"(?:(?:, ?| and | ?[/和及与] ?)T[12])*[ -]?(?:{_SEQUENCE}\b|\+ ?c|{_IN_CHINESE})"
_SEEN_ON = re.compile(r"\b(?:on|axial|coronal|sagittal|enhanced|contrast) (?:the )?\Z|[轴状]位\Z", re.I)
_HEDGE = r" ?(?:[-–/~或至到]者?|,? ?\(?(?:or|to|vs\.?|versus)(?: possibly| maybe| perhaps)?) ?"
_LEAD_IN = re.compile(r"""(?:[\s"'(\[:]|(?:an?|the|stage|category|clinical|likely|probably|most) ){0,12}""", re.I)
_T_PART = re.compile(r"[cpry]{0,2}T[0-4x][a-d]? ?", re.I)
_BARE_NUMBER = re.compile(r"""([0-4])[a-d]?(?=["']|\.?$|[,}])""", re.M)


class _Mention(NamedTuple):
    start: int
    stage: str | None
    """None where it hedges between stages."""


def stage_fields(text: str, axis: str) -> list[str]:
    """The values of the fields named for this axis, such as `"T_stage": "T3"`."""
    return list(field_values(text, f"[{axis}{axis.lower()}](?:[_ ]stage)?"))


def read_stage(text: str, axis: str) -> str | None:
    """The one category on the axis `T` or `N` that a visible reply gives, without prefix or subdivision."""
    if text in STAGES[axis]:
        return text
    # A JSON reply's field outranks whatever its other fields say.
    if text.rstrip("`\n ").endswith("}") and (stage := read_stage_field(text, axis)):
        return stage
    stages = next(filter(None, _Reply(plain_text(text), axis).evidence()), [])
    return stages[0] if len(set(stages)) == 1 else None


def read_stage_field(text: str, axis: str) -> str | None:
    """The category in a reply's last field for it, which stands even if the reply was cut off later."""
    fields = stage_fields(text, axis)
    return _Reply(fields[-1], axis).at(0) if fields else None


@cache
def _patterns(axis: str) -> tuple[re.Pattern[str], re.Pattern[str], re.Pattern[str]]:
    """A mention of a category, the announcement of one on this axis, and of a stage on any."""
    start = rf"(?:(?<![a-z0-9])[cpry]{{0,2}}|(?<=T[0-4x])|(?<=T[0-4][a-d])){axis} ?"
    mention = rf"{start}([0-4])(?!{_IMAGES})[a-d]?(?![0-9a-ln-z](?<!n)|n[a-wyz])(?:{_HEDGE}c?{axis}?([0-4])(?![0-9]))?"
    is_ = r"""["']?(?: ?\([^()\n]{1,40}\))?(?: (?:is|would be|of|as)\b| ?[:=]| [-–—]|应?[为是]|\n)"""
    stage = r"(?:stag(?:e|ing)|category|classification|分期)"
    return (
        re.compile(mention, re.I),
        re.compile(rf"""(?<![a-z]){axis}(?:[ _-]?{stage}{is_}|["']? ?[:=])""", re.I),
        re.compile(rf"(?:{stage}|staged|classified|tnm|conclusion|结论){is_}|\bstage\b|判定为|考虑为?|符合|属于", re.I),
    )


class _Reply:
    def __init__(self, text: str, axis: str) -> None:
        self._text = text
        self._axis = axis
        self._mention, self._field, self._any_stage = _patterns(axis)
        self._mentions = {
            found.start(): _Mention(found.start(), f"{axis}{found[1]}" if found[2] in (None, found[1]) else None)
            for found in self._mention.finditer(text)
            if stands(text, found.end()) and not _SEEN_ON.search(text, max(0, found.start() - 16), found.start())
        }

    def at(self, position: int) -> str | None:
        return next((mention.stage for mention in self._announced([position], numbers=True)), None)

    def evidence(self) -> Iterator[list[str | None]]:
        """Each kind, firmest first. A statement may be revised, so only the last one counts."""
        text = self._text
        stated = self._announced(self._after(self._field), numbers=True) + self._marked(Firmness.STATED)
        yield [mention.stage for mention in sorted(stated, key=lambda mention: mention.start)[-1:]]
        favoured = self._announced(self._after(self._any_stage)) + self._marked(Firmness.FAVOURED)
        yield [mention.stage for mention in sorted(favoured, key=lambda mention: mention.start)[-1:]]
        lines = (self._mention.fullmatch(text, *line.span(1)) for line in re.finditer(r"(?m)^(.{2,6}?)[.。]?$", text))
        yield [mention.stage for mention in self._announced([line.start() for line in lines if line])]
        yield [mention.stage for mention in self._marked(Firmness.SUGGESTED)]
        if not declines(text):
            yield [mention.stage for start, mention in self._mentions.items() if not is_negated(text, start)]

    def _after(self, marker: re.Pattern[str]) -> list[int]:
        return [found.end() for found in marker.finditer(self._text) if not is_negated(self._text, found.start())]

    def _marked(self, firmness: Firmness) -> list[_Mention]:
        return self._announced([marker.answer_start for marker in find_markers(self._text, firmness)])

    def _announced(self, positions: list[int], *, numbers: bool = False) -> list[_Mention]:
        announced = []
        for start in (skip(_LEAD_IN, self._text, position) for position in positions):
            # In "T3N1M0", the N category comes a little after the marker.
            if mention := self._mentions.get(start) or self._mentions.get(skip(_T_PART, self._text, start)):
                announced.append(mention)
            elif numbers and (number := _BARE_NUMBER.match(self._text, start)):
                announced.append(_Mention(start, f"{self._axis}{number[1]}"))
        return announced
