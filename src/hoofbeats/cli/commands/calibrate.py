from typing import Any

import click

import hoofbeats
from hoofbeats.cli import options
from hoofbeats.cli.output import print_either


@click.command("calibrate")
@click.option("--judge", metavar="SPEC", multiple=True, help="Also put the labelled items to this judge. Repeatable.")
@options.calls
@options.allow_host
@options.study
@options.as_json
@options.quiet
def command(as_json: bool, **given: Any) -> None:
    """Compare automatic grades with clinicians' labels, correct the scores, and rate the arena."""
    print_either(hoofbeats.calibrate(**given), as_json)
