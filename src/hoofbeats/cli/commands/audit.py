from typing import Any

import click

import hoofbeats
from hoofbeats.cli import options
from hoofbeats.cli.output import print_either


@click.command("audit")
@click.argument("benchmark", metavar="BENCHMARK[:TASK]")
@options.data
@click.option("--train", metavar="PATH", help="Also find the cases that this training data holds.")
@options.include_cases
@click.option("--study", metavar="DIR", hidden=True, expose_value=False, help="An audit stores nothing.")
@options.as_json
def command(as_json: bool, **given: Any) -> None:
    """Find what is wrong with a benchmark, with no model, and name the rows.

    It examines the data as published: what the options give away, leaks of the diagnosis, duplicates, cut-off text,
    debris, bad golds and imbalance.
    """
    print_either(hoofbeats.audit(**given), as_json)
