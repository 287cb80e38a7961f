"""Results and comparisons as tables for a notebook."""

from collections.abc import Iterable

from hoofbeats.comparison import wording
from hoofbeats.comparison.findings import Comparison
from hoofbeats.comparison.tables import Table, tables
from hoofbeats.reporting.templating import templates
from hoofbeats.results import Results
from hoofbeats.terminal import experiments, notes, score_cells


def results_as_html(results: Results) -> str:
    return tables_as_html(
        Table(title, *score_cells(alike), " ".join(notes(alike))) for title, alike in experiments(results)
    )


def comparison_as_html(comparison: Comparison) -> str:
    return tables_as_html(
        table if number else table._replace(title=f"{board.title}: {wording.headline(board)}")
        for board in comparison.leaderboards
        for number, table in enumerate(tables(board))
    )


def tables_as_html(cells: Iterable[Table]) -> str:
    return templates().get_template("notebook.html").render(tables=cells)
