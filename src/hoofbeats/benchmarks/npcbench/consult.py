"""O1: consultations, answered in prose and graded against a rubric."""

import random
from statistics import fmean
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct, field

from hoofbeats.benchmarks.npcbench.rows import Name, groups_of, read_rows
from hoofbeats.benchmarks.npcbench.task import NpcTask, split
from hoofbeats.benchmarks.pathways.controls import WITHHOLD
from hoofbeats.benchmarks.pathways.form import Pathway, Step
from hoofbeats.benchmarks.pathways.remarks import share
from hoofbeats.benchmarks.pathways.wording import Wording, sentences
from hoofbeats.benchmarks.pathways.written import Prose
from hoofbeats.benchmarks.tally import Tally, numbered
from hoofbeats.grading.rubric import MAJOR_PENALTY, MINOR_PENALTY, SCORE, Criterion, Rubric
from hoofbeats.records import Item, Outcome
from hoofbeats.results import Metric
from hoofbeats.stats import ratio_interval

_SECTIONS = ("core_answer", "key_evidence", "conditional_modifiers")
_PENALTIES = {"major_errors": MAJOR_PENALTY, "minor_errors": MINOR_PENALTY}
_ESSENTIAL = ("core_answer", "major_errors")
_DROPPED_IN_PAPER = frozenset({Outcome.UNGRADED})


class _ScoringRules(Struct):
    item_scores: dict[str, list[Annotated[float, Meta(ge=0)]] | None] = {}


class _Errors(Struct):
    major_errors: list[str] | None = None
    minor_errors: list[str] | None = None


class _Synonyms(Struct):
    acceptable: tuple[str, ...] | None = None
    unacceptable: tuple[str, ...] | None = None


class _Template(Struct):
    scoring_rules: _ScoringRules
    core_answer: list[str] | None = None
    key_evidence: list[str] | None = None
    conditional_modifiers: list[str] | None = None
    negative_list: _Errors | None = None
    synonym_rules: _Synonyms | None = None
    total_score: Annotated[float, Meta(gt=0)] = 10


class _Row(Struct):
    item_id: Name
    case_id: Name
    patient_id: Name
    tag: Name
    case_input: str
    question: str
    template: _Template = field(name="rubric_template_structured")

    def rubric(self) -> Rubric:
        template = self.template
        errors, synonyms = template.negative_list or _Errors(), template.synonym_rules or _Synonyms()
        # As in the official scorer, a criterion without points, or points without a criterion, is left out.
        sections = {
            name: list(
                zip(getattr(template, name) or (), template.scoring_rules.item_scores.get(name) or (), strict=False)
            )
            for name in _SECTIONS
        }
        sections |= {name: [(text, -cost) for text in getattr(errors, name) or ()] for name, cost in _PENALTIES.items()}
        criteria = tuple(
            Criterion(f"{self.item_id}::{name}::{index}", name, text, points, name in _ESSENTIAL)
            for name, entries in sections.items()
            for index, (text, points) in enumerate(entries)
        )
        return Rubric(criteria, template.total_score, synonyms.acceptable or (), synonyms.unacceptable or ())


class Consultation(NpcTask):
    featured = (SCORE,)
    baselines = ()
    controls = (WITHHOLD,)
    compares_readers = False

    def load(self) -> list[Pathway]:
        self.dropped = _DROPPED_IN_PAPER if self.setup.protocol == "paper" else frozenset()
        rows = read_rows(self.table("O1/questions.jsonl"), _Row, lambda row: row.item_id)
        wording = Wording("consultation", self.setup.prompt, ("case", "question"))
        self.prompt = wording.record()
        return [
            Pathway(
                name,
                (
                    Step(
                        name, key := Prose(row.rubric()), wording.compose(sentences(row.case_input), row.question, key)
                    ),
                ),
                str(row.patient_id),
                groups_of(row, "tag", "case_id"),
            )
            for name, row in rows.items()
        ]

    def featured_metrics(self, tally: Tally) -> dict[str, Metric]:
        return {SCORE: _mean(tally, SCORE)}

    def under_other_protocol(self, tally: Tally) -> Tally | None:
        has_some_verdicts = 0 < tally.outcomes[Outcome.UNGRADED] < len(tally.items)
        return Tally(tally.items, _DROPPED_IN_PAPER - self.dropped) if has_some_verdicts else None

    def side_scores(self, tally: Tally) -> dict[str, Metric]:
        scores = {"scoring_failure_rate": share(tally, lambda item: item.outcome is Outcome.UNGRADED)}
        kept = [item for item in tally.items if item.outcome not in self.dropped]
        if not kept:
            return scores
        scored = Tally(kept)
        scores["case_score"] = self._mean_over_cases(scored)
        tags = split(kept, lambda item: item.groups["tag"])
        scores |= {f"{SCORE}_{tag}": _mean(Tally(items), SCORE) for tag, items in tags.items()}
        for name in _PENALTIES:
            scores[f"{name.removesuffix('s')}_rate"] = _share_with(scored, name)
            scores[f"{name}_per_item"] = _mean(scored, name)
        for name in _SECTIONS:
            possible = np.array(
                [sum(one.points for one in Rubric.of(item).criteria if one.section == name) for item in kept]
            )
            if possible.any():
                won = np.array([item.grade.scores.get(name, 0.0) for item in kept])
                value, low, high = ratio_interval(won, possible, scored.clusters)
                scores[f"{name}_points"] = Metric(value, low, high and min(1.0, high))
        return scores

    def _mean_over_cases(self, tally: Tally) -> Metric:
        cases = split(tally.items, _case_of)
        if not self.as_in_paper:
            groups = numbered(map(_case_of, tally.items))
            return tally.mean(SCORE, share=_are_shares(tally, SCORE), weights=1 / np.bincount(groups)[groups])
        # The official interval, draw for draw.
        means = [fmean(item.grade.scores[SCORE] for item in items) for items in cases.values()]
        generator = random.Random(0)
        resampled = sorted(fmean([generator.choice(means) for _ in means]) for _ in range(1000))
        return Metric(fmean(means), resampled[24], resampled[974])


def _case_of(item: Item) -> tuple[str, ...]:
    return item.groups["case_id"]


def _share_with(tally: Tally, errors: str) -> Metric:
    return share(tally, lambda item: item.grade.scores.get(errors, 0) > 0)


def _are_shares(tally: Tally, name: str) -> bool:
    """The published formula has no cap, and an answer can make several errors."""
    return all(item.grade.scores.get(name, 0) <= 1 for item in tally.items)


def _mean(tally: Tally, name: str) -> Metric:
    return tally.mean(name, share=_are_shares(tally, name))
