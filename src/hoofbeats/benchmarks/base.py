"""What every benchmark and task provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, TypeVar

from hoofbeats.benchmarks.selection import Grouped, select
from hoofbeats.benchmarks.setup import WHOLE_CASE, Setup
from hoofbeats.benchmarks.tally import Tally
from hoofbeats.engine import Job, replay
from hoofbeats.errors import InputError
from hoofbeats.grading.graders import Graders
from hoofbeats.models import Ability
from hoofbeats.models.baselines import Baseline, Priors
from hoofbeats.records import Case, Episode, Item, Outcome, Reply, Request
from hoofbeats.results import SCALED, Metric

C = TypeVar("C", bound=Grouped)
"""What a task asks about: a case, or a patient with several steps."""
A = TypeVar("A")
"""What is read from a reply, before it is graded."""

Adopt = Callable[[Mapping[str, Reply]], Mapping[str, Reply]]
"""Saves replies made elsewhere, by id, and returns them with their rows in the study."""


class Unavailable(InputError):
    """The data or the options do not allow a task. That is an error only if the task was asked for by name."""


@dataclass(frozen=True)
class Source:
    """Where a benchmark's cases came from."""

    benchmark: str
    origin: dict[str, str]
    """Its `sha256`, with the file's name or the Hub id and revision."""
    private: bool = False
    notes: list[str] = field(default_factory=list)


class Task(ABC, Generic[C, A]):
    """One way to ask about a benchmark's cases, grade the replies and sum up."""

    featured: tuple[str, ...]
    """The metrics that a table shows, the headline first."""
    prompt: dict[str, str]
    """The prompt's `name` and `text`."""
    needs = frozenset({Ability.FREE_TEXT})
    baselines: tuple[str, ...] = ()
    controls: tuple[str, ...] = ()
    can_reveal = False
    has_diagnoses = False
    """Whether each gold is the name of a disease."""
    dropped: frozenset[Outcome] = frozenset()
    """Outcomes that leave the denominator, as they did in the paper."""

    def __init__(self, name: str, source: Source, cases: Sequence[C], setup: Setup) -> None:
        self.name = name
        self.source = source
        self.setup = setup
        self.set_aside: dict[str, list[str]] = {}
        if setup.control and setup.control not in self.controls:
            offered = f"It has: {', '.join(self.controls)}." if self.controls else "It has none."
            raise Unavailable(f"{self.title} has no control '{setup.control}'. {offered}")
        if setup.reveal != (WHOLE_CASE,) and (setup.control or not self.can_reveal):
            raise Unavailable(f"{self.title} cannot use --reveal{' with a control' if self.can_reveal else ''}.")
        self.all_cases = self.usable(cases)
        if not self.all_cases:
            reasons = ", ".join(f"{len(ids)} {reason}" for reason, ids in self.set_aside.items())
            raise Unavailable(f"No row of this data suits {self.title} ({reasons or 'it has none'}).")
        self.cases = select(self.all_cases, setup)

    @property
    def title(self) -> str:
        return f"{self.source.benchmark}:{self.name}"

    @property
    def published(self) -> Sequence[Case]:
        """Every row as the data has it, for the audit: none set aside, restyled or shuffled."""
        return ()

    @property
    def primary(self) -> str:
        return self.featured[0]

    def usable(self, cases: Sequence[C]) -> Sequence[C]:
        """The cases that this task can ask, made ready. The ids of the rest go into `set_aside`."""
        return cases

    def prepare(self, graders: Graders) -> None:
        """Check, before any call is paid for, that grading will be possible."""

    def gather(self) -> None:
        """Fetch and check what only asking needs, such as images, once it is known that a model will be asked."""

    def priors(self) -> Priors:
        """What the baselines may know."""
        return Priors((), "")

    def baseline_reply(self, name: str, request: Request) -> Reply | None:
        """A baseline's reply, where the priors are not enough to make it."""
        return None

    def baseline_answers(self, baseline: Baseline) -> list[A]:
        return [answer for case in self.cases for answer in replay(Job(self.ask(case, 0)), baseline.guess)]

    @abstractmethod
    def ask(self, case: C, repeat: int) -> Episode[list[A]]:
        """Put one case to a model and read its replies."""

    def read_file(self, predictions: Path, judgments: Path | None, adopt: Adopt) -> list[A]:
        """Read replies made elsewhere."""
        raise InputError(f"{self.title} cannot score replies made elsewhere. Use `hoofbeats run`.")

    @abstractmethod
    def grade(self, answers: list[A], graders: Graders) -> list[Item]:
        """Grade all of one model's answers together, so that a judge or an encoder can work in bulk."""

    def metrics(self, tally: Tally) -> dict[str, Metric]:
        """Every metric of a result."""
        return self.featured_metrics(tally)

    def featured_metrics(self, tally: Tally) -> dict[str, Metric]:
        """Those that a subgroup gets too."""
        return {
            name: tally.mean(
                name,
                share=not name.startswith(SCALED),
                weights=tally.weights if name == self.primary else None,
            )
            for name in self.featured
        }

    def differences(self, tally: Tally, plain: Tally) -> dict[str, Metric]:
        """Scores under a control minus those without it, on the items that both have."""
        difference = tally.difference_from(plain, self.primary)
        return {"difference": difference} if difference else {}

    def graded_by(self, graders: Graders) -> dict[str, Any]:
        """The graders behind the scores, for the record."""
        return {}

    def notes(self, tally: Tally, graders: Graders) -> list[str]:
        """What a reader must know about this result."""
        return []


class Benchmark(ABC):
    def __init__(self, setup: Setup) -> None:
        self.setup = setup

    @abstractmethod
    def tasks(self, name: str) -> Sequence[Task[Any, Any]]:
        """What to run under a task's name: one task, or one with its control beside it. May raise `Unavailable`."""
