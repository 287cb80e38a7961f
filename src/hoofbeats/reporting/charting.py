"""Chooses the charts for a task, and fills them from its analyses."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hoofbeats.benchmarks.pathways.failures import CLASSES, UNCLASSED, metric_name
from hoofbeats.benchmarks.setup import WHOLE_CASE
from hoofbeats.comparison import breakdowns
from hoofbeats.comparison.analysis import Analysis
from hoofbeats.comparison.findings import Leaderboard
from hoofbeats.comparison.lineups import conditions
from hoofbeats.comparison.wording import Scale, p_value
from hoofbeats.records import MISSING
from hoofbeats.reporting.charts import Axis, Cell, Chart, DotRow, Dots, Grid, Plane, Stacks
from hoofbeats.reporting.published import PUBLISHED
from hoofbeats.results import Metric, Result

_MOST_PAIRS_AS_ROWS = 10
_MOST_SUBGROUPS = 30
_MOST_PATIENTS = 200
_USUAL_GROUPINGS = ("discipline", "category", "age", "sex", "site", "imaging_protocol", "guideline")
_PATHWAY_SCORES = {
    "step_accuracy": "steps right",
    "strict_success": "patients with every step right",
    "success_if_independent": "the same, if errors were independent",
}


class Family(NamedTuple):
    """One task under one set of conditions, with its reveal steps and controls."""

    main: Analysis
    variants: list[Analysis]


def families(analyses: Sequence[Analysis]) -> list[Family]:
    alike = defaultdict(list)
    for one in analyses:
        alike[one.board.benchmark, one.board.task, *conditions(one.lineup.first).values()].append(one)
    ordered = (sorted(own, key=lambda one: (bool(one.board.control), -one.board.reveal)) for own in alike.values())
    return [Family(own[0], own[1:]) for own in ordered]


def charts(family: Family, *, names_groups: bool) -> list[Chart]:
    """Without `names_groups`, only the breakdowns that the user asked for are drawn."""
    analysis = family.main
    board = analysis.board
    results = {standing.model: analysis.lineup.models[standing.model] for standing in board.standings}
    return [
        _scores(board),
        *_differences(board),
        *_reveal(family),
        *_top_k(results),
        *_pathways(analysis, results),
        *_controls(family),
        *_failures(results),
        *_subgroups(analysis, names_groups),
        *_cost(board),
    ]


def _axis(label: str, scale: Scale, metrics: Sequence[Metric], *, unit: str = "%") -> Axis:
    ends = (end for metric in metrics for end in (metric.value, metric.low, metric.high))
    return Axis.over(label, ends, scale.factor, unit if scale.is_share else "")


def _dots(title: str, note: str, label: str, scale: Scale, rows: list[DotRow], *, unit: str = "%") -> Dots:
    return Dots(title, note, _axis(label, scale, [point for row in rows for point in row.points], unit=unit), rows)


def _scores(board: Leaderboard) -> Dots:
    scale, note = Scale(board.metric), "Bars are 95% intervals."
    rows = [
        DotRow(one.model + " (incomplete)" * (not one.complete), [one.score], scale.both(one.score))
        for one in board.standings
    ]
    rows += [DotRow(one.model, [one.score], scale.both(one.score), "baseline") for one in board.baselines]
    published = PUBLISHED.get((board.benchmark, board.task, board.metric))
    if published and board.reveal == WHOLE_CASE and not board.control:
        note += f" {published.protocol} Ours follow the {board.protocol} protocol."
        for name, score in published.scores.items():
            rows.append(DotRow(f"{name} (published)", [Metric(score, None, None)], scale.score(score), "published"))
    return _dots("Scores", note, scale.name, scale, rows)


def _differences(board: Leaderboard) -> Iterator[Chart]:
    scale = Scale(board.metric)
    unit = "points" if scale.is_share else scale.name
    if 0 < len(board.pairs) <= _MOST_PAIRS_AS_ROWS:
        rows = [
            DotRow(
                f"{pair.first} − {pair.second}",
                [pair.difference],
                scale.both(pair.difference, signed=True),
                "model" if pair.significant else "baseline",
            )
            for pair in board.pairs
        ]
        note = "On the cases graded for both. Grey differences could be chance, after Holm's correction."
        yield _dots("Pairwise differences", note, f"difference in {unit}", scale, rows, unit="")
    elif board.pairs:
        largest = max(abs(pair.difference.value) for pair in board.pairs) or 1
        cells = {}
        for pair in board.pairs:
            detail = f"{scale.both(pair.difference, signed=True)}, adjusted p {p_value(pair.p_holm)}"
            for sign, key in ((1, (pair.first, pair.second)), (-1, (pair.second, pair.first))):
                lead = sign * pair.difference.value
                shade = float(np.sign(lead)) * (0.3 + 0.7 * abs(lead) / largest) if pair.significant else 0.0
                cells[key] = Cell(shade, scale.number(lead, signed=True), f"{pair.first} − {pair.second}: {detail}")
        names = [standing.model for standing in board.standings]
        rows_ = [
            (f"{at}. {row}", [cells.get((row, column), Cell(None)) for column in names])
            for at, row in enumerate(names, 1)
        ]
        note = f"Row minus column, in {unit}. Only shaded differences are significant after Holm's correction."
        yield Grid("Pairwise differences", note, [str(at) for at in range(1, len(names) + 1)], rows_)


def _curves(title: str, note: str, x: Axis, scale: Scale, series: dict[str, list[tuple[float, Metric]]]) -> Plane:
    return Plane(
        title, note, x, _axis(scale.name, scale, [metric for line in series.values() for _, metric in line]), series
    )


def _reveal(family: Family) -> Iterator[Plane]:
    boards = sorted(
        (one.board for one in (family.main, *family.variants) if not one.board.control), key=lambda one: -one.reveal
    )
    series: dict[str, list[tuple[float, Metric]]] = defaultdict(list)
    for board in boards:
        for standing in board.standings:
            series[standing.model].insert(0, (board.reveal / 100, standing.score))
    if len(boards) > 1:
        axis = Axis.over("share of each case shown", [1])
        yield _curves(
            "How much of the case is needed",
            "Every model saw the same cuts.",
            axis,
            Scale(boards[0].metric),
            dict(series),
        )


def _top_k(results: dict[str, Result]) -> Iterator[Chart]:
    if not all("top5_score0" in result.metrics for result in results.values()):
        return
    series = ("2: the same disease", "1: its family", "0: neither")
    for depth, title in ((1, "The first diagnosis"), (5, "The best of five")):
        rows = [
            (name, [result.metrics[f"top{depth}_score{points}"].value for points in (2, 1, 0)])
            for name, result in results.items()
        ]
        yield Stacks(title, "", series, rows, muted=series[-1])
    lines = {
        name: [(float(k), result.metrics[f"top{k}_score2"]) for k in range(1, 6)] for name, result in results.items()
    }
    yield _curves(
        "Top-k", "The same disease among the first k.", Axis("k", [1, 2, 3, 4, 5], 1, ""), Scale("same"), lines
    )


def _pathways(analysis: Analysis, results: dict[str, Result]) -> Iterator[Chart]:
    if not all(_PATHWAY_SCORES.keys() <= result.metrics.keys() for result in results.values()):
        return
    scale, rows = Scale("success"), []
    for name, result in results.items():
        points = [result.metrics[metric] for metric in _PATHWAY_SCORES]
        rows.append(DotRow(name, points, " · ".join(scale.score(point.value) for point in points)))
    note = "A model can pass most steps and still fail most patients."
    yield _dots("Steps against whole pathways", note, "share", scale, rows)._replace(
        series=tuple(_PATHWAY_SCORES.values())
    )
    yield from (_patient_grid(analysis, name) for name in results)


def _patient_grid(analysis: Analysis, name: str) -> Grid:
    column = analysis.panel.columns[name]
    missing = column.ended(*MISSING)
    patients: list[list[Cell]] = []
    for at, (step, repeat) in enumerate(zip(column.roster.steps, column.roster.repeats, strict=True)):
        if repeat == 0:
            if step == 0:
                patients.append([])
            is_right = column.marks.grades[column.item_grades[at]].step_score
            patients[-1].append(Cell(0.0 if missing[at] else 1.0 if is_right else -1.0))
    shown = sorted(patients[:_MOST_PATIENTS], key=lambda steps: [-(cell.shade or 0) for cell in steps] + [-2])
    rows = [
        (f"step {step + 1}", [own[step] if step < len(own) else Cell(None) for own in shown])
        for step in range(max(map(len, shown)))
    ]
    some = f"the first {len(shown)} of " * (len(shown) < len(patients))
    note = (
        f"A column for each of {some}{len(patients):,} patients. Blue is right, orange is wrong, and grey has no grade."
    )
    return Grid(f"Each patient's steps: {name}", note, [""] * len(shown), rows, is_dense=True)


def _controls(family: Family) -> Iterator[Dots]:
    scale = Scale(family.main.board.metric)
    rows = [
        DotRow(f"{one.board.control}: {standing.model}", [effect], scale.both(effect, signed=True))
        for one in (family.main, *family.variants)
        for standing in one.board.standings
        if (effect := standing.control_effect)
    ]
    if rows:
        note = "With the control minus without it, on the same cases."
        yield _dots(
            "Effects of the controls",
            note,
            f"change in {scale.name}{', points' * scale.is_share}",
            scale,
            rows,
            unit="",
        )


def _failures(results: dict[str, Result]) -> Iterator[Stacks]:
    keys = [metric_name(name) for name in CLASSES]
    rows = []
    for name, result in results.items():
        shares = [result.metrics[key].value if key in result.metrics else 0.0 for key in keys]
        rows += [(name, [share / sum(shares) for share in shares])] if any(shares) else []
    if rows:
        yield Stacks(
            "Classes of failure", "Shares of each model's wrong steps, by stated rules.", CLASSES, rows, UNCLASSED
        )


def _subgroups(analysis: Analysis, names_groups: bool) -> Iterator[Grid]:
    board, panel = analysis.board, analysis.panel
    scale, names = Scale(board.metric), [standing.model for standing in board.standings]
    subgroups = dict(board.subgroups)
    for wanted in _USUAL_GROUPINGS if names_groups and not subgroups else ():
        grouping = breakdowns.grouping_called(wanted, panel.groupings())
        if grouping and len(members := breakdowns.members(panel, grouping)) > 1:
            subgroups[grouping] = breakdowns.subgroups(panel, names, members)
    for grouping, values in subgroups.items():
        sizes = {value: max(share.n for share in shares.values()) for value, shares in values.items() if shares}
        largest = sorted(sizes, key=lambda value: -sizes[value])[:_MOST_SUBGROUPS]
        best = max(share.score.value for value in largest for share in values[value].values()) or 1
        rows = [
            (
                f"{value.replace('_', ' ')} ({sizes[value]:,})",
                [
                    Cell(share.score.value / best, scale.score(share.score.value), scale.both(share.score))
                    if (share := values[value].get(name))
                    else Cell(None)
                    for name in names
                ],
            )
            for value in sizes
            if value in largest
        ]
        some = f" These are the {len(largest)} largest of {len(sizes):,}." * (len(largest) < len(sizes))
        note = f"Numbers of cases are in brackets. Small groups have wide intervals.{some}"
        yield Grid(f"By {grouping.replace('_', ' ')}", note, names, rows)


def _cost(board: Leaderboard) -> Iterator[Plane]:
    asked = {one.model: sum(one.outcomes.values()) for one in board.standings}
    series = {
        one.model: [(1000 * one.cost / asked[one.model], one.score)] for one in board.standings if one.cost is not None
    }
    if series:
        axis = Axis.over("cost of 1,000 items", (line[0][0] for line in series.values()), 1, "$")
        unpriced = " Models with no known price are left out." * (len(series) < len(asked))
        yield _curves(
            "Cost against score", f"Costs are estimates, in US dollars.{unpriced}", axis, Scale(board.metric), series
        )
