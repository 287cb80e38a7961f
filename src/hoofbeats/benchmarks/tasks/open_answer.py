"""The model names one diagnosis in its own words."""

from functools import cache
from typing import Any

from msgspec.structs import replace

from hoofbeats.answers.differential import read_diagnosis
from hoofbeats.benchmarks.base import Unavailable
from hoofbeats.benchmarks.options import without_full_stop
from hoofbeats.benchmarks.tally import Tally
from hoofbeats.benchmarks.tasks.by_name import UNCERTAIN, ByName, Named, Scores, graded, verdicts_on
from hoofbeats.benchmarks.visible import Visible
from hoofbeats.digests import seeded_number
from hoofbeats.errors import HoofbeatsError
from hoofbeats.grading.diagnosis import Relation
from hoofbeats.grading.graders import Graders
from hoofbeats.models.baselines import Priors
from hoofbeats.records import Case, Generate, Item, Outcome, PlainStyle, Reply
from hoofbeats.results import Metric

_PAPER_ENCODER = "microsoft/deberta-xlarge-mnli"
_PAPER_STYLE = PlainStyle(stop=".", max_tokens=256, preferred=True)
_BY_GRADER = ("same", "same_or_narrower", "same_or_broader")
_BY_ENCODER = ("bertscore", "bertscore_floor")


class OpenAnswer(ByName):
    """Fair: the share graded as the same disease. Paper: BERTScore F1 of the whole reply."""

    _encoder: str | None = None

    def prompt_name(self) -> str:
        return "open-paper" if self.as_in_paper else "open"

    def prepare(self, graders: Graders) -> None:
        super().prepare(graders)
        self._encoder = graders.bertscore_model or (_PAPER_ENCODER if self.as_in_paper else None)
        try:
            if self._encoder:
                graders.bertscore(self._encoder)
        except HoofbeatsError as error:
            if graders.bertscore_model:
                raise
            raise Unavailable(f"{self.title} needs the paper's encoder, or --bertscore MODEL. {error}") from error
        if self.as_in_paper:
            self.featured = (*_BY_ENCODER, "same")
        else:
            self.featured = _BY_GRADER + (_BY_ENCODER if self._encoder else ())

    def priors(self) -> Priors:
        golds = self.commonest_golds()
        return Priors(tuple(golds), golds[0])

    def request(self, case: Case, text: str) -> Generate:
        messages = self.question(case, self.template.fill(case=text))
        if self.as_in_paper:
            return Generate(messages, temperature=0.0, plain=_PAPER_STYLE)
        return Generate(messages, plain=PlainStyle(stop="\n"))

    def read(self, case: Case, reply: Reply, item: Item) -> Named:
        visible = Visible.of(reply)
        # The paper scored whatever was written, whole or not.
        text = visible.text if self.as_in_paper or not visible.ended else ""
        name = read_diagnosis(text) if text else None
        answer = (text or None) if self.as_in_paper else name
        item = replace(item, outcome=visible.outcome(answered=bool(answer)), answer=answer)
        return Named(case, item, (name,) if name else (), text if answer else "")

    def grade(self, answers: list[Named], graders: Graders) -> list[Item]:
        items = []
        for (_, item, names, _), verdicts in zip(answers, verdicts_on(answers, graders), strict=True):
            if names and verdicts[0]:
                items.append(replace(item, grade=graded(names, [verdicts[0]], _scores)))
            else:
                items.append(replace(item, outcome=Outcome.UNGRADED) if names else item)
        return self._with_bertscore(items, answers, graders)

    def metrics(self, tally: Tally) -> dict[str, Metric]:
        return self.featured_metrics(tally) | {name: tally.mean(name) for name in (*_BY_GRADER, UNCERTAIN)}

    def graded_by(self, graders: Graders) -> dict[str, Any]:
        encoder = {"bertscore": graders.bertscore(self._encoder).description} if self._encoder else {}
        return super().graded_by(graders) | encoder

    def _with_bertscore(self, items: list[Item], answers: list[Named], graders: Graders) -> list[Item]:
        if not self._encoder:
            return items
        tidy = str if self.as_in_paper else without_full_stop
        others = self._other_cases()
        references = [
            (answer.text, (case.gold, *case.also_accepted))
            for answer in answers
            for case in (answer.case, others[answer.case.id])
        ]
        pairs = [(tidy(text), tidy(gold)) for text, golds in references for gold in golds]
        scores = iter(graders.bertscore(self._encoder).f1(pairs))
        f1 = [max(next(scores) for _ in golds) for _, golds in references]
        return [
            replace(
                item,
                grade=replace(item.grade, scores={**item.grade.scores, **dict(zip(_BY_ENCODER, own, strict=True))}),
            )
            for item, *own in zip(items, f1[::2], f1[1::2], strict=True)
        ]

    def _other_cases(self) -> dict[str, Case]:
        """For each case, the next one in a seeded order. A lone case borrows from those not asked."""
        pool = self.cases if len(self.cases) > 1 else self.all_cases
        order = sorted(pool, key=lambda case: seeded_number(self.setup.seed, case.id))
        return {case.id: following for case, following in zip(order, [*order[1:], order[0]], strict=True)}


@cache
def _scores(relations: tuple[Relation, ...]) -> Scores:
    credited = {
        Relation.SAME: _BY_GRADER,
        Relation.NARROWER: ("same_or_narrower",),
        Relation.BROADER: ("same_or_broader",),
    }
    return dict.fromkeys(credited.get(relations[0], ()), 1.0)
