"""Prints results, and sets the exit status by them."""

import sys
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from hoofbeats.results import Results

INCOMPLETE = 3


def finish_with(results: "Results", as_json: bool) -> None:
    if as_json:
        click.echo(results.to_json())
        for entry in results.left_out:
            click.echo(f"Left out {entry.task}: {entry.reason}", err=True)
    else:
        from hoofbeats.terminal import render, show

        show(render(results))
    if not results.complete:
        sys.exit(INCOMPLETE)
