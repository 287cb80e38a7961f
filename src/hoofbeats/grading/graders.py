"""The graders of one run. Each is loaded when first needed and then shared by every model and task."""

import copy
from collections.abc import Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, Self

from hoofbeats.grading.overrides import Overrides
from hoofbeats.records import Protocol, Ruling

if TYPE_CHECKING:
    from hoofbeats.grading.bertscore import BertScore
    from hoofbeats.grading.diagnosis import DiagnosisGrader, Verdict
    from hoofbeats.grading.judge import Judge
    from hoofbeats.neural.cluster import Cluster
    from hoofbeats.study.labels import LabelBook

Pair = tuple[str, str]
"""A gold and a prediction."""


class Graders:
    def __init__(
        self,
        judge: "Judge | None",
        *,
        bertscore_model: str | None = None,
        labels: "LabelBook | None" = None,
        cluster: "Cluster | None" = None,
    ) -> None:
        self.judge = judge
        self.bertscore_model = bertscore_model
        self._judge_all = False
        self._overrides = Overrides(labels.opinions().values() if labels else ())
        self.offline = cache(_diagnosis_grader)
        self.bertscore = cache(lambda model: _bertscore(model, cluster))

    def under(self, protocol: Protocol) -> Self:
        """The paper's protocol sends its judge every case."""
        graders = copy.copy(self)
        graders._judge_all = protocol == "paper"
        return graders

    def without_judge(self) -> Self:
        """For the baselines that nobody asked for, which must cost nothing."""
        free = copy.copy(self)
        free.judge = None
        return free

    def check_judge(self) -> None:
        if self.judge:
            self.judge.check()

    def diagnoses(self, pairs: Iterable[Pair]) -> dict[Pair, "Verdict | None"]:
        """A verdict for each distinct pair; None where it went to the judge and the judge gave none."""
        grade = self.offline().grade
        verdicts: dict[Pair, Verdict | None] = {pair: grade(*pair) for pair in dict.fromkeys(pairs)}
        if self.judge:
            from hoofbeats.grading.judged_diagnoses import about_pair

            unsure = [
                pair for pair, verdict in verdicts.items() if self._judge_all or not (verdict and verdict.certain)
            ]
            judged = self.judge.ask([about_pair(*pair) for pair in unsure])
            verdicts.update(zip(unsure, judged, strict=True))
        for pair, verdict in verdicts.items():
            if self._overrides.relation(*pair):
                verdicts[pair] = self.settled(*pair, verdict or grade(*pair))
        return verdicts

    def settled(self, gold: str, name: str, verdict: "Verdict", also_accepted: Sequence[str] = ()) -> "Verdict":
        """The clinicians' verdict where they have settled one. `diagnoses` has done this for single golds."""
        return self._overrides.diagnosis(gold, name, verdict, also_accepted)

    def criteria(self, answer: str, rulings: Sequence[Ruling]) -> tuple[Ruling, ...]:
        """A rubric's rulings on an answer, with the marks that clinicians have settled in place of the judge's."""
        return self._overrides.criteria(answer, rulings)

    def describe_diagnoses(self) -> dict[str, Any]:
        from hoofbeats.grading.judged_diagnoses import VERSION

        description: dict[str, Any] = {"diagnosis": self.offline().version}
        if self.judge:
            scope = "every case" if self._judge_all else "uncertain pairs"
            description["judge"] = {**self.judge.description, "prompt": VERSION, "scope": scope}
        return description


def _diagnosis_grader() -> "DiagnosisGrader":
    from hoofbeats.grading.diagnosis import DiagnosisGrader

    return DiagnosisGrader()


def _bertscore(model: str, cluster: "Cluster | None") -> "BertScore":
    from hoofbeats.neural.checkpoints import require_local_extra

    require_local_extra("BERTScore")
    from hoofbeats.grading.bertscore import BertScore

    return BertScore(model, cluster)
