"""NPCBench: nasopharyngeal carcinoma, from guideline recall to whole care pathways (arXiv 2611.08369)."""

from collections.abc import Sequence
from typing import Any

from hoofbeats.benchmarks.base import Benchmark, Task
from hoofbeats.benchmarks.npcbench.carepath import CarePath
from hoofbeats.benchmarks.npcbench.consult import Consultation
from hoofbeats.benchmarks.npcbench.imaging import SequenceTask, SlideTask, StagingTask, StructureTask
from hoofbeats.benchmarks.npcbench.questions import Application, Planning, Recall
from hoofbeats.benchmarks.npcbench.release import Release
from hoofbeats.benchmarks.npcbench.revision import Revision
from hoofbeats.benchmarks.npcbench.task import NpcTask
from hoofbeats.benchmarks.pathways.steps import with_its_control
from hoofbeats.benchmarks.setup import Setup

_TASKS: dict[str, type[NpcTask]] = {
    "l1": Recall,
    "l2": Application,
    "path": SlideTask,
    "seq": SequenceTask,
    "struct": StructureTask,
    "t400": StagingTask,
    "n400": StagingTask,
    "l4": Planning,
    "l5": Revision,
    "carepath": CarePath,
    "consult": Consultation,
}


class NpcBench(Benchmark):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._release = Release(setup.data)

    def tasks(self, name: str) -> Sequence[Task[Any, Any]]:
        return with_its_control(lambda setup: _TASKS[name](name, self._release, setup), self.setup)
