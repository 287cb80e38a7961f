"""A comparison's figures and findings in words, the same in the terminal, the report and a paper's tables."""

from collections.abc import Callable, Iterator, Sequence

from hoofbeats.comparison.findings import Leaderboard, Pair, Standing
from hoofbeats.records import MISSING
from hoofbeats.results import SCALED, Metric

Namer = Callable[[str], str]
_METRICS = {
    "acc": "accuracy",
    "acc_norm": "length-normalised accuracy",
    "same": "same disease",
    "bertscore": "BERTScore F1",
    "mrr": "mean reciprocal rank",
    **{f"top{depth}_score2": f"top-{depth}, same disease" for depth in range(1, 6)},
    **{f"top{depth}_total": f"top-{depth}, same or broader" for depth in range(1, 6)},
}
_NAMES_LISTED = 3


class Scale:
    """Writes one metric's figures: a share as a percentage, its differences as points, anything else as a decimal."""

    def __init__(self, metric: str) -> None:
        self.is_share = not metric.startswith(SCALED)
        self.factor, self._digits = (100, 1) if self.is_share else (1, 3)
        self.name = _METRICS.get(metric, metric.replace("_", " "))

    def number(self, value: float, *, signed: bool = False) -> str:
        rounded = round(value * self.factor, self._digits) + 0.0
        return f"{rounded:{'+' if signed and rounded else ''}.{self._digits}f}".replace("-", "−")

    def score(self, value: float) -> str:
        return self.number(value) + "%" * self.is_share

    def gap(self, value: float) -> str:
        return self.number(value) + " points" * self.is_share

    def interval(self, metric: Metric) -> str:
        return (
            ""
            if metric.low is None or metric.high is None
            else f"{self.number(metric.low)} to {self.number(metric.high)}"
        )

    def both(self, metric: Metric | None, *, signed: bool = False) -> str:
        if metric is None:
            return ""
        value = self.number(metric.value, signed=True) if signed else self.score(metric.value)
        return f"{value} ({interval})" if (interval := self.interval(metric)) else value


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Sequence[str], most: int = _NAMES_LISTED) -> str:
    shown = list(names) if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1} others"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def outcomes(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {outcome.replace('_', ' ')}" for outcome, count in counts.items())


def rivals(board: Leaderboard) -> list[str]:
    """The models that the leader is not shown to beat."""
    leader, *others = board.standings
    beaten = {pair.second for pair in _leaders(board.pairs, leader) if pair.significant and pair.difference.value > 0}
    return [standing.model for standing in others if standing.model not in beaten]


def is_at_risk(board: Leaderboard) -> bool:
    return any(board.standings[0].model in reversal.could_pass for reversal in board.reversals)


def headline(board: Leaderboard, name: Namer = str) -> str:
    leader, *others = board.standings
    if not others:
        return f"{name(leader.model)} scores {Scale(board.metric).score(leader.score.value)}"
    if level := [name(standing.model) for standing in others if standing.rank == 1]:
        return f"{listed([name(leader.model), *level])} are level"
    if tied := rivals(board):
        return f"{name(leader.model)} is ahead, but cannot be told apart from {listed([*map(name, tied)])}"
    return f"{name(leader.model)} leads{', though items in doubt could change that' if is_at_risk(board) else ''}"


def evidence(board: Leaderboard, name: Namer = str) -> Iterator[str]:
    """The sentences that back the headline."""
    scale, leader = Scale(board.metric), board.standings[0]
    interval = f" (95% interval {ends})" if (ends := scale.interval(leader.score)) else ""
    yield f"{name(leader.model)} scores {scale.score(leader.score.value)}{interval} on {counted(leader.n, 'case')}."
    for pair in _leaders(board.pairs, leader)[:1]:
        p = p_value(pair.p_holm)
        yield (
            f"Its lead over {name(pair.second)} is {scale.gap(pair.difference.value)} "
            f"({scale.interval(pair.difference)}; adjusted p {p.replace('<', '< ') if '<' in p else f'= {p}'})."
        )
    for pair in _leaders(board.against_baseline, leader):
        verb = (
            "cannot be told apart from"
            if not pair.significant
            else "beats"
            if pair.difference.value > 0
            else "is below"
        )
        yield f"It {verb} the best baseline ({pair.second}, {scale.score(board.baselines[0].score.value)})."
    if board.detectable is not None:
        yield f"This many cases can reliably show a difference of {scale.gap(board.detectable)} or more."


def incomplete(board: Leaderboard, name: Namer = str) -> Iterator[str]:
    scale = Scale(board.metric)
    for standing in board.standings:
        if not standing.complete:
            lacking = {outcome: count for outcome, count in standing.outcomes.items() if outcome in MISSING}
            bounds = standing.score.bounds
            reach = f" Its score could lie from {scale.score(bounds[0])} to {scale.score(bounds[1])}." if bounds else ""
            yield f"{name(standing.model)} is incomplete: {outcomes(lacking) or 'items were dropped'}.{reach}"


def reversals(board: Leaderboard, name: Namer = str) -> Iterator[str]:
    for reversal in board.reversals:
        causes = listed([cause.replace("_", "-") for cause in reversal.causes], most=6)
        yield (
            f"{name(reversal.model)} could pass {listed([*map(name, reversal.could_pass)])} "
            f"if the {causes} items went its way."
        )


def _leaders(pairs: Sequence[Pair], leader: Standing) -> list[Pair]:
    return [pair for pair in pairs if pair.first == leader.model]
