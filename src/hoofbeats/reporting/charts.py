"""What a chart shows, apart from how it is drawn. The page and the exported figures both draw these."""

import math
from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeAlias

from hoofbeats.results import Metric

Style: TypeAlias = Literal["model", "baseline", "published"]


class Axis(NamedTuple):
    label: str
    ticks: list[float]
    factor: float = 100
    unit: str = "%"

    @classmethod
    def over(cls, label: str, values: Iterable[float | None], factor: float = 100, unit: str = "%") -> "Axis":
        """Round ticks that span 0 and every value."""
        known = [0.0, *(value for value in values if value is not None)]
        low, high = min(known), max(known) if any(known) else 1 / factor * 10
        rough = (high - low) / 5
        power = 10 ** math.floor(math.log10(rough))
        step = next(size * power for size in (1, 2, 2.5, 5, 10) if size * power >= rough - 1e-12)
        ends = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
        return cls(label, [count * step for count in range(ends[0], ends[1] + 1)], factor, unit)

    def place(self, value: float) -> float:
        """From 0 to 100 along the axis."""
        return round(100 * (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]), 2)

    def text(self, value: float) -> str:
        number = f"{round(value * self.factor, 6) + 0.0:,g}".replace("-", "−")
        return f"${number}" if self.unit == "$" else number + self.unit


class DotRow(NamedTuple):
    label: str
    points: list[Metric]
    """One for each series."""
    text: str
    style: Style = "model"


class Dots(NamedTuple):
    """Values with intervals, a row each."""

    title: str
    note: str
    axis: Axis
    rows: list[DotRow]
    series: tuple[str, ...] = ()


class Stacks(NamedTuple):
    """Shares of a whole, a bar each."""

    title: str
    note: str
    series: tuple[str, ...]
    rows: list[tuple[str, list[float]]]
    muted: str = ""
    """The series that stands for the rest."""


class Cell(NamedTuple):
    shade: float | None
    """From -1 to 1; None where there is nothing."""
    text: str = ""
    detail: str = ""


class Grid(NamedTuple):
    title: str
    note: str
    columns: list[str]
    rows: list[tuple[str, list[Cell]]]
    is_dense: bool = False
    """Too many columns to label."""


class Plane(NamedTuple):
    """A line, or a single point, for each series."""

    title: str
    note: str
    x: Axis
    y: Axis
    series: dict[str, list[tuple[float, Metric]]]


Chart: TypeAlias = Dots | Stacks | Grid | Plane
