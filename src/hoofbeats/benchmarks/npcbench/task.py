"""What NPCBench's tasks add to the general form: the release, and the official reading of replies."""

from abc import abstractmethod
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from hoofbeats.benchmarks.base import Source, Unavailable
from hoofbeats.benchmarks.npcbench.release import Bundle, Release
from hoofbeats.benchmarks.pathways.form import Pathway
from hoofbeats.benchmarks.pathways.marking import BY_OTHER_READER
from hoofbeats.benchmarks.pathways.steps import StepTask
from hoofbeats.benchmarks.pathways.written import ACCURACY
from hoofbeats.benchmarks.setup import Setup
from hoofbeats.benchmarks.tally import Tally
from hoofbeats.grading.graders import Graders
from hoofbeats.records import Grade, Item
from hoofbeats.results import Metric

_PUBLISHED = "published"


class NpcTask(StepTask):
    has_official_reader = True
    compares_readers = True
    history_heading = "【历史辅助决策节点】"
    revision: str | None = None
    """The version that a task's own files declare."""

    def __init__(self, name: str, release: Release, setup: Setup) -> None:
        self.name, self.release, self.setup = name, release, setup
        self.prompt = {"name": _PUBLISHED, "version": "", "text": ""}
        self._tables: list[Path] = []
        cases = self.load()
        if setup.prompt and self.prompt["name"] == _PUBLISHED:
            raise Unavailable(f"npcbench:{name} is asked in the prompts that its data holds, so it takes no --prompt.")
        origin = release.origin(self._tables) | {"items": str(sum(len(case.steps) for case in cases))}
        origin |= {"version": self.revision} if self.revision else {}
        super().__init__(name, Source("npcbench", origin), cases, setup)

    @abstractmethod
    def load(self) -> list[Pathway]:
        """From the small files alone. Whatever lies in an archive waits for `gather`."""

    def table(self, relative: str, bundle: Bundle | None = None) -> Path:
        """One of the files that decide the score."""
        self._tables.append(self.release.table(relative, bundle))
        return self._tables[-1]

    def metrics(self, tally: Tally) -> dict[str, Metric]:
        other = {f"{self._other_protocol}_{name}": metric for name, metric in self.by_other_protocol(tally).items()}
        return super().metrics(tally) | self.side_scores(tally) | other

    def side_scores(self, tally: Tally) -> dict[str, Metric]:
        return {}

    def notes(self, tally: Tally, graders: Graders) -> list[str]:
        differing = [f"{name} {metric.value:.1%}" for name, metric in self.by_other_protocol(tally).items()]
        both = [f"Under --protocol {self._other_protocol}, these replies score {', '.join(differing)}."]
        return [*(both if differing else []), *super().notes(tally, graders)]

    def by_other_protocol(self, tally: Tally) -> dict[str, Metric]:
        """Those of the main scores that the other protocol gives differently."""
        other = self.under_other_protocol(tally)
        if other is None:
            return {}
        own = self.main_scores(tally)
        return {name: metric for name, metric in self.main_scores(other).items() if metric.value != own[name].value}

    def under_other_protocol(self, tally: Tally) -> Tally | None:
        """None where nothing would change."""

        def reread(item: Item) -> Item:
            score = item.grade.scores.get(BY_OTHER_READER, item.grade.scores[ACCURACY])
            return replace(item, grade=Grade({ACCURACY: score}))

        differs = any(BY_OTHER_READER in item.grade.scores for item in tally.items)
        return Tally(list(map(reread, tally.items))) if differs else None

    @property
    def _other_protocol(self) -> str:
        return "fair" if self.as_in_paper else "paper"


def split(items: Iterable[Item], label: Callable[[Item], Sequence[str]]) -> dict[str, list[Item]]:
    """The items under each of their labels, in the order in which the labels first appear."""
    groups = defaultdict(list)
    for item in items:
        for name in label(item):
            groups[name].append(item)
    return groups


def accuracy_by(grouping: str, tally: Tally) -> dict[str, Metric]:
    groups = split(tally.items, lambda item: item.groups.get(grouping, ()))
    return {f"{ACCURACY}_{name}": Tally(items).mean(ACCURACY) for name, items in groups.items()}


def mean_of_means(tally: Tally, label: Callable[[Item], str]) -> Metric:
    """Each group counts alike, and the interval still takes patients as the units that were sampled."""
    return tally.mean(ACCURACY, weights=np.array(group_weights(tally.items, label)))


def group_weights(items: Sequence[Item], label: Callable[[Item], str]) -> list[float]:
    sizes = Counter(map(label, items))
    return [1 / sizes[label(item)] for item in items]
