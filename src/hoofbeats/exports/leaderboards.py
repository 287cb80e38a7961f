"""The tables of `compare`, ready to paste into a paper."""

import re
from collections.abc import Callable

from hoofbeats.comparison.analysis import analyse
from hoofbeats.comparison.tables import Table, tables
from hoofbeats.exports.order import Export, Written

_IN_LATEX = str.maketrans(
    {
        **{mark: f"\\{mark}" for mark in "&%$#_{}"},
        **{mark: f"{{{mark}}}" for mark in "[]*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "−": "$-$",
    }
)


def write_markdown(export: Export) -> Written:
    return _write(export, _markdown)


def write_latex(export: Export) -> Written:
    return _write(export, _latex)


def _write(export: Export, lay_out: Callable[[Table], list[str]]) -> Written:
    boards = [one.board for one in analyse(export.study, export.questions)]
    every = [table._replace(title=f"{board.title}: {table.title}") for board in boards for table in tables(board)]
    with export.open() as file:
        file.write("".join("\n".join([*lay_out(table), "", ""]) for table in every).encode())
    return Written(len(every), "tables")


def _markdown(table: Table) -> list[str]:
    def text(cell: str) -> str:
        return re.sub(r"[\\|*_`<>\[\]$&~]", r"\\\g<0>", " ".join(cell.split()))

    rows = [[*map(text, table.headings)], ["---"] * len(table.headings), *([*map(text, row)] for row in table.rows)]
    return [f"### {text(table.title)}", "", *(f"| {' | '.join(row)} |" for row in rows), "", text(table.note)]


def _latex(table: Table) -> list[str]:
    def text(cell: str) -> str:
        return " ".join(cell.split()).translate(_IN_LATEX)

    heading, *rows = (" & ".join(map(text, row)) + r" \\" for row in (table.headings, *table.rows))
    return [
        r"\begin{table} % needs booktabs",
        r"\centering\small",
        rf"\caption{{{text(f'{table.title}. {table.note}')}}}",
        rf"\begin{{tabular}}{{{'l' * len(table.headings)}}}",
        r"\toprule",
        heading,
        r"\midrule",
        *rows,
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table}",
    ]
