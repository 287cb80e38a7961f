import sys
from typing import Any

import click

import hoofbeats
from hoofbeats.cli import options
from hoofbeats.cli.output import INCOMPLETE, print_either
from hoofbeats.cli.questions import questions

REGRESSION = 4


@click.command("compare")
@questions
@click.option("--baseline", metavar="MODEL", help="Exit with status 4 if another model falls below this one.")
@click.option(
    "--tolerance", "--max-drop", "tolerance", metavar="DROP", help="The drop that --baseline allows: 0.02 or 2%."
)
@options.study
@options.as_json
def command(as_json: bool, **given: Any) -> None:
    """Rank a study's models and test the differences between them.

    It reads stored results and calls no model.
    """
    comparison = hoofbeats.compare(**given)
    print_either(comparison, as_json)
    if comparison.gate and not comparison.gate.passed:
        sys.exit(REGRESSION)
    if not comparison.complete:
        sys.exit(INCOMPLETE)
