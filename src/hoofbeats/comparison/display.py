"""A comparison for a terminal."""

from collections.abc import Iterable, Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from hoofbeats.comparison import wording
from hoofbeats.comparison.findings import Comparison, Gate, Leaderboard
from hoofbeats.comparison.tables import Table, tables
from hoofbeats.terminal import new_table, plain


def render(comparison: Comparison) -> RenderableType:
    parts = [part for board in comparison.leaderboards for part in _leaderboard(board)]
    return Group(*parts, *(_table(gate_table(comparison.gate)) if comparison.gate else ()))


def render_tables(every: Iterable[Table]) -> RenderableType:
    return Group(*(part for table in every for part in _table(table)))


def gate_table(gate: Gate) -> Table:
    rows = [
        [
            check.leaderboard,
            check.model,
            wording.Scale(check.metric).both(check.change, signed=True),
            "passed" if check.passed else "FAILED",
        ]
        for check in gate.checks
    ]
    return Table(
        f"Regression gate {'passed' if gate.passed else 'FAILED'}",
        ["task", "model", "change", "gate"],
        rows,
        f"A model fails if it is more than {gate.tolerance:g} (of 1) below {gate.baseline} on the cases they share.",
    )


def _leaderboard(board: Leaderboard) -> Iterator[RenderableType]:
    yield plain(f"{board.title}: {wording.headline(board)}.", "bold")
    yield plain(" ".join(wording.evidence(board)))
    for warning in (*board.warnings, *wording.incomplete(board), *wording.reversals(board)):
        yield plain(f"! {warning}", "yellow")
    yield Text()
    for table in tables(board):
        yield from _table(table)


def _table(cells: Table) -> Iterator[RenderableType]:
    table = new_table(*cells.headings)
    for row in cells.rows:
        table.add_row(*map(plain, row))
    yield from (plain(cells.title, "bold"), table)
    if cells.note:
        yield plain(cells.note, "dim")
    yield Text()
