import sys
from collections import Counter
from typing import TYPE_CHECKING, Any

import click

import hoofbeats
from hoofbeats.cli import options
from hoofbeats.cli.output import INCOMPLETE

if TYPE_CHECKING:
    from hoofbeats.evaluation.pairs import GradedPairs

_ROWS_SHOWN = 200


@click.command("grade")
@click.argument("pairs")
@options.judge
@options.calls
@options.study
@options.as_json
@options.quiet
def command(as_json: bool, **given: Any) -> None:
    """Say how each predicted diagnosis relates to its gold, and why.

    PAIRS is a table with `gold` and `prediction` columns. Grading is offline and free unless you name a judge.
    """
    import msgspec

    graded = hoofbeats.grade(**given)
    if as_json:
        click.echo(msgspec.json.Encoder().encode_lines(graded), nl=False)
    else:
        _show(graded)
    if not graded.complete:
        count = sum(pair.ungraded for pair in graded)
        click.echo(f"The judge gave no verdict on {count:,} pairs. The same command tries again.", err=True)
        sys.exit(INCOMPLETE)


def _show(graded: "GradedPairs") -> None:
    from hoofbeats.terminal import new_table, plain, show

    table = new_table("gold", "prediction", "relation", "score", "reason")
    for pair in graded[:_ROWS_SHOWN]:
        relation = pair.relation if pair.certain else f"{pair.relation} (unsure)"
        table.add_row(*map(plain, (pair.gold[:100], pair.prediction[:100], relation, pair.score, pair.reason)))
    show(table)
    if len(graded) > _ROWS_SHOWN:
        click.echo(f"These are the first {_ROWS_SHOWN}; --json prints every pair.")
    counts = ", ".join(f"{count:,} {name}" for name, count in Counter(pair.relation for pair in graded).most_common())
    unsure = sum(not pair.certain for pair in graded)
    click.echo(f"{len(graded):,} pairs: {counts}. Unsure of {unsure:,}. Graded by {graded[0].vocabulary}.")
