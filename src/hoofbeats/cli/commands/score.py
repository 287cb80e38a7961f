from typing import Any

import click

import hoofbeats
from hoofbeats.cli import options
from hoofbeats.cli.output import finish_with


@click.command("score")
@click.argument("task", metavar="BENCHMARK:TASK")
@click.option("--predictions", metavar="FILE", required=True, help="A table with id and response.")
@click.option("--judgments", metavar="FILE", help="A judge's verdicts on those replies, for tasks with a rubric.")
@click.option("--label", metavar="NAME", help="What to call the model that wrote the replies.")
@options.cases
@options.judge
@options.bertscore
@options.calls
@options.allow_host
@options.study
@options.as_json
@options.quiet
def command(as_json: bool, **given: Any) -> None:
    """Grade replies that were made elsewhere."""
    finish_with(hoofbeats.score(**given), as_json)
