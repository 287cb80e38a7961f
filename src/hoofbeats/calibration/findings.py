"""What `calibrate` gives back. Intervals are 95%."""

from importlib import import_module
from typing import Any

import msgspec
from msgspec import Struct

from hoofbeats.results import Metric


class Agreement(Struct, frozen=True, kw_only=True):
    """One grader against people's labels, or raters against one another, weighted to the whole that was sampled."""

    labels: str
    """What was labelled."""
    grader: str
    n: int
    agreement: Metric
    kappa: Metric | None
    alpha: Metric | None
    sensitivity: Metric | None
    specificity: Metric | None
    confusion: dict[str, dict[str, Metric]]
    """Shares of all, by the label and then the grader's answer."""


class Workload(Struct, frozen=True, kw_only=True):
    labels: str
    drawn: int
    labelled: int
    by_several: int
    waiting: int
    """For adjudication."""
    adjudication_rate: Metric | None
    """The share on which raters differed, of those that several labelled."""
    borderline: Metric | None


class Corrected(Struct, frozen=True, kw_only=True):
    """A model's score, or with `minus` its lead over another, as clinicians would have graded it."""

    task: str
    model: str
    minus: str | None = None
    automatic: Metric
    corrected: Metric
    favour: Metric | None = None
    """How much more the grader flatters this model than the average one."""
    is_favoured: bool | None = None
    """True or False where the grader is shown to favour or to wrong it, allowing for the number of models."""


class Rating(Struct, frozen=True, kw_only=True):
    scope: str
    model: str
    games: int
    rating: Metric
    elo: float


class Calibration(Struct, frozen=True):
    workloads: list[Workload] = []
    agreements: list[Agreement] = []
    corrected: list[Corrected] = []
    ratings: list[Rating] = []

    def to_json(self) -> str:
        return msgspec.json.encode(self).decode()

    def __rich__(self) -> Any:
        return import_module("hoofbeats.comparison.display").render_tables(self._tables())

    def __repr__(self) -> str:
        return str(import_module("hoofbeats.terminal").as_text(self))

    def _repr_html_(self) -> str:
        return str(import_module("hoofbeats.reporting.notebook").tables_as_html(self._tables()))

    def _tables(self) -> Any:
        return import_module("hoofbeats.calibration.tables").calibration_tables(self)
