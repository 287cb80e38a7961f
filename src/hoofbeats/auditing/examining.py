"""`audit`: examine a benchmark's rows as they were published."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from hoofbeats.auditing.findings import Audit, Examined, Finding, Solver
from hoofbeats.benchmarks.base import Source, Unavailable
from hoofbeats.benchmarks.catalogue import BENCHMARKS, parse_name
from hoofbeats.benchmarks.options import in_plain_style
from hoofbeats.benchmarks.setup import Setup
from hoofbeats.benchmarks.tasks import CASE_TASKS
from hoofbeats.benchmarks.tasks.single_case import CaseTask
from hoofbeats.benchmarks.tasks.with_options import WithOptions
from hoofbeats.errors import InputError
from hoofbeats.records import Case


class _Set(NamedTuple):
    title: str
    cases: Sequence[Case]
    source: Source
    diagnoses: bool


def audit(
    benchmark: str,
    *,
    data: str | Path | None = None,
    columns: Mapping[str, str] | None = None,
    train: str | Path | None = None,
    include_cases: bool = False,
) -> Audit:
    """Find what is wrong with a `BENCHMARK[:TASK]`, with no model. The options are those of `hoofbeats audit`."""
    name, task = parse_name(benchmark)
    notes: list[str] = []
    sets = _sets(name, task, Setup.checked(data=data, columns=columns), notes)
    findings: list[Finding] = []
    examined: list[Examined] = []
    unfit: dict[str, None] = {}
    for one in sets:
        own, solver, failing = _examine(one, train)
        quotable = include_cases or not one.source.private
        findings += [replace(found, task=one.title, evidence=found.evidence if quotable else {}) for found in own]
        examined.append(Examined(one.title, len(one.cases), len(one.cases) - len(failing), solver))
        unfit |= dict.fromkeys(case.id for case in one.cases if case.id in failing)
    if sets[0].source.private and findings and not include_cases:
        notes.append("Add --include-cases to see what was found in each row.")
    solved = sum(one.blind.accuracy * one.blind.n for one in examined) / sum(one.blind.n for one in examined)
    rows = len({(case.id, case.gold) for one in sets for case in one.cases})
    return Audit(name, rows, findings, solved, list(unfit), examined, sets[0].source.origin, notes)


def _sets(benchmark: str, named: str | None, setup: Setup, notes: list[str]) -> list[_Set]:
    entry = BENCHMARKS[benchmark]
    loaded = entry.load(setup)
    sets: list[_Set] = []
    reasons = []
    # The four tasks on single cases ask about the same rows, and `open` needs the least of them.
    for name in [named] if named else [name for name in entry.tasks if name == "open" or name not in CASE_TASKS]:
        try:
            task = loaded.tasks(name)[0]
        except Unavailable as error:
            reasons.append(str(error))
            continue
        if cases := task.published:
            title = benchmark if name in CASE_TASKS and not named else task.title
            if named and isinstance(task, CaseTask) and not isinstance(task, WithOptions):
                cases = [replace(case, options=(), gold_index=0) for case in cases]
            sets.append(_Set(title, cases, task.source, task.has_diagnoses))
        else:
            reasons.append(f"{task.title} has no question with one right answer.")
    if not sets:
        raise InputError(f"Nothing can be audited. {' '.join(dict.fromkeys(reasons))}")
    if sets[0].source.private:
        notes += sets[0].source.notes
    return sets


def _examine(one: _Set, train: str | Path | None) -> tuple[list[Finding], Solver, set[str]]:
    # Every run imports this package for its screening, and needs none of these.
    from hoofbeats.auditing.blind import blind_accuracy
    from hoofbeats.auditing.checks import blind_findings, row_findings, training_findings

    seen = list(training_findings(one.cases, str(train))) if train else []
    findings, unfit = row_findings(one.cases, diagnoses=one.diagnoses)
    blind = blind_accuracy(one.cases)
    restyled = None
    if one.diagnoses and blind.beats_chance:
        plain = [replace(case, options=tuple(map(in_plain_style, case.options))) for case in one.cases]
        restyled = blind_accuracy(plain).accuracy
    solver = Solver(blind.n, blind.accuracy, blind.low, blind.high, blind.chance or None, restyled)
    return [*blind_findings(blind, restyled), *findings, *seen], solver, unfit
