"""Decides what will run, and finds every fault that can be found before a call is paid for."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from hoofbeats.benchmarks.base import Task, Unavailable
from hoofbeats.benchmarks.catalogue import BENCHMARKS, parse_name
from hoofbeats.benchmarks.setup import Setup
from hoofbeats.engine import Job
from hoofbeats.errors import InputError
from hoofbeats.evaluation.privacy import check_destination
from hoofbeats.grading.graders import Graders
from hoofbeats.models import Backend
from hoofbeats.results import LeftOut

AnyTask = Task[Any, Any]


def jobs_of(task: AnyTask) -> Iterator[Job[Any]]:
    """Every case, once for each repeat."""
    return (Job(task.ask(case, repeat), repeat) for repeat in range(task.setup.repeats) for case in task.cases)


class Order(NamedTuple):
    """Benchmarks or tasks, and how they are to be asked."""

    names: Sequence[str]
    setup: Setup


@dataclass
class Plan:
    """A task that was named must run. One that was not is left out where the data or a model does not allow it."""

    tasks: list[AnyTask] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    _named: set[str] = field(default_factory=set)

    @classmethod
    def load(cls, orders: Sequence[Order]) -> "Plan":
        plan = cls()
        for names, setup in orders:
            plan._add(names, setup)
        plan._require(plan.tasks)
        return plan

    def _add(self, names: Sequence[str], setup: Setup) -> None:
        asked = [parse_name(name) for name in names]
        benchmarks = list(dict.fromkeys(benchmark for benchmark, _ in asked))
        if not benchmarks:
            raise InputError(f"Name a benchmark: {', '.join(BENCHMARKS)}.")
        if setup.data and len(benchmarks) > 1:
            raise InputError("--data holds one benchmark's cases. Run each with its own, or write a study file.")
        self._named |= {f"{benchmark}:{task}" for benchmark, task in asked if task}
        for name in benchmarks:
            entry = BENCHMARKS[name]
            benchmark = entry.load(setup)
            wanted = [task for owner, task in asked if owner == name]
            for task in dict.fromkeys(one for named in wanted for one in ([named] if named else entry.tasks)):
                try:
                    self._take(benchmark.tasks(task))
                except Unavailable as error:
                    self._leave_out(f"{name}:{task}", None, str(error))

    def _take(self, tasks: Sequence[AnyTask]) -> None:
        """Each control brings the plain task with it, which need be run only once."""
        for task in tasks:
            same = [at for at, other in enumerate(self.tasks) if (other.title, other.setup) == (task.title, task.setup)]
            if not same:
                self.tasks.append(task)
            elif getattr(task, "helper", None):
                self.tasks[same[0]] = task

    def prepare(self, graders: Graders, allowed_hosts: Collection[str]) -> None:
        for task in list(self.tasks):
            if graders.judge:
                check_destination(task.source, graders.judge.backend, allowed_hosts)
            try:
                task.prepare(graders)
            except Unavailable as error:
                self.tasks.remove(task)
                self._leave_out(task.title, None, str(error))
        self._require(self.tasks)

    def assign(
        self, backends: Sequence[Backend], allowed_hosts: Collection[str]
    ) -> list[tuple[Backend, list[AnyTask]]]:
        """Each model with the tasks that it can do."""
        for label, count in Counter(backend.label for backend in backends).items():
            if count > 1:
                raise InputError(f"Two models are called '{label}'. Tell them apart with ,label=NAME after a spec.")
        work: list[tuple[Backend, list[AnyTask]]] = [(backend, []) for backend in backends]
        for task in self.tasks:
            for backend, tasks in work:
                if lacking := task.needs - backend.abilities:
                    self._leave_out(task.title, backend.label, f"{backend.label} cannot {min(lacking)}.")
                else:
                    check_destination(task.source, backend, allowed_hosts)
                    tasks.append(task)
            try:
                if any(task in tasks for _, tasks in work):
                    task.gather()
            except Unavailable as error:
                self._leave_out(task.title, None, str(error))
                work = [(backend, [other for other in tasks if other is not task]) for backend, tasks in work]
        self._require([task for _, tasks in work for task in tasks])
        return work

    def turned_away(self, task: AnyTask, backend: Backend, reason: str) -> None:
        """For a task that a model's server refused."""
        self._leave_out(task.title, backend.label, reason)

    def _leave_out(self, title: str, model: str | None, reason: str) -> None:
        if title in self._named:
            remedy = f"Name {title.partition(':')[0]} with no task, and each model runs the tasks that it can."
            raise InputError(f"{title}: {reason} {remedy}" if model else reason)
        if (entry := LeftOut(title, model, reason)) not in self.left_out:
            self.left_out.append(entry)

    def _require(self, tasks: Sequence[AnyTask]) -> None:
        if not tasks:
            raise InputError(f"Nothing can run. {' '.join(dict.fromkeys(entry.reason for entry in self.left_out))}")
