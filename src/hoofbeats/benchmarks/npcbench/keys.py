"""The keys for answers about images: a slide, an MRI sequence, a structure and a stage."""

import json
import re
from collections.abc import Mapping, Sequence

from hoofbeats.answers.markup import plain_text
from hoofbeats.answers.no_answer import declines
from hoofbeats.answers.official import parse_option, parse_stage
from hoofbeats.answers.short import stated_line
from hoofbeats.answers.stage import read_stage, read_stage_field
from hoofbeats.answers.stance import is_negated, stands
from hoofbeats.benchmarks.npcbench import structures
from hoofbeats.benchmarks.npcbench.structures import implied_stage, invaded
from hoofbeats.benchmarks.pathways.failures import EVIDENCE_MISSED
from hoofbeats.benchmarks.pathways.keys import Key, Mark, OneOption, Reading
from hoofbeats.benchmarks.visible import Visible
from hoofbeats.records import Grade

STRUCTURE_F1 = "structure_f1"
BY_RULE = ("rule_on_own_findings", "rule_on_gold_findings")
"""Whether the T category that follows from the model's invasion labels, or from the gold ones, is right."""

_SLIDE_WORD = re.compile(
    r"(?P<carcinoma>\b(?:carcinomas?|cancer(?:ous)?|malignan\w+|npc|positive(?! for))\b|鼻咽癌|癌|恶性|阳性)"
    r"|\b(?:normal|benign|negative(?! for))\b|正常|良性|阴性",
    re.I,
)
_ABSENT = re.compile(r"(?:\b(?:non-?|negative for |free of |absence of )|[无未没][^,.。;\n]{0,8})\Z", re.I)
_THEN_ABSENT = re.compile(r"(?: \w+)? (?:is|are) (?:absent|not)\b", re.I)
_UNSETTLED = re.compile(
    r"\b(?:cannot|can't|not) (?:be )?(?:exclude|rule)|不能?(?:除外|排除)|\b(?:if|whether)\b|是否", re.I
)


class Slide(OneOption):
    """0 for normal tissue and 1 for carcinoma."""

    def __init__(self, gold: str) -> None:
        super().__init__({"0": "normal", "1": "carcinoma"}, [gold])

    def read(self, visible: Visible) -> Reading:
        by_label = self.read_among(["", ""], visible)
        return by_label if by_label.answer or visible.ended else Reading(_slide_in_words(plain_text(visible.text)))

    def read_officially(self, reply: str) -> Reading | None:
        return Reading(*parse_option(reply, dict.fromkeys(self.options, "")))

    def fills(self, name: str, reading: Reading) -> dict[str, str]:
        results = {"1": "支持鼻咽癌诊断", "0": "不支持鼻咽癌诊断", None: "病理结果未明"}
        return {"PATHOLOGY_RESULT": results[reading.answer]}


def _slide_in_words(text: str) -> str | None:
    if (stated := stated_line(text)) is not None:
        text = stated
    if declines(text) or _UNSETTLED.search(text):
        return None

    def is_denied(word: re.Match[str]) -> bool:
        before = _ABSENT.search(text, max(0, word.start() - 16), word.start())
        return bool(before or _THEN_ABSENT.match(text, word.end())) or is_negated(text, word.start())

    words = [(word, is_denied(word) or not stands(text, word.end())) for word in _SLIDE_WORD.finditer(text)]
    labels = {str(int(bool(word["carcinoma"]) != denied)) for word, denied in words}
    return labels.pop() if len(labels) == 1 else None


class MriSequence(OneOption):
    def __init__(self, options: Mapping[str, str], chinese: Sequence[str], gold: str) -> None:
        super().__init__(options, [gold])
        self._chinese = chinese

    def read(self, visible: Visible) -> Reading:
        reading = super().read(visible)
        return reading if reading.answer else self.read_among(self._chinese, visible)


class Structure(Key):
    def __init__(self, choices: Sequence[str], gold: str) -> None:
        self.gold = gold
        self._choices = choices

    def read(self, visible: Visible) -> Reading:
        return Reading(structures.read_structure(visible.text, self._choices, cut_off=bool(visible.ended)))

    def read_officially(self, reply: str) -> Reading | None:
        return Reading(*structures.parse_structure(reply, self._choices))

    def reply_with(self, answer: str) -> str:
        return json.dumps({"structure_id": answer})


class Stage(Key):
    """A T or N category. A T category comes with the structures that the reply calls invaded."""

    def __init__(self, gold: str, invasion: Mapping[str, object] | None = None) -> None:
        self.gold = gold
        self._axis = gold[0]
        named = ((structures.structure_named(name), label) for name, label in (invasion or {}).items())
        self.findings = {structure: label in (1, "1") for structure, label in named if structure} or None

    def read(self, visible: Visible) -> Reading:
        stage = (read_stage_field if visible.ended else read_stage)(visible.text, self._axis)
        return Reading(stage, findings=structures.read_invasion(visible.text) if self._axis == "T" else None)

    def read_officially(self, reply: str) -> Reading | None:
        """The official scorer has no rule for these findings, so they are read with care."""
        return Reading(*parse_stage(reply, self._axis), findings=structures.read_invasion(reply))

    def truth(self) -> Reading:
        return Reading(self.gold, findings=self.findings)

    def mark(self, reading: Reading) -> Mark:
        both = zip(BY_RULE, (reading.findings, self.findings), strict=True)
        scores = {name: float(implied_stage(findings) == self.gold) for name, findings in both if findings is not None}
        if self.findings:
            scores[STRUCTURE_F1] = self._f1(reading)
        overlooked = reading.findings is not None and {*invaded(self.findings)} - {*invaded(reading.findings)}
        is_too_low = reading.answer is not None and reading.answer < self.gold
        return Mark(
            reading.answer == self.gold, Grade(scores), failure=EVIDENCE_MISSED if overlooked and is_too_low else None
        )

    def is_grounded(self, reading: Reading) -> bool:
        """Every invasion label is right; or, where the data has none, the labels imply the stage."""
        if reading.findings is None:
            return False
        if self.findings is None:
            return implied_stage(reading.findings) == reading.answer
        return [name for name in invaded(reading.findings) if name in self.findings] == invaded(self.findings)

    def _f1(self, reading: Reading) -> float:
        gold = set(invaded(self.findings))
        reported = set(invaded(reading.findings)) & set(self.findings or ())
        if not gold and not reported:
            # The official scorer gives 0 for rightly finding nothing invaded.
            return float(reading.findings is not None and not reading.status)
        return 2 * len(gold & reported) / (len(gold) + len(reported))


class CarePathStage(Stage):
    def read_officially(self, reply: str) -> Reading | None:
        return Reading(*parse_stage(reply, "T"), findings=structures.parse_invasion(reply))

    def fills(self, name: str, reading: Reading) -> dict[str, str]:
        listed = "、".join(structures.CHINESE[structure] for structure in invaded(reading.findings))
        return {"MRI_T_STAGE": reading.answer or "T未明", "MRI_INVOLVED_STRUCTURES": listed or "未列出明确受侵结构"}
