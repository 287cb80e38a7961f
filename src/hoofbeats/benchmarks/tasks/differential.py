"""The model ranks five diagnoses. Each scores 2 for the same disease, 1 for its family, otherwise 0."""

from collections.abc import Sequence
from functools import cache

from msgspec.structs import replace

from hoofbeats.answers.differential import read_differential
from hoofbeats.benchmarks import prompts
from hoofbeats.benchmarks.options import comparable
from hoofbeats.benchmarks.tally import Tally, complement, numbered
from hoofbeats.benchmarks.tasks.by_name import UNCERTAIN, ByName, Named, Scores, graded, verdicts_on
from hoofbeats.benchmarks.visible import Visible
from hoofbeats.grading.diagnosis import Relation
from hoofbeats.grading.diagnosis.verdict import Verdict
from hoofbeats.grading.graders import Graders
from hoofbeats.models.baselines import Priors
from hoofbeats.records import Case, Generate, Item, Outcome, Reply
from hoofbeats.results import Metric

LENGTH = 5
JUSTIFIED = "justified"
_HEADLINE_DEPTHS = (1, LENGTH)


class Differential(ByName):
    featured: tuple[str, ...] = ("top1_score2", "top1_total", "top5_score2", "top5_total")
    rules: tuple[str, ...] = ("",)
    """What each scoring rule adds to its metrics' names."""

    def prompt_name(self) -> str:
        return "differential"

    def choose_prompt(self) -> prompts.Prompt:
        if self.setup.prompt == JUSTIFIED:
            return prompts.built_in(f"{self.prompt_name()}-{JUSTIFIED}")
        return super().choose_prompt()

    def priors(self) -> Priors:
        golds = self.commonest_golds()
        listed = "\n".join(f"{rank}. {gold}" for rank, gold in enumerate(golds[:LENGTH], 1))
        return Priors(tuple(golds), listed)

    def request(self, case: Case, text: str) -> Generate:
        return Generate(self.question(case, self.template.fill(case=text)))

    def read(self, case: Case, reply: Reply, item: Item) -> Named:
        visible = Visible.of(reply)
        # A reply that was cut off counts if its finished lines already hold a whole list.
        text = visible.text.rpartition("\n")[0] if visible.ended else visible.text
        names = tuple(read_differential(text)[:LENGTH])
        if visible.ended and len(names) < LENGTH and not self.as_in_paper:
            names = ()
        item = replace(item, outcome=visible.outcome(answered=bool(names)), answer=names or None)
        return Named(case, item, names, visible.text)

    def grade(self, answers: list[Named], graders: Graders) -> list[Item]:
        return [
            with_verdicts(answer.item, answer.names, verdicts)
            for answer, verdicts in zip(answers, verdicts_on(answers, graders), strict=True)
        ]

    def disease_of(self, item: Item) -> str:
        return comparable(item.gold)

    def metrics(self, tally: Tally) -> dict[str, Metric]:
        diseases = numbered(map(self.disease_of, tally.items))
        per_case, per_disease = {}, {}
        for name in (name for rule in self.rules for name in _metric_names(rule)):
            per_case[name], per_disease[name] = tally.mean(name), tally.mean_over(diseases, name)
        for metrics in (per_case, per_disease):
            for stem in (f"top{depth}{rule}" for rule in self.rules for depth in _HEADLINE_DEPTHS):
                metrics[f"{stem}_score0"] = complement(metrics[f"{stem}_total"])
        averaged = {f"{name}_per_disease": metric for name, metric in per_disease.items()}
        return per_case | averaged | {UNCERTAIN: tally.mean(UNCERTAIN)}


def with_verdicts(item: Item, names: Sequence[str], verdicts: Sequence[Verdict | None]) -> Item:
    """None stands for a verdict that the judge failed to give."""
    settled = [verdict for verdict in verdicts if verdict]
    if len(settled) < len(verdicts):
        return replace(item, outcome=Outcome.UNGRADED)
    return replace(item, grade=graded(names, settled, _original_scores)) if names else item


def _metric_names(rule: str) -> list[str]:
    names = [f"top{depth}{rule}_{kind}" for depth in range(1, LENGTH + 1) for kind in ("score2", "total")]
    return [*names, *(f"top{depth}{rule}_score1" for depth in _HEADLINE_DEPTHS), f"mrr{rule}"]


@cache
def scores_by_depth(points: tuple[int, ...], rule: str = "") -> Scores:
    """Top-k is the best of the first k. Reciprocal rank is that of the first diagnosis to score 2."""
    scores = {}
    for depth in range(1, LENGTH + 1):
        best = max(points[:depth], default=0)
        if best:
            scores[f"top{depth}{rule}_total"] = 1.0
        if best == 2 or (best == 1 and depth in _HEADLINE_DEPTHS):
            scores[f"top{depth}{rule}_score{best}"] = 1.0
    if 2 in points:
        scores[f"mrr{rule}"] = 1 / (points.index(2) + 1)
    return scores


@cache
def _original_scores(relations: tuple[Relation, ...]) -> Scores:
    return scores_by_depth(tuple(Verdict(relation, True, "").score for relation in relations))
