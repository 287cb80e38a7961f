"""Draws a chart as a figure for a paper."""

import textwrap
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from hoofbeats.reporting.charts import Axis, Chart, Dots, Grid, Plane, Stacks
from hoofbeats.results import Metric

COLOURS = ("#2563b0", "#d9731a", "#1d9470", "#b6489b", "#b08d00", "#4aa6d8", "#c8413f", "#7159c9", "#6f8f22", "#8a6244")
_GREY = "#8a9099"
_SHADES = LinearSegmentedColormap.from_list("shades", ["#e9a266", "#eef0f3", "#6f9fd8"]).with_extremes(bad="white")
_STYLE: Any = {
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e3e6ea",
    "pdf.fonttype": 42,
    # A dollar sign in a model's name is not mathematics.
    "text.parse_math": False,
}
_BELOW: dict[str, Any] = {"loc": "outside lower center", "frameon": False}


def draw(chart: Chart, heading: str, path: Path) -> None:
    """In the format that the file's suffix names."""
    row_height = 0.5 if isinstance(chart, Dots) and chart.series else 0.3
    height = 3.6 if isinstance(chart, Plane) else row_height * len(chart.rows) + 1.7
    with matplotlib.rc_context(_STYLE):
        note = textwrap.fill(chart.note, 118)
        footer = 0.05 + 0.14 * len(note.splitlines())
        page = Figure(figsize=(7, height + footer), layout="constrained")
        figure = page.add_subfigure(page.add_gridspec(2, 1, height_ratios=[height, footer])[0])
        axes = figure.subplots()
        match chart:
            case Dots():
                _dots(chart, axes)
            case Stacks():
                _stacks(chart, axes)
            case Grid():
                _grid(chart, axes)
            case Plane():
                _plane(chart, axes)
        figure.suptitle(textwrap.fill(f"{heading}: {chart.title}", 80), x=0.01, ha="left", fontweight="bold")
        page.text(0.01, 0.02 / (height + footer), note, va="bottom", fontsize=8, color="#555b64")
        page.savefig(path, dpi=300)


def _errors(metric: Metric) -> list[list[float]] | None:
    if metric.low is None or metric.high is None:
        return None
    return [[max(0.0, metric.value - metric.low)], [max(0.0, metric.high - metric.value)]]


def _scale(along: Any, axis: Axis) -> None:
    along.set_ticks(axis.ticks, [axis.text(tick) for tick in axis.ticks])
    along.set_label_text(axis.label)
    along.grid(visible=True)


def _rows(axes: Any, labels: list[str]) -> None:
    axes.set_yticks(range(len(labels)), [textwrap.fill(label, 48) for label in labels])
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)


def _dots(chart: Dots, axes: Any) -> None:
    for place, row in enumerate(chart.rows):
        for series, point in enumerate(row.points):
            axes.errorbar(
                point.value,
                place + 0.25 * (series - (len(row.points) - 1) / 2),
                xerr=_errors(point),
                fmt="D" if row.style == "published" else "o",
                color=COLOURS[series] if row.style == "model" else _GREY,
                markerfacecolor="white" if row.style == "published" else None,
                markersize=5,
                clip_on=False,
                label=chart.series[series] if chart.series and not place else None,
            )
    axes.axvline(0, color=_GREY, linewidth=0.8)
    _scale(axes.xaxis, chart.axis)
    _rows(axes, [row.label for row in chart.rows])
    if chart.series:
        axes.figure.legend(ncols=3, **_BELOW)


def _stacks(chart: Stacks, axes: Any) -> None:
    for at, name in enumerate(chart.series):
        widths, starts = [shares[at] for _, shares in chart.rows], [sum(shares[:at]) for _, shares in chart.rows]
        colour = "#d5d9df" if name == chart.muted else COLOURS[at]
        axes.barh(range(len(widths)), widths, left=starts, color=colour, label=name)
    axes.set_xlim(0, 1)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    _rows(axes, [label for label, _ in chart.rows])
    axes.figure.legend(ncols=3, **_BELOW)


def _grid(chart: Grid, axes: Any) -> None:
    shades = [[float("nan") if cell.shade is None else cell.shade for cell in cells] for _, cells in chart.rows]
    axes.pcolormesh(
        range(len(chart.columns)),
        range(len(shades)),
        shades,
        cmap=_SHADES,
        vmin=-1,
        vmax=1,
        edgecolors="white",
        linewidth=0.4,
    )
    for place, (_, cells) in enumerate(() if chart.is_dense else chart.rows):
        for column, cell in enumerate(cells):
            axes.text(column, place, cell.text, ha="center", va="center", fontsize=7)
    labels = [] if chart.is_dense else chart.columns
    is_slanted = any(len(label) > 60 / len(labels) for label in labels)
    axes.set_xticks(range(len(labels)), labels, **({"rotation": 35, "ha": "right"} if is_slanted else {}))
    _rows(axes, [label for label, _ in chart.rows])


def _plane(chart: Plane, axes: Any) -> None:
    for at, (name, line) in enumerate(chart.series.items()):
        colour = COLOURS[at % len(COLOURS)]
        axes.plot([x for x, _ in line], [y.value for _, y in line], "o-", color=colour, label=name, markersize=4)
        for x, y in line:
            axes.errorbar(x, y.value, yerr=_errors(y), color=colour, linewidth=0.8)
    _scale(axes.xaxis, chart.x)
    _scale(axes.yaxis, chart.y)
    axes.figure.legend(loc="outside right center", frameon=False)
