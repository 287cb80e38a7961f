"""Results as tables for a terminal."""

import io
import itertools
from collections.abc import Iterable, Iterator, Sequence

from rich import box
from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from hoofbeats.results import SCALED, Metric, Result, Results, dollars

_UNLIMITED_WIDTH = 400
_IDS_SHOWN = 12


def show(renderable: RenderableType) -> None:
    """A file or a pipe gets whole lines, however long."""
    console = Console()
    if console.is_terminal:
        console.print(renderable)
    else:
        print(as_text(renderable))


def as_text(renderable: RenderableType) -> str:
    text = io.StringIO()
    Console(file=text, width=_UNLIMITED_WIDTH, force_jupyter=False, color_system=None).print(renderable)
    return "\n".join(line.rstrip() for line in text.getvalue().splitlines())


def plain(text: object, style: str = "") -> Text:
    """Users' and models' words are never read as markup or as terminal codes."""
    return Text("".join(letter if letter.isprintable() else " " for letter in str(text)), style)


def new_table(*headings: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for heading in headings:
        table.add_column(plain(heading), overflow="fold")
    return table


def render(results: Results) -> RenderableType:
    parts = [part for title, alike in experiments(results) for part in (*_experiment(title, alike), Text())]
    parts += [plain(f"Left out {entry.task}: {entry.reason}", "dim") for entry in results.left_out]
    return Group(*parts)


def experiments(results: Results) -> list[tuple[str, list[Result]]]:
    """The results that share a table, under its title."""
    tables: dict[object, list[Result]] = {}
    for result in results:
        origin = result.provenance
        key = (_title(result), origin.data["sha256"], origin.prompt["name"], origin.seed, origin.cuts)
        tables.setdefault(key, []).append(result)
    return [(f"{_title(alike[0])} (95% intervals)", alike) for alike in tables.values()]


def score_cells(results: Sequence[Result]) -> tuple[list[str], list[list[str]]]:
    """The headings, and a row for each result."""
    names = list(dict.fromkeys(name for result in results for name in result.featured))
    steps = ["reveal"] if any(result.reveal != 100 for result in results) else []
    rows = []
    for result in results:
        outcomes = ", ".join(f"{count:,} {outcome}" for outcome, count in result.outcomes.items())
        flags = ["INCOMPLETE"] * (not result.complete) + ["STALE"] * result.stale
        cells = [result.model, *[f"{result.reveal}%"] * len(steps), f"{result.n:,}"]
        cells += [format_metric(name, result.metrics.get(name)) for name in names]
        rows.append([*cells, ": ".join([*flags, outcomes])])
    return ["model", *steps, "n", *names, "outcomes"], rows


def format_metric(name: str, metric: Metric | None) -> str:
    if metric is None:
        return ""
    scale, digits, unit = (1, 3, "") if name.startswith(SCALED) else (100, 1, "%")

    def number(value: float) -> str:
        return f"{value * scale:.{digits}f}"

    interval = "" if metric.low is None or metric.high is None else f" [{number(metric.low)}, {number(metric.high)}]"
    return f"{number(metric.value)}{unit}{interval}"


def _title(result: Result) -> str:
    parts = [f"{result.benchmark}:{result.task}", f"{result.protocol} protocol"]
    if result.control:
        parts.append(f"control {result.control}")
    return ", ".join(parts + result.provenance.selection)


def _experiment(title: str, results: Sequence[Result]) -> Iterator[RenderableType]:
    yield plain(title, "bold")
    headings, rows = score_cells(results)
    table = new_table(*headings)
    for result, row in zip(results, rows, strict=True):
        table.add_row(*map(plain, row), style="dim" if result.reference else None)
    yield table
    for result in results:
        if not result.reference:
            yield from _subgroup_tables(result)
    yield from (plain(f"- {note}") for note in notes(results))


def _subgroup_tables(result: Result) -> Iterator[RenderableType]:
    for grouping, subgroups in result.subgroups.items():
        names = list(next(iter(subgroups.values())).metrics)
        table = new_table(grouping, "n", *names)
        for value, subgroup in subgroups.items():
            cells = [format_metric(name, subgroup.metrics.get(name)) for name in names]
            table.add_row(*map(plain, [value, f"{subgroup.n:,}", *cells]))
        yield from (Text(), plain(f"{_name(result)} by {grouping}", "bold"), table)


def notes(results: Sequence[Result]) -> Iterator[str]:
    requested = [result for result in results if not result.reference]
    own = [list(_own_notes(result)) for result in requested]
    shared = [note for note in own[0] if all(note in others for others in own)] if own else []
    yield from shared
    for result, its_own in zip(requested, own, strict=True):
        yield from (f"{_name(result)}: {note}" for note in its_own if note not in shared)
    sent = [settings for result in requested for settings in result.provenance.settings_sent]
    # A chat API always applies its template.
    if requested and len({settings.get("chat_template", True) for settings in sent}) > 1:
        yield "Some of these models were run with a chat template and some without, which can change a score."


def _own_notes(result: Result) -> Iterator[str]:
    if result.stale and not any(note.startswith("Clinicians' newest") for note in result.notes):
        yield "The built-in prompt has changed since this was run. Run it again."
    if bounds := result.score.bounds:
        low, high = (format_metric(result.primary, Metric(end, None, None)) for end in bounds)
        yield f"Missing or uncertain grades leave {result.primary} between {low} and {high}."
    yield from result.notes
    if result.audit:
        yield f"Audit: {' '.join(result.audit)} {result.primary}_audited leaves out the rows that fail."
    if result.cost:
        yield f"The replies cost about {dollars(result.cost)}."
    if result.usage.reasoning_tokens:
        yield f"{result.usage.reasoning_tokens:,} of {result.usage.output_tokens:,} output tokens were reasoning."
    for reason, ids in result.set_aside.items():
        yield f"Set aside, {reason}: {len(ids):,} ({_some(ids)})."
    graders = result.provenance.graders
    if "diagnosis" in graders:
        yield f"Diagnoses graded by {graders['diagnosis']}."
    if judge := graders.get("judge"):
        yield f"Judge: {judge['label']}, on {judge['scope']}."
    if encoder := graders.get("bertscore"):
        yield (
            f"BERTScore F1 by {encoder['encoder']}, layer {encoder['layer']}, not rescaled. It is not accuracy: "
            "the floor is what the same replies score against other cases' diagnoses."
        )


def _name(result: Result) -> str:
    return result.model if result.reveal == 100 else f"{result.model} at {result.reveal}%"


def _some(ids: Iterable[str]) -> str:
    first = list(itertools.islice(ids, _IDS_SHOWN + 1))
    return f"ids {', '.join(first[:_IDS_SHOWN])}{', ...; --json names all' if len(first) > _IDS_SHOWN else ''}"
