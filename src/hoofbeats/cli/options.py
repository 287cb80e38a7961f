"""Options that several commands take. Each has the name of its function's parameter."""

from collections.abc import Callable
from typing import Any

import click

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def together(*options: Decorator) -> Decorator:
    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _as_mapping(context: click.Context, option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in pair for pair in pairs):
        raise click.BadParameter("write NAME=YOURS, such as diagnosis=final_dx")
    return {name.strip(): yours.strip() for name, _, yours in (pair.partition("=") for pair in pairs)}


study = click.option("--study", metavar="DIR", default="hoofbeats-study", show_default=True, help="Where results live.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print machine-readable output alone.")
quiet = click.option("--quiet", is_flag=True, help="Show no progress.")
data = together(
    click.option("--data", metavar="PATH", help="Read the cases from here instead of downloading them."),
    click.option(
        "--column",
        "columns",
        metavar="NAME=YOURS",
        multiple=True,
        callback=_as_mapping,
        help="Which of your columns holds case, diagnosis, id and so on. Repeatable.",
    ),
)
include_cases = click.option(
    "--include-cases", is_flag=True, help="Include the text of your own cases, and of the replies to them."
)
allow_host = click.option(
    "--allow-host",
    metavar="HOST",
    multiple=True,
    help="A host to which your own cases may be sent. Repeatable.",
)
cases = together(
    data,
    click.option("--limit", type=int, metavar="N", help="Only the first N cases."),
    click.option(
        "--where",
        metavar="CONDITION",
        multiple=True,
        help="Only cases that meet it, such as sex=female or 'published>=2020'. Repeatable.",
    ),
    click.option("--by", metavar="GROUPING", multiple=True, help="Also show scores by this grouping. Repeatable."),
    click.option(
        "--protocol",
        type=click.Choice(["fair", "paper"], case_sensitive=False),
        default="fair",
        show_default=True,
        help="fair mends the benchmark's known faults; paper follows its authors.",
    ),
)
judge = click.option("--judge", metavar="SPEC", help="A model that grades what the offline grader is unsure of.")
bertscore = click.option("--bertscore", metavar="MODEL", help="Add BERTScore by this encoder to open tasks.")
calls = together(
    click.option("--concurrency", type=int, metavar="N", help="The most calls in flight to each hosted model."),
    click.option("--api-key-env", metavar="VAR", help="The environment variable that holds a server's key."),
)
budget = click.option(
    "--budget", type=float, metavar="DOLLARS", help="Stop before the study's replies have cost more than this in all."
)
ray = click.option("--ray", metavar="ADDRESS", help="Run local models and encoders on this Ray cluster.")
