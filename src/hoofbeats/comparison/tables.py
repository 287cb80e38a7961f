"""A leaderboard's tables as plain cells, for every format to lay out."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hoofbeats.comparison.findings import Leaderboard, Pair, Share
from hoofbeats.comparison.wording import Scale, counted, outcomes, p_value


class Table(NamedTuple):
    title: str
    headings: list[str]
    rows: list[list[str]]
    note: str = ""


def tables(board: Leaderboard) -> Iterator[Table]:
    """The leaderboard, then every other table that has something to show."""
    scale = Scale(board.metric)
    groups = [[name, scale.both(score)] for name, score in board.groups.items()]
    every = [
        standings(board),
        differences(board, "Paired differences", board.pairs),
        differences(board, "Against the best baseline", board.against_baseline),
        Table("Groups of models", ["group", scale.name], groups, "Each case's mean over the group's models."),
        differences(board, "Differences between groups", board.group_pairs),
        *(subgroups(board, grouping) for grouping in board.subgroups),
        cutoffs(board),
        repeats(board),
    ]
    return (table for table in every if table.rows)


def standings(board: Leaderboard) -> Table:
    scale, lines = Scale(board.metric), [*board.standings, *board.baselines]
    with_them = board.overlap.with_them if board.overlap else {}
    columns = {
        "rank": [str(line.rank or "") for line in lines],
        "model": [line.model for line in lines],
        "n": [f"{line.n:,}" for line in lines],
        scale.name: [scale.both(line.score) for line in lines],
        "on shared cases": [scale.both(line.on_shared) for line in lines],
        "with the overlap": [scale.both(with_them.get(line.model)) for line in lines],
        "control effect": [scale.both(line.control_effect, signed=True) for line in lines],
        "tied": [" ".join(line.letters) if board.pairs else "" for line in lines],
        "outcomes": ["INCOMPLETE: " * (not line.complete) + outcomes(line.outcomes) for line in lines],
    }
    filled = {heading: cells for heading, cells in columns.items() if any(cells)}
    note = f"{board.protocol.capitalize()} protocol; 95% intervals in brackets."
    note += " Models that share a letter cannot be told apart." * bool(board.pairs)
    if board.overlap:
        note += f" {counted(len(board.overlap.ids), 'case')} that a training file holds are left out for every model."
    return Table("Leaderboard", list(filled), [list(row) for row in zip(*filled.values(), strict=True)], note)


def differences(board: Leaderboard, title: str, pairs: Sequence[Pair]) -> Table:
    scale = Scale(board.metric)
    rows = [
        [
            pair.first,
            pair.second,
            f"{pair.n:,}",
            scale.both(pair.difference, signed=True),
            p_value(pair.p),
            p_value(pair.p_holm) + " *" * pair.significant,
            "" if pair.detectable is None else scale.number(pair.detectable),
        ]
        for pair in pairs
    ]
    note = (
        f"First minus second{', in points' * scale.is_share}, on the cases graded for both. Exact permutation test, "
        "by cluster; * marks Holm-adjusted p < 0.05. Intervals and detectable differences (80% power) are unadjusted."
    )
    return Table(title, ["first", "second", "n", "difference", "p", "Holm p", "detectable"], rows, note)


def subgroups(board: Leaderboard, grouping: str) -> Table:
    scale, name = Scale(board.metric), grouping.replace("_", " ")
    rows = [
        [value, model, f"{share.n:,}", scale.both(share.score)]
        for value, shares in board.subgroups[grouping].items()
        for model, share in shares.items()
    ]
    return Table(f"By {name}", [name, "model", "n", scale.name], rows)


def cutoffs(board: Leaderboard) -> Table:
    scale = Scale(board.metric)

    def cells(share: Share | None) -> list[str]:
        return [f"{share.n:,}", scale.both(share.score)] if share else ["0", ""]

    rows = [
        [
            one.model,
            one.date,
            *cells(one.before),
            *cells(one.after),
            scale.both(one.change, signed=True),
            f"{one.undated:,}",
        ]
        for one in board.cutoffs
    ]
    headings = ["model", "cut-off", "n before", "before", "n after", "after", "change", "undated"]
    note = "A fall after the cut-off may mean that earlier cases were memorised, or that later ones are harder."
    return Table("Before and after the training cut-off", headings, rows, note)


def repeats(board: Leaderboard) -> Table:
    scale = Scale(board.metric)
    rows = [
        [
            one.model,
            str(len(one.scores)),
            *(scale.score(end(one.scores)) for end in (min, max)),
            scale.number(one.deviation),
            f"{one.changed:.1%}",
        ]
        for one in board.repeats
    ]
    headings = ["model", "repeats", "lowest", "highest", "standard deviation", "cases that changed"]
    return Table("Variation across repeats", headings, rows)
