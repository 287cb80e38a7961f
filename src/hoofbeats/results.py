"""What a run gives back and a study keeps: scores with all that is needed to defend them."""

from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct

from hoofbeats.records import Protocol, Usage

if TYPE_CHECKING:
    import polars

SCALED = ("bertscore", "mrr")
"""Metrics whose names start so are shown as decimals; the rest are shares, shown as percentages."""


def dollars(amount: float | None) -> str:
    return "unknown" if amount is None else f"${amount:,.{2 if amount >= 0.01 or not amount else 4}f}"


class Metric(Struct, frozen=True, omit_defaults=True):
    """A value and its 95% interval, whose ends are None where too few cases leave it undefined."""

    value: float
    low: float | None
    high: float | None
    bounds: tuple[float, float] | None = None
    """The range that missing or uncertain grades leave."""


class Subgroup(Struct, frozen=True):
    n: int
    metrics: dict[str, Metric]


class Provenance(Struct, frozen=True):
    """Where a result came from."""

    version: str
    data: dict[str, str]
    prompt: dict[str, str]
    model: dict[str, Any]
    graders: dict[str, Any]
    seed: int
    repeats: int
    limit: int | None
    cuts: str
    selection: list[str]
    returned_models: list[str]
    fingerprints: list[str]
    settings_sent: list[dict[str, Any]]
    first_reply: str | None
    last_reply: str | None


class Result(Struct, frozen=True, kw_only=True):
    """One model on one task, at one reveal step and under one control."""

    benchmark: str
    task: str
    model: str
    protocol: Protocol
    reveal: int
    control: str | None
    n: int
    scored: int
    """Fewer than `n` only where the paper's protocol drops items."""
    complete: bool
    outcomes: dict[str, int]
    primary: str
    featured: list[str]
    """The metrics worth a column in a table, the primary one first."""
    metrics: dict[str, Metric]
    subgroups: dict[str, dict[str, Subgroup]]
    reference: bool
    """A baseline added for comparison, not a model that was asked for."""
    private: bool
    """The cases are the user's own."""
    set_aside: dict[str, list[str]]
    """The ids of rows that were not asked, by reason."""
    usage: Usage
    notes: list[str]
    provenance: Provenance
    audit: list[str] = []
    """What the audit finds wrong with the benchmark."""
    cost: float | None = None
    """Of the model's replies, estimated in US dollars; None where the price is unknown."""
    stale: bool = False
    """It was asked in a built-in wording that has changed since."""

    @property
    def score(self) -> Metric:
        """The headline metric."""
        return self.metrics[self.primary]


class LeftOut(Struct, frozen=True):
    """A task that was not named and that the data or a model does not allow."""

    task: str
    model: str | None
    reason: str


class Results(Struct, frozen=True):
    """A sequence of results, the requested models first."""

    results: list[Result]
    left_out: list[LeftOut] = []

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __getitem__(self, index: int) -> Result:
        return self.results[index]

    @property
    def complete(self) -> bool:
        return all(result.complete for result in self.results)

    def __rich__(self) -> Any:
        return import_module("hoofbeats.terminal").render(self)

    def __repr__(self) -> str:
        return str(import_module("hoofbeats.terminal").as_text(self))

    def _repr_html_(self) -> str:
        return str(import_module("hoofbeats.reporting.notebook").results_as_html(self))

    def to_json(self) -> str:
        return msgspec.json.encode(self).decode()

    def to_rows(self) -> list[dict[str, Any]]:
        """A row per result and metric."""
        shared = ("benchmark", "task", "model", "protocol", "reveal", "control", "n", "complete", "reference")
        return [
            {
                **{field: getattr(result, field) for field in shared},
                "metric": name,
                "primary": name == result.primary,
                "value": metric.value,
                "low": metric.low,
                "high": metric.high,
            }
            for result in self.results
            for name, metric in result.metrics.items()
        ]

    def to_polars(self) -> "polars.DataFrame":
        import polars

        return polars.DataFrame(self.to_rows(), infer_schema_length=None)

    def to_pandas(self) -> Any:
        """Needs pandas, which hoofbeats does not install."""
        import pandas

        return pandas.DataFrame(self.to_rows())
