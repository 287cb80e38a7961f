"""Rewrite each Markdown table as a heading and the numbered cells of its column of diagnoses."""

import re
from collections.abc import Iterator
from itertools import groupby

from hoofbeats.answers.differential.topics import Topic, is_heading_phrase, topic_of

_RULE = re.compile(r"[\s|:+=-]*")
_RANK_CELL = re.compile(r"\W*(?:\d[\d.]*(?:st|nd|rd|th)?|rank|no|number|order|priority)?\W*", re.I)


def rewrite_tables(text: str) -> str:
    if "|" not in text:
        return text
    lines: list[str] = []
    for has_bars, group in groupby(text.split("\n"), key=lambda line: "|" in line):
        rows = list(group)
        is_table = has_bars and (rows[0].lstrip().startswith("|") or any(map(_RULE.fullmatch, rows)))
        lines += _table_lines(rows) if is_table else rows
    return "\n".join(lines)


def _table_lines(lines: list[str]) -> Iterator[str]:
    rows = [_cells(line) for line in lines if not _RULE.fullmatch(line)]
    if not rows:
        return
    first_row = rows[0]
    columns = [index for index, cell in enumerate(first_row) if not _RANK_CELL.fullmatch(cell)]
    if not columns:
        return
    column = next((index for index in columns if _titles_diagnoses(first_row[index])), columns[0])
    title = first_row[column]
    if is_heading_phrase(title) or (len(lines) > 1 and _RULE.fullmatch(lines[1])):
        del rows[0]
        if topic_of(title) <= Topic.OTHER:
            yield f"{title}:"
    cells = (row[column] for row in rows if len(row) > column)
    yield from (f"{rank}. {cell}" for rank, cell in enumerate(cells, 1))


def _cells(line: str) -> list[str]:
    return [cell.strip(" *") for cell in line.strip().removeprefix("|").split("|")]


def _titles_diagnoses(cell: str) -> bool:
    return is_heading_phrase(cell) and topic_of(cell) >= Topic.DIAGNOSES
