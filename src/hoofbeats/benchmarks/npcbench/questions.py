"""L1, L2 and L4: questions in text, with one right option or a right set."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from msgspec import Struct

from hoofbeats.answers.official import parse_option_set
from hoofbeats.benchmarks.npcbench.rows import Name, Options, check_gold, groups_of, needed, read_rows
from hoofbeats.benchmarks.npcbench.task import NpcTask, accuracy_by, group_weights, mean_of_means
from hoofbeats.benchmarks.pathways.controls import NO_OPTIONS, WITHHOLD
from hoofbeats.benchmarks.pathways.form import Part, Pathway, Step
from hoofbeats.benchmarks.pathways.keys import Key, OneOption, SeveralOptions
from hoofbeats.benchmarks.pathways.playing import Played
from hoofbeats.benchmarks.pathways.wording import Wording, parts_of, sentences
from hoofbeats.benchmarks.pathways.written import ACCURACY
from hoofbeats.benchmarks.tally import Tally
from hoofbeats.records import Item
from hoofbeats.results import Metric

_GROUPINGS = ("capability_group", "scenario_type", "domain", "difficulty")


class _Row(Struct, kw_only=True):
    id: Name
    options: Options
    answer: str
    question_type: object = None
    question: str | None = None
    vignette: str | None = None
    prompt: str | None = None
    patient_id: Name | None = None
    capability_group: object = None
    scenario_type: object = None
    domain: object = None
    difficulty: object = None

    def __post_init__(self) -> None:
        self.key()

    def key(self) -> Key:
        if self.question_type != "multiple_choice":
            check_gold(self.answer, self.options)
            return OneOption(self.options, [self.answer])
        letters = parse_option_set(self.answer, self.options).value
        if letters is None:
            raise ValueError(f"the right answer '{self.answer}' is not a set of its options")
        return SeveralOptions(self.options, letters.split(","))


class _ApplicationRow(_Row, kw_only=True):
    capability_group: Name


class _PlanningRow(_Row, kw_only=True):
    patient_id: Name


class Recall(NpcTask):
    controls: tuple[str, ...] = (NO_OPTIONS,)
    row: ClassVar[type[_Row]] = _Row

    def load(self) -> list[Pathway]:
        path = self.table(f"{self.name.upper()}/questions.jsonl")
        rows = read_rows(path, self.row, lambda row: row.id)
        fields = ["question", "options", *(["case"] if any(row.vignette for row in rows.values()) else [])]
        wording = Wording("question", self.setup.prompt, fields)
        self.prompt = wording.record()

        def parts(name: str, row: _Row, key: Key) -> tuple[Part, ...]:
            if row.prompt and not self.setup.prompt:
                return parts_of(row.prompt, row.options, question=row.question or "")
            return wording.compose(sentences(row.vignette or ""), needed(row.question, "question", name, path), key)

        return [
            Pathway(
                name,
                (Step(name, key := row.key(), parts(name, row, key) if self.setup.asking else ()),),
                None if row.patient_id is None else str(row.patient_id),
                groups_of(row, *_GROUPINGS),
            )
            for name, row in rows.items()
        ]


class _MeanOfGroups(Recall):
    """The headline is the plain mean of the accuracies of some groups."""

    controls = (NO_OPTIONS, WITHHOLD)

    @abstractmethod
    def group_of(self, item: Item) -> str: ...

    def weighted(self, episodes: list[list[Item]], played: Sequence[Played]) -> list[Item]:
        items = super().weighted(episodes, played)
        weights = group_weights(items, self.group_of)
        return [self.with_headline(item, item.grade, weight) for item, weight in zip(items, weights, strict=True)]

    def featured_metrics(self, tally: Tally) -> dict[str, Metric]:
        return {self.primary: mean_of_means(tally, self.group_of), ACCURACY: tally.mean(ACCURACY)}


class Application(_MeanOfGroups):
    featured = ("group_accuracy", ACCURACY)
    row = _ApplicationRow

    def group_of(self, item: Item) -> str:
        return item.groups["capability_group"][0]

    def side_scores(self, tally: Tally) -> dict[str, Metric]:
        return accuracy_by("capability_group", tally)


class Planning(_MeanOfGroups):
    featured = ("patient_accuracy", ACCURACY)
    row = _PlanningRow

    def group_of(self, item: Item) -> str:
        return item.cluster or item.id
