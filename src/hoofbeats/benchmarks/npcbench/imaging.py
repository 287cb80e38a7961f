"""L3: one question about a slide or an MRI study. The right answers and the model's inputs lie in separate files."""

import posixpath
from abc import abstractmethod
from collections import Counter
from pathlib import Path

from msgspec.structs import replace

from hoofbeats.answers.stage import STAGES
from hoofbeats.benchmarks.base import Unavailable
from hoofbeats.benchmarks.npcbench.imaging_rows import (
    AnswerRow,
    InputRow,
    NodeRow,
    SequenceRow,
    SlideRow,
    StructureRow,
    TumourRow,
)
from hoofbeats.benchmarks.npcbench.keys import BY_RULE
from hoofbeats.benchmarks.npcbench.release import CARDS, PLANE_GROUPS
from hoofbeats.benchmarks.npcbench.rows import groups_of, needed, read_rows
from hoofbeats.benchmarks.npcbench.task import NpcTask, accuracy_by, mean_of_means, split
from hoofbeats.benchmarks.pathways.album import Album, Located
from hoofbeats.benchmarks.pathways.controls import GROUNDED, ON_IMAGES
from hoofbeats.benchmarks.pathways.form import Part, Pathway, Picture, Role, Step
from hoofbeats.benchmarks.pathways.remarks import share
from hoofbeats.benchmarks.pathways.wording import joined
from hoofbeats.benchmarks.pathways.written import ACCURACY
from hoofbeats.benchmarks.selection import select
from hoofbeats.benchmarks.tally import Tally
from hoofbeats.errors import InputError
from hoofbeats.grading.graders import Graders
from hoofbeats.results import Metric


class _ImageTask(NpcTask):
    controls: tuple[str, ...] = ON_IMAGES
    inputs_folder = "inputs"
    _folders: tuple[str, ...] = ("L3",)

    @abstractmethod
    def row(self) -> type[AnswerRow]: ...

    @property
    def _file(self) -> str:
        return f"{self.name.capitalize()}.jsonl"

    def load(self) -> list[Pathway]:
        self.album = Album(self._locate)
        rows = read_rows(self.table(f"L3/{self._file}"), self.row(), AnswerRow.name)
        cases = [
            Pathway(name, (Step(name, row.key()),), groups=groups_of(row, "input_format")) for name, row in rows.items()
        ]
        # Only the inputs say whose images these are. Scoring uses them if that takes no archive.
        inputs = None if self.setup.asking else self.release.find(f"L3/{self.inputs_folder}/{self._file}")
        return self._joined(cases, inputs) if inputs else cases

    def gather(self) -> None:
        inputs = self.release.table(f"L3/{self.inputs_folder}/{self._file}", CARDS)
        self.source.origin.update(self.release.hashes([inputs]))
        self._folders = tuple(dict.fromkeys([posixpath.dirname(self.release.folder_of(inputs)), "L3"]))
        self.all_cases = self.askable(self._joined(list(self.all_cases), inputs))
        self.cases = select(self.all_cases, self.setup)
        super().gather()

    def askable(self, cases: list[Pathway]) -> list[Pathway]:
        return cases

    def side_scores(self, tally: Tally) -> dict[str, Metric]:
        return {"class_accuracy": mean_of_means(tally, lambda item: item.gold)}

    def _joined(self, cases: list[Pathway], path: Path) -> list[Pathway]:
        inputs = read_rows(path, InputRow, InputRow.name)
        prompts: dict[str, tuple[Part, ...]] = {}

        def with_input(case: Pathway) -> Pathway:
            given, (step,) = inputs.get(case.id, InputRow(id=case.id)), case.steps
            if self.setup.asking:
                prompt = needed(given.prompt, "prompt", case.id, path)
                if not given.images:
                    raise InputError(f"{path}: '{case.id}' names no images. Check that the file is whole.")
                step = replace(
                    step, parts=prompts.setdefault(prompt, (Part(Role.QUESTION, prompt),)), pictures=given.images
                )
            return replace(
                case, steps=(step,), patient=None if given.participant_id is None else str(given.participant_id)
            )

        return list(map(with_input, cases))

    def _locate(self, picture: Picture) -> list[Located]:
        name = str(picture)
        return [self.release.image(self._folders, name, PLANE_GROUPS if name.startswith("extensions") else CARDS)]


class SlideTask(_ImageTask):
    def row(self) -> type[AnswerRow]:
        return SlideRow


class SequenceTask(_ImageTask):
    def row(self) -> type[AnswerRow]:
        return SequenceRow


class StructureTask(_ImageTask):
    def row(self) -> type[AnswerRow]:
        return StructureRow

    def notes(self, tally: Tally, graders: Graders) -> list[str]:
        unclustered = all(case.patient is None for case in self.all_cases)
        caution = "The intervals are too narrow: unpack L3/inputs/Struct.jsonl, which says whose cards these are."
        return [*([caution] if unclustered else []), *super().notes(tally, graders)]


class StagingTask(_ImageTask):
    inputs_folder = "requests"

    def row(self) -> type[AnswerRow]:
        return TumourRow if self.name == "t400" else NodeRow

    def load(self) -> list[Pathway]:
        self.controls = (*ON_IMAGES, GROUNDED) if self.name == "t400" else ON_IMAGES
        return super().load()

    def askable(self, cases: list[Pathway]) -> list[Pathway]:
        """Only the patients shown as cards are asked which structures are invaded."""
        if self.control.name != GROUNDED:
            return cases
        others = {case.id: None for case in cases if "invasion" not in joined(case.steps[0].parts)}
        if len(others) == len(cases):
            raise Unavailable(f"No prompt of {self.title} asks for invasion labels, which {GROUNDED} needs.")
        self.set_aside |= {"not asked for invasion labels": list(others)} if others else {}
        return [case for case in cases if case.id not in others]

    def side_scores(self, tally: Tally) -> dict[str, Metric]:
        classes = split(tally.items, lambda item: [item.gold])
        scores = {f"recall_{stage}": Tally(classes[stage]).mean(ACCURACY) for stage in sorted(classes)}
        if len(classes) == len(STAGES["T"]):
            scores["balanced_accuracy"] = mean_of_means(tally, lambda item: item.gold)
        if self.control.name == GROUNDED:
            scores |= {name: tally.mean(name) for name in BY_RULE if name == BY_RULE[0] or self._has_labels}

        def confusion(gold: str, answer: object) -> Metric:
            return share(tally, lambda item: (item.gold, item.answer or "none") == (gold, answer))

        pairs = sorted(Counter((item.gold, str(item.answer or "none")) for item in tally.items))
        return scores | accuracy_by("input_format", tally) | {f"{a}_read_as_{b}": confusion(a, b) for a, b in pairs}

    def notes(self, tally: Tally, graders: Graders) -> list[str]:
        weaker = "The data has no invasion labels, so a T counts as grounded if the model's own labels imply it."
        return [
            *([weaker] if self.control.name == GROUNDED and not self._has_labels else []),
            *super().notes(tally, graders),
        ]

    @property
    def _has_labels(self) -> bool:
        return all(case.steps[0].key.truth().findings for case in self.cases)
