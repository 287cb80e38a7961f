"""The rows of L3: right answers, and in other files the model's inputs."""

from typing import ClassVar

from msgspec import Struct

from hoofbeats.answers.stage import STAGES
from hoofbeats.benchmarks.npcbench.keys import MriSequence, Slide, Stage, Structure
from hoofbeats.benchmarks.npcbench.rows import Letter, Name, check_gold
from hoofbeats.benchmarks.pathways.keys import Key


class _Identified(Struct, kw_only=True):
    id: Name | None = None
    sample_id: Name | None = None
    request_id: Name | None = None

    def __post_init__(self) -> None:
        self.name()

    def name(self) -> str:
        for name in (self.id, self.sample_id, self.request_id):
            if name is not None:
                return str(name)
        raise ValueError("it has no id")


class InputRow(_Identified):
    prompt: str | None = None
    images: tuple[str, ...] = ()
    participant_id: Name | None = None


class AnswerRow(_Identified):
    input_format: object = None

    def __post_init__(self) -> None:
        self.name()
        self.key()

    def key(self) -> Key:
        raise NotImplementedError


class SlideRow(AnswerRow, kw_only=True):
    gold: Name

    def key(self) -> Key:
        check_gold(self.gold, ("0", "1"))
        return Slide(str(self.gold))


class _SequenceOption(Struct):
    option_id: Letter
    sequence_label: str
    sequence_cn: str | None = None


class SequenceRow(AnswerRow, kw_only=True):
    gold: str
    options: list[_SequenceOption]

    def key(self) -> Key:
        options = {option.option_id: option.sequence_label for option in self.options}
        check_gold(self.gold, options)
        return MriSequence(options, [option.sequence_cn or "" for option in self.options], self.gold)


class StructureRow(AnswerRow, kw_only=True):
    gold: str
    structure_choices: list[str]

    def key(self) -> Key:
        check_gold(self.gold, self.structure_choices)
        return Structure(self.structure_choices, self.gold)


class TumourRow(AnswerRow):
    axis: ClassVar[str] = "T"
    t_stage: str | None = None
    n_stage: str | None = None
    answer: object = None
    gold: object = None
    structure_invasion: object = None

    def key(self) -> Key:
        gold = (self.t_stage if self.axis == "T" else self.n_stage) or self.answer or self.gold
        check_gold(gold, STAGES[self.axis])
        return Stage(str(gold), self.structure_invasion if isinstance(self.structure_invasion, dict) else None)


class NodeRow(TumourRow):
    axis = "N"
