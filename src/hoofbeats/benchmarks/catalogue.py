"""Every benchmark and task by name. It imports none of them, so that listing is instant."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

from hoofbeats.errors import InputError

if TYPE_CHECKING:
    from hoofbeats.benchmarks.base import Benchmark
    from hoofbeats.benchmarks.setup import Setup


class Entry(NamedTuple):
    summary: str
    tasks: dict[str, str]
    loader: str
    """The benchmark's class, as module:name."""

    def load(self, setup: "Setup") -> "Benchmark":
        benchmark: Benchmark = resolve_name(self.loader)(setup)
        return benchmark


_ONE_DIAGNOSIS = {
    "choice": "pick among lettered options",
    "likelihood": "options ranked by log-probability",
    "open": "name the diagnosis",
}
_CASE_TASKS = {
    **_ONE_DIAGNOSIS,
    "differential": "rank five diagnoses",
    "pathway": "follow one patient through timed steps",
}

BENCHMARKS = {
    "cupcase": Entry("3,562 uncommon case reports", _ONE_DIAGNOSIS, "hoofbeats.benchmarks.cupcase:CupCase"),
    "rarearena": Entry(
        "rare-disease case reports",
        {"rds": "rank five diagnoses before the confirming test", "rdc": "the same, with its result"},
        "hoofbeats.benchmarks.rarearena:RareArena",
    ),
    "npcbench": Entry(
        "nasopharyngeal carcinoma, from guidelines to whole care pathways",
        {
            "l1": "recall the guidelines",
            "l2": "apply the guidelines",
            "path": "read a pathology slide",
            "seq": "name an MRI sequence",
            "struct": "name a structure on MRI",
            "t400": "stage the tumour from MRI",
            "n400": "stage the nodes from MRI",
            "l4": "plan a patient's care",
            "l5": "revise care over time",
            "carepath": "diagnose from images, then treat on that diagnosis",
            "consult": "answer a consultation, graded by a rubric",
        },
        "hoofbeats.benchmarks.npcbench:NpcBench",
    ),
    "cases": Entry("your own cases, named with --data", _CASE_TASKS, "hoofbeats.benchmarks.cases:OwnCases"),
    "sample": Entry("20 invented cases, for trying things out", _CASE_TASKS, "hoofbeats.benchmarks.sample:Sample"),
}


def all_benchmarks() -> dict[str, Entry]:
    """Ours, and those that other packages declare."""
    from importlib.metadata import entry_points

    for entry in entry_points(group="hoofbeats.benchmarks"):
        BENCHMARKS.setdefault(entry.name, entry.load())
    return BENCHMARKS


def parse_name(name: str) -> tuple[str, str | None]:
    """A benchmark and its task, if one is named, from `BENCHMARK[:TASK]`."""
    benchmark, _, task = name.strip().lower().partition(":")
    if benchmark not in BENCHMARKS and benchmark not in all_benchmarks():
        raise InputError(f"There is no benchmark '{benchmark}'. Use one of: {', '.join(BENCHMARKS)}.")
    tasks = BENCHMARKS[benchmark].tasks
    if task and task not in tasks:
        raise InputError(f"{benchmark} has no task '{task}'. Use one of: {', '.join(tasks)}.")
    return benchmark, task or None
