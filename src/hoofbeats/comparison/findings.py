"""What `compare` gives back. Scores and differences are fractions, and intervals are 95%."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct

from hoofbeats.results import Metric

if TYPE_CHECKING:
    import polars


class Standing(Struct, frozen=True, kw_only=True):
    """One model's line on a leaderboard."""

    model: str
    rank: int | None
    """None for a baseline."""
    n: int
    score: Metric
    letters: list[str]
    """Models that share a letter cannot be told apart."""
    complete: bool
    outcomes: dict[str, int]
    cost: float | None
    on_shared: Metric | None = None
    """Where the models were asked different cases, its score on those that all were asked."""
    control_effect: Metric | None = None
    """Under a control, this score minus the same model's without it."""


class Pair(Struct, frozen=True, kw_only=True):
    """The first minus the second, on the cases for which both have a grade."""

    first: str
    second: str
    n: int
    clusters: int
    difference: Metric
    p: float
    p_holm: float
    significant: bool
    detectable: float | None
    """The true difference that these cases would show four times in five."""


class Reversal(Struct, frozen=True):
    """A model that would pass others if the items in doubt went its way."""

    model: str
    could_pass: list[str]
    causes: list[str]


class Share(Struct, frozen=True):
    n: int
    score: Metric


class Cutoff(Struct, frozen=True, kw_only=True):
    model: str
    date: str
    before: Share | None
    after: Share | None
    change: Metric | None
    """After minus before."""
    undated: int
    """Cases with no date, or one too vague to put on either side."""


class Repeats(Struct, frozen=True, kw_only=True):
    model: str
    scores: list[float]
    deviation: float
    changed: float
    """The share of cases whose score was not the same in every repeat."""


class Overlap(Struct, frozen=True):
    """The cases left out for every model because a training file holds them."""

    ids: list[str]
    with_them: dict[str, Metric]


class Leaderboard(Struct, frozen=True, kw_only=True):
    """Results that may be compared: one task under one set of conditions."""

    title: str
    benchmark: str
    task: str
    protocol: str
    reveal: int
    control: str | None
    metric: str
    n: int
    clusters: int
    standings: list[Standing]
    baselines: list[Standing]
    pairs: list[Pair]
    against_baseline: list[Pair]
    """Each model minus the best baseline."""
    detectable: float | None
    """The median over pairs of models."""
    reversals: list[Reversal]
    groups: dict[str, Metric]
    group_pairs: list[Pair]
    subgroups: dict[str, dict[str, dict[str, Share]]]
    """By grouping, then value, then model."""
    cutoffs: list[Cutoff]
    repeats: list[Repeats]
    overlap: Overlap | None
    warnings: list[str]


class GateCheck(Struct, frozen=True):
    leaderboard: str
    model: str
    metric: str
    change: Metric
    passed: bool


class Gate(Struct, frozen=True):
    baseline: str
    tolerance: float
    passed: bool
    checks: list[GateCheck]


class Comparison(Struct, frozen=True):
    leaderboards: list[Leaderboard]
    complete: bool
    gate: Gate | None = None

    def __rich__(self) -> Any:
        return import_module("hoofbeats.comparison.display").render(self)

    def __repr__(self) -> str:
        return str(import_module("hoofbeats.terminal").as_text(self))

    def _repr_html_(self) -> str:
        return str(import_module("hoofbeats.reporting.notebook").comparison_as_html(self))

    def to_json(self) -> str:
        return msgspec.json.encode(self).decode()

    def to_rows(self) -> list[dict[str, Any]]:
        """A row per leaderboard and model."""
        shared = ("title", "benchmark", "task", "protocol", "reveal", "control", "metric")
        return [
            {
                **{field: getattr(board, field) for field in shared},
                **{field: getattr(standing, field) for field in ("model", "rank", "n", "complete")},
                **{field: getattr(standing.score, field) for field in ("value", "low", "high")},
                "letters": " ".join(standing.letters),
            }
            for board in self.leaderboards
            for standing in (*board.standings, *board.baselines)
        ]

    def to_polars(self) -> "polars.DataFrame":
        import polars

        return polars.DataFrame(self.to_rows(), infer_schema_length=None)

    def to_pandas(self) -> Any:
        """Needs pandas, which hoofbeats does not install."""
        return import_module("pandas").DataFrame(self.to_rows())
