"""L5: care revised over time. Each turn's history is the fixed record, so a patient's turns are asked together."""

import re
from collections import defaultdict

from msgspec import Struct

from hoofbeats.benchmarks.npcbench.rows import Name, Options, check_gold, needed, read_rows
from hoofbeats.benchmarks.npcbench.task import NpcTask
from hoofbeats.benchmarks.pathways.controls import NO_OPTIONS, OWN_HISTORY, SHUFFLED, SNAPSHOT, STATE, WITHHOLD
from hoofbeats.benchmarks.pathways.form import Pathway, Step
from hoofbeats.benchmarks.pathways.keys import OneOption
from hoofbeats.benchmarks.pathways.whole import GAP, IF_INDEPENDENT, STEP_ACCURACY, STRICT, PathwayTask
from hoofbeats.benchmarks.pathways.wording import parts_of

_HISTORY_HEADING = "【既往检查检验与治疗记录】"


class _Turn(Struct):
    id: Name
    patient_id: Name
    options: Options
    answer: str
    turn_id: object = None
    prompt: str | None = None

    def __post_init__(self) -> None:
        check_gold(self.answer, self.options)


class Revision(NpcTask, PathwayTask):
    featured = (STEP_ACCURACY, STRICT, GAP, IF_INDEPENDENT)
    controls = (SNAPSHOT, SHUFFLED, OWN_HISTORY, NO_OPTIONS, WITHHOLD, STATE)

    def load(self) -> list[Pathway]:
        path = self.table("L5/questions.jsonl")
        patients = defaultdict(list)
        for turn in read_rows(path, _Turn, lambda turn: turn.id).values():
            patients[str(turn.patient_id)].append(turn)

        def step(number: int, turn: _Turn) -> Step:
            name = str(turn.id)
            prompt = needed(turn.prompt, "prompt", name, path) if self.setup.asking else ""
            parts = parts_of(prompt, turn.options, heading=_HISTORY_HEADING)
            return Step(name, OneOption(turn.options, [turn.answer]), parts, f"turn {number}")

        return [
            Pathway(patient, tuple(step(number, turn) for number, turn in enumerate(_in_order(turns), 1)))
            for patient, turns in patients.items()
        ]


def _in_order(turns: list[_Turn]) -> list[_Turn]:
    """By the number in each turn's id, where that is all that tells them apart; otherwise as in the file."""
    spellings = {turn.id: re.fullmatch(r"(.*?)(\d{1,6})", str(turn.turn_id)) for turn in turns}
    numbers = {name: int(found[2]) for name, found in spellings.items() if found}
    is_numbered = len(numbers) == len(turns) and len({found[1] for found in spellings.values() if found}) == 1
    return sorted(turns, key=lambda turn: numbers[turn.id]) if is_numbered else turns
