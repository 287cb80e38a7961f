"""Classes a wrong answer by stated rules. The first rule that holds decides, and what none settles is unclassed."""

from collections.abc import Sequence
from typing import NamedTuple

from hoofbeats.answers.short import wording
from hoofbeats.benchmarks.pathways.controls import GOLD_DIAGNOSIS
from hoofbeats.benchmarks.pathways.keys import Mark
from hoofbeats.benchmarks.pathways.playing import Turn
from hoofbeats.benchmarks.pathways.written import REQUIREMENT_UNMET

EVIDENCE_MISSED = "evidence missed"
STALE_STATE = "stale state"
OWN_CONFLICT = "conflicts with own diagnosis"
UNCLASSED = "unclassed"
CLASSES = (EVIDENCE_MISSED, STALE_STATE, OWN_CONFLICT, REQUIREMENT_UNMET, UNCLASSED)


def metric_name(failure: str) -> str:
    return f"failure_{failure.replace(' ', '_')}"


class Marked(NamedTuple):
    turn: Turn
    mark: Mark

    @property
    def words(self) -> tuple[str, ...]:
        return wording(self.turn.step.key.in_words(self.turn.reading.answer or ""))


def failure_class(wrong: Marked, earlier: Sequence[Marked], control: str | None, controlled: Marked | None) -> str:
    """`controlled` is the same step under `control`, where one was run beside it."""
    if not wrong.turn.reading.answer:
        return UNCLASSED
    if wrong.mark.failure:
        return wrong.mark.failure
    if _was_right_earlier(wrong, earlier):
        return STALE_STATE
    if controlled and _missed_evidence(wrong, control, controlled):
        return EVIDENCE_MISSED
    return OWN_CONFLICT if _conflicts(wrong, earlier) else UNCLASSED


def _was_right_earlier(wrong: Marked, earlier: Sequence[Marked]) -> bool:
    keys = [one.turn.step.key for one in earlier if one.turn.step.kind == wrong.turn.step.kind]
    return bool(keys) and wrong.words in [wording(key.in_words(answer)) for key in keys for answer in key.accepted]


def _missed_evidence(wrong: Marked, control: str | None, controlled: Marked) -> bool:
    """The gold findings put it right, or taking evidence away made no difference to it."""
    own, other = wrong.turn, controlled.turn
    if (own.prompt, own.step.images) == (other.prompt, other.step.images):
        return False
    if control == GOLD_DIAGNOSIS:
        return controlled.mark.right
    lost_evidence = (own.step.parts, own.step.images) != (other.step.parts, other.step.images)
    return lost_evidence and own.reading.answer == other.reading.answer


def _conflicts(wrong: Marked, earlier: Sequence[Marked]) -> bool:
    """The care is not what the model's diagnosis calls for: by the step's own table, or because it was right."""
    step = wrong.turn.step
    diagnoses = [one for one in earlier if one.turn.step.is_diagnosis]
    if step.is_diagnosis or not diagnoses:
        return False
    for diagnosis, answers in step.care_for.items():
        if diagnoses[-1].turn.reading.answer and wording(diagnosis) == diagnoses[-1].words:
            return wrong.words not in map(wording, answers)
    shown = [one for one in diagnoses if one.turn.step.name in step.refers_to]
    return bool(shown) and all(one.mark.right for one in shown)
