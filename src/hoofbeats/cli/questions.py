"""The options that `compare` and `report` share."""

import click

from hoofbeats.cli.options import together


def _as_groups(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for name, _, members in (text.partition("=") for text in given):
        if not name.strip() or not members.strip():
            raise click.BadParameter("write NAME=MODEL,MODEL, such as clinical=meditron,medgemma")
        groups.setdefault(name.strip(), []).append(members.strip())
    return groups


def _as_dates(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    return {model.strip() or "*": date for model, _, date in (text.rpartition("=") for text in given)}


questions = together(
    click.argument("benchmark", metavar="[BENCHMARK[:TASK]]...", nargs=-1),
    click.option("--model", metavar="NAME", multiple=True, help="Only these models; * is a wildcard. Repeatable."),
    click.option("--metric", metavar="NAME", help="Compare on this metric instead of each task's headline."),
    click.option(
        "--group",
        metavar="NAME=MODELS",
        multiple=True,
        callback=_as_groups,
        help="A group of models to compare with others, such as clinical=A,B. Repeatable.",
    ),
    click.option(
        "--by",
        metavar="GROUPING",
        multiple=True,
        help="Scores by discipline, category, age, sex or a column of your own. Repeatable.",
    ),
    click.option(
        "--cutoff",
        metavar="[MODEL=]DATE",
        multiple=True,
        callback=_as_dates,
        help="Scores before and after the end of training. Repeatable.",
    ),
    click.option("--train", metavar="FILE", multiple=True, help="Leave out cases that this training file holds."),
    click.option("--data", metavar="PATH", help="For --train: the cases, if the replies were made elsewhere."),
    click.option("--pool", is_flag=True, help="Compare runs even if their data, protocol, prompt or grader differ."),
)
