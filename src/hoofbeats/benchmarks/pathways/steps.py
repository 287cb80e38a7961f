"""The task that asks pathways and scores each step by itself."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from msgspec.structs import replace

from hoofbeats.benchmarks.base import Adopt, Source, Task, Unavailable
from hoofbeats.benchmarks.pathways import controls
from hoofbeats.benchmarks.pathways.album import Album
from hoofbeats.benchmarks.pathways.controls import Control, Donors, each_step
from hoofbeats.benchmarks.pathways.form import Pathway, Role, Step
from hoofbeats.benchmarks.pathways.importing import import_judgments, read_replies
from hoofbeats.benchmarks.pathways.keys import OneOption
from hoofbeats.benchmarks.pathways.marking import NO_ANSWER, marked_items
from hoofbeats.benchmarks.pathways.playing import Played, Player, Rules
from hoofbeats.benchmarks.pathways.remarks import failure_shares, remarks
from hoofbeats.benchmarks.pathways.wording import joined
from hoofbeats.benchmarks.pathways.written import ACCURACY, Prose
from hoofbeats.benchmarks.setup import Setup
from hoofbeats.benchmarks.tally import Tally
from hoofbeats.grading.graders import Graders
from hoofbeats.inputs.tables import file_hash
from hoofbeats.models import Ability
from hoofbeats.models.baselines import Priors
from hoofbeats.records import Case, Episode, Generate, Grade, Item, Reply, Request
from hoofbeats.results import Metric


class StepTask(Task[Pathway, Played]):
    featured: tuple[str, ...] = (ACCURACY,)
    baselines: tuple[str, ...] = ("majority",)
    history_heading = "Your earlier answers:"
    has_official_reader = False
    compares_readers = False
    """Whether replies are also read by the other protocol's reader."""
    album: Album | None = None

    def __init__(self, name: str, source: Source, cases: Sequence[Pathway], setup: Setup) -> None:
        self.control = Control.parse(setup.control)
        if setup.control and self.control.name in self.controls:
            self.controls = (*self.controls, setup.control)
        super().__init__(name, source, cases, setup)
        self.as_in_paper = self.has_official_reader and setup.protocol == "paper"
        self.helper: StepTask | None = None
        """The same task under a control whose answers help to class this one's failures."""
        self._asked: dict[str, Step] = {}
        self._judgments: dict[str, Any] = {}
        needs = {
            Ability.IMAGES: self.album is not None,
            Ability.FREE_TEXT: any(not step.key.options for step in self._steps(self.cases)),
        }
        self.needs = frozenset(ability for ability, is_needed in needs.items() if is_needed)

    def usable(self, cases: Sequence[Pathway]) -> Sequence[Pathway]:
        if self.control.name != controls.NO_OPTIONS:
            return cases
        kept = []
        for case in cases:
            if any(map(controls.can_lose_options, case.steps)):
                kept.append(each_step(case, controls.without_options))
            else:
                self.set_aside.setdefault("needs its options", []).append(case.id)
        return kept

    def prepare(self, graders: Graders) -> None:
        keys = [step.key for step in self._steps(self.cases)]
        if self.setup.asking and not graders.judge and any(isinstance(key, Prose) for key in keys):
            raise Unavailable(f"{self.title} is graded by a rubric, so it needs a judge. Name a model with --judge.")
        if any(key.request in ("short", "prose") for key in keys):
            graders.check_judge()

    def gather(self) -> None:
        if self.album and self.control.name != controls.NO_IMAGES:
            sources = (self._source_of_images(case, step) for case in self.cases for step in case.steps)
            self.album.load(picture for step in sources for picture in step.pictures)

    def ask(self, case: Pathway, repeat: int) -> Episode[list[Played]]:
        turns = yield from self._player(self._shown(case)).play()
        under_control = (yield from self.helper.ask(case, repeat))[0] if self.helper else None
        return [Played(case, repeat, turns, under_control)]

    def read_file(self, predictions: Path, judgments: Path | None, adopt: Adopt) -> list[Played]:
        every, chosen = list(self._steps(self.all_cases)), list(self._steps(self.cases))
        replies = read_replies(predictions, every, chosen, all_required=self.as_in_paper)
        if judgments:
            import_judgments(judgments, every)
            self._judgments = {"judgments": {"file": judgments.name, "sha256": file_hash(judgments)}}
        saved = adopt(replies)
        return [Played(case, 0, self._player(case).read(saved)) for case in self.cases]

    def grade(self, answers: list[Played], graders: Graders) -> list[Item]:
        episodes = marked_items(answers, graders, self.control.name, self.helper.control.name if self.helper else None)
        return self.weighted(episodes, answers)

    def weighted(self, episodes: list[list[Item]], played: Sequence[Played]) -> list[Item]:
        """All the items, ready for the headline metric to be their weighted mean."""
        return [item for items in episodes for item in items]

    def with_headline(self, item: Item, source: Grade, weight: float) -> Item:
        """The item with another grade's accuracy as its share of the headline metric."""
        own = item.grade
        scores = own.scores | {self.primary: source.scores[ACCURACY] if weight else 0.0}
        bounds = own.bounds | ({self.primary: source.bounds[ACCURACY]} if weight and ACCURACY in source.bounds else {})
        return replace(item, grade=Grade(scores, bounds, own.rulings, own.scores[ACCURACY]), weight=weight)

    def metrics(self, tally: Tally) -> dict[str, Metric]:
        return {**self.featured_metrics(tally), NO_ANSWER: tally.mean(NO_ANSWER), **failure_shares(tally)}

    def main_scores(self, tally: Tally) -> dict[str, Metric]:
        """The featured metrics that are not derived from others."""
        return self.featured_metrics(tally)

    def graded_by(self, graders: Graders) -> dict[str, Any]:
        key_types = dict.fromkeys(type(step.key) for step in self._steps(self.cases))
        return {name: grader for one in key_types for name, grader in one.graded_by(graders).items()} | self._judgments

    def notes(self, tally: Tally, graders: Graders) -> list[str]:
        return list(remarks(tally, self.helper.setup.control if self.helper else None))

    @property
    def published(self) -> list[Case]:
        """Each step that has one right option, as a case for the audit."""
        return [
            Case(
                step.id,
                joined([part for part in step.parts if part.role not in (Role.FRAME, Role.OPTIONS)]),
                step.key.in_words(step.key.accepted[0]),
                tuple(step.key.options.values()),
                list(step.key.options).index(step.key.accepted[0]),
                cluster=case.cluster,
            )
            for case in self.all_cases
            for step in case.steps
            if isinstance(step.key, OneOption) and not step.pictures and step.parts
        ]

    def priors(self) -> Priors:
        keys = (step.key for step in self._steps(self.all_cases))
        possible = {key.reply_with(key.accepted[0]) for key in keys if key.request == "short"}
        return Priors(tuple(sorted(possible)), " ".join(self._commonest.values()))

    def baseline_reply(self, name: str, request: Request) -> Reply | None:
        """The majority baseline gives the commonest answer to each kind of step."""
        prompt = request.prompt if isinstance(request, Generate) else ""
        step = self._asked.get(prompt) or (self.helper._asked.get(prompt) if self.helper else None)
        if step is None or isinstance(step.key, Prose):
            return Reply()
        return Reply(step.key.reply_with(self._commonest[_pool(step)])) if name == "majority" else None

    @cached_property
    def _commonest(self) -> dict[tuple[str, str], str]:
        golds: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for step in self._steps(self.all_cases):
            golds[_pool(step)].update(step.key.accepted)
        return {pool: min(counts, key=lambda gold: (-counts[gold], gold)) for pool, counts in golds.items()}

    @staticmethod
    def _steps(cases: Sequence[Pathway]) -> Iterator[Step]:
        return (step for case in cases for step in case.steps)

    def _player(self, pathway: Pathway) -> Player:
        compare_readers = self.compares_readers and not self.control.name
        return Player(
            pathway, Rules(self.control.name, self.as_in_paper, compare_readers, self.history_heading), self._asked
        )

    def _shown(self, case: Pathway) -> Pathway:
        """The pathway as the model meets it: with its images, and changed by the control."""
        control, seed = self.control, self.setup.seed
        if self.album and self.setup.asking and control.name != controls.NO_IMAGES:
            case = each_step(case, lambda step: self._with_images(case, step))
        match control.name:
            case controls.SNAPSHOT:
                return each_step(case, controls.as_snapshot)
            case controls.SHUFFLED:
                return each_step(case, lambda step: controls.shuffled(step, seed))
            case controls.WITHHOLD:
                return controls.with_share_withheld(case, control.percent, seed)
        return case

    def _with_images(self, case: Pathway, step: Step) -> Step:
        source = self._source_of_images(case, step)
        images = self.album.images(source.pictures) if self.album else ()
        return replace(step, images=images) if source is step else controls.with_images(step, images)

    def _source_of_images(self, case: Pathway, step: Step) -> Step:
        if self.control.name != controls.OTHER_IMAGES or not step.pictures:
            return step
        donor = self._donors.of(case, step)
        if donor is None:
            raise Unavailable(f"{self.title} has no second patient with other images, which {self.control.name} needs.")
        return donor

    @cached_property
    def _donors(self) -> Donors:
        return Donors(self.all_cases, self.setup.seed)


T = TypeVar("T", bound=StepTask)


def with_its_control(make: Callable[[Setup], T], setup: Setup) -> list[T]:
    """A controlled task comes after the plain one, from which its paired differences are taken."""
    if not setup.control:
        return [make(setup)]
    controlled, plain = make(setup), make(replace(setup, control=None))
    if controlled.control.name in (*controls.ON_IMAGES, controls.GOLD_DIAGNOSIS):
        plain.helper = controlled
    return [plain, controlled]


def _pool(step: Step) -> tuple[str, str]:
    return step.kind, step.key.request
