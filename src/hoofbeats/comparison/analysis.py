"""Answers the user's questions about every lineup in a study."""

import itertools
import statistics
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from hoofbeats.benchmarks.prompts import is_stale
from hoofbeats.comparison import breakdowns, ranking
from hoofbeats.comparison.findings import Leaderboard, Overlap, Pair, Standing
from hoofbeats.comparison.lineups import Lineup, line_up
from hoofbeats.comparison.panel import NotByCase, Panel, Rows
from hoofbeats.comparison.questions import EVERY_MODEL, Questions, find_models
from hoofbeats.errors import InputError
from hoofbeats.results import Metric, Result
from hoofbeats.stats.intervals import Values
from hoofbeats.study import Study


class Analysis(NamedTuple):
    lineup: Lineup
    panel: Panel
    board: Leaderboard


def analyse(study: Study, questions: Questions) -> list[Analysis]:
    """One for each leaderboard. A question that fits none of them is an error."""
    lineups = line_up(questions.chosen(study.scores.results()), pool=questions.pool)
    analyst = _Analyst(study, questions, list(dict.fromkeys(name for lineup in lineups for name in lineup.models)))
    analyses, refusals = [], []
    for lineup in lineups:
        try:
            analyses.append(analyst.analyse(lineup))
        except NotByCase as refusal:
            refusals.append(refusal)
    if not analyses:
        raise refusals[0]
    offered = sorted({grouping for one in analyses for grouping in breakdowns.offered_groupings(one.panel)})
    for name in questions.by:
        if not breakdowns.grouping_called(name, offered):
            raise InputError(f"--by: these cases have no '{name}'. They have: {', '.join(offered) or 'nothing'}.")
    if questions.cutoff and not any(one.board.cutoffs for one in analyses):
        raise InputError("--cutoff needs dated cases, and these have no dates. RareArena's have; yours need a 'date'.")
    if questions.group and not any(one.board.group_pairs for one in analyses):
        raise InputError("--group: no two of these groups were run in full on the same task under the same conditions.")
    return analyses


class _Analyst:
    def __init__(self, study: Study, questions: Questions, models: Sequence[str]) -> None:
        self._study, self._questions = study, questions
        self._groups = {name: find_models(patterns, models, "--group") for name, patterns in questions.group.items()}
        self._cutoffs = {
            model: date
            for pattern, date in sorted(questions.cutoff.items(), key=lambda entry: entry[0] != EVERY_MODEL)
            for model in find_models([pattern], models, "--cutoff")
        }
        self._training = None
        if questions.train:
            from hoofbeats.comparison.overlap import Training

            self._training = Training(study, questions.train, questions.data)

    def analyse(self, lineup: Lineup) -> Analysis:
        first = lineup.first
        metric = self._questions.metric or first.primary
        baselines = {name: result for name, result in lineup.baselines.items() if metric in result.metrics}
        panel = Panel(self._study.scores, lineup.models, baselines, metric)
        overlap = self._without_overlap(lineup, panel)
        ranks = ranking.ranked(panel, list(lineup.models))
        order = list(ranks)
        scores = {name: column.graded for name, column in panel.columns.items()}
        pairs = ranking.paired(panel, scores, itertools.combinations(order, 2))
        asked_of_all = panel.having(*(panel.columns[name].extremes[0] for name in order))
        shared = asked_of_all if len(asked_of_all) < len(panel.counted) else None
        letters = ranking.letters(order, pairs)
        floors = sorted(
            (self._standing(panel, name) for name in baselines if len(panel.having(scores[name]))),
            key=lambda standing: -standing.score.value,
        )
        groups = {
            name: np.mean([scores[model] for model in models], axis=0)
            for name, models in self._groups.items()
            if set(models) <= set(order) and len(panel.having(*(scores[model] for model in models)))
        }
        board = Leaderboard(
            title=lineup.title,
            benchmark=first.benchmark,
            task=first.task,
            protocol=" and ".join(dict.fromkeys(result.protocol for result in lineup.models.values())),
            reveal=first.reveal,
            control=first.control,
            metric=metric,
            n=len(panel.counted),
            clusters=len(np.unique(panel.clusters[panel.counted])),
            standings=[self._standing(panel, name, ranks[name], letters[name], shared) for name in order],
            baselines=floors,
            pairs=pairs,
            against_baseline=ranking.paired(panel, scores, [(name, floors[0].model) for name in order if floors]),
            detectable=_typical_detectable(pairs),
            reversals=list(ranking.reversals(panel, order)),
            groups={name: panel.mean(own, panel.having(own)) for name, own in groups.items()},
            group_pairs=ranking.paired(panel, groups, itertools.combinations(groups, 2)),
            subgroups={
                grouping: breakdowns.subgroups(panel, order, breakdowns.members(panel, grouping))
                for name in self._questions.by
                if (grouping := breakdowns.grouping_called(name, breakdowns.offered_groupings(panel)))
            },
            cutoffs=list(breakdowns.cutoffs(panel, {n: self._cutoffs[n] for n in order if n in self._cutoffs})),
            repeats=list(breakdowns.repeats(panel, order)),
            overlap=overlap,
            warnings=[*lineup.warnings, *_warnings(lineup.models, shared), *self._absent_members(order, groups)],
        )
        return Analysis(lineup, panel, board)

    def _without_overlap(self, lineup: Lineup, panel: Panel) -> Overlap | None:
        if not self._training:
            return None
        seen = self._training.holds(lineup.first)
        with_them = {name: result.metrics[panel.metric] for name, result in lineup.models.items()}
        panel.leave_out(np.array([name in seen for name in panel.ids]))
        if not len(panel.counted):
            raise InputError(f"--train holds every case of {lineup.title}, which leaves nothing to compare.")
        return Overlap([name for name in dict.fromkeys(panel.ids) if name in seen], with_them)

    def _standing(
        self, panel: Panel, name: str, rank: int | None = None, letters: Sequence[str] = (), shared: Rows | None = None
    ) -> Standing:
        column = panel.columns[name]
        result, rows = column.result, panel.having(column.as_scored)
        score = result.metrics[panel.metric]
        if not np.isin(column.item_rows[column.item_weights > 0], panel.counted).all():
            score = panel.score(name, rows) if len(rows) else Metric(0.0, None, None)
        on_shared = None if shared is None else breakdowns.share_of(panel, name, shared)
        return Standing(
            model=name,
            rank=rank,
            n=len(rows),
            score=score,
            letters=list(letters),
            complete=result.complete,
            outcomes=result.outcomes,
            cost=result.cost,
            on_shared=on_shared.score if on_shared else None,
            control_effect=self._control_effect(result, panel.metric) if rank and result.control else None,
        )

    def _control_effect(self, result: Result, metric: str) -> Metric | None:
        """Worked out afresh, as the control may have been run first."""
        plain = self._study.scores.uncontrolled(result)
        if not plain or plain.primary != result.primary or plain.provenance.graders != result.provenance.graders:
            return result.metrics.get("difference") if metric == result.primary else None
        panel = Panel(self._study.scores, {"with": result}, {"without": plain}, metric)
        scores = {name: column.graded for name, column in panel.columns.items()}
        return next((pair.difference for pair in ranking.paired(panel, scores, [("with", "without")])), None)

    def _absent_members(self, order: Sequence[str], compared: Mapping[str, Values]) -> Iterator[str]:
        for name, models in self._groups.items():
            if name not in compared and set(models) & set(order):
                yield f"The group {name} is left out here: not all of its models have grades on the same cases."


def _typical_detectable(pairs: Sequence[Pair]) -> float | None:
    sizes = [pair.detectable for pair in pairs if pair.detectable is not None]
    return statistics.median(sizes) if sizes else None


def _warnings(models: Mapping[str, Result], shared: Rows | None) -> Iterator[str]:
    if shared is not None:
        yield (
            f"The models were not asked the same cases ({len(shared):,} are shared by all). "
            "Ranks and differences use only the cases that each pair shares."
        )
    if stale := [name for name, result in models.items() if is_stale(result.provenance.prompt)]:
        yield f"The built-in prompt has changed since this was run. Run it again for {', '.join(stale)}."
    for name, result in models.items():
        yield from (f"{name}: {note}" for note in result.notes if note.startswith("Clinicians'"))
    sent = [settings for result in models.values() for settings in result.provenance.settings_sent]
    if len({settings.get("chat_template", True) for settings in sent}) > 1:
        yield "Some of these models were run with a chat template and some without, which can change a score."
