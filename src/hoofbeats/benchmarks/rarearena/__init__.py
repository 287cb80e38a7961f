"""RareArena (Chen, Zhao et al., Lancet Digital Health 2026): rare diseases, before and after the confirming test."""

from collections.abc import Sequence
from typing import Any

from hoofbeats.benchmarks.base import Benchmark, Source, Task, Unavailable
from hoofbeats.benchmarks.rarearena import files
from hoofbeats.benchmarks.rarearena.rows import as_cases, read_reports, with_facts_from
from hoofbeats.benchmarks.rarearena.strict_rule import StrictRule
from hoofbeats.benchmarks.rarearena.task import RareDifferential
from hoofbeats.inputs.tables import file_hash


class RareArena(Benchmark):
    def tasks(self, name: str) -> Sequence[Task[Any, Any]]:
        paths, origin = files.cases_for(name, self.setup.data)
        reports = read_reports(paths)
        if self.setup.asking and not any(report.test_results if name == "rdc" else report.story for report in reports):
            lacking = "test results" if name == "rdc" else "case text"
            raise Unavailable(f"rarearena:{name} needs {lacking}, which {paths[0].name} does not have.")
        notes = []
        if not any(report.published for report in reports):
            if original := files.companion(files.SUBSETS["rds"], self.setup.data):
                reports = with_facts_from(read_reports([original]), reports)
            else:
                notes.append("These rows have no age, sex or date. `hoofbeats fetch rarearena` restores them.")
        hypernyms = files.companion(files.HYPERNYMS, self.setup.data)
        if not hypernyms:
            notes.append(f"The strict rule is left out: it needs {files.HYPERNYMS}. Run `hoofbeats fetch rarearena`.")
        source = Source("rarearena", {**origin, "sha256": file_hash(*paths)}, notes=notes)
        cases = as_cases(reports, with_tests=name == "rdc")
        return [RareDifferential(name, source, cases, self.setup, StrictRule(hypernyms) if hypernyms else None)]
