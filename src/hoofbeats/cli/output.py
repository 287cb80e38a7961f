"""Prints results, and sets the exit status by them."""

import sys
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from hoofbeats.results import Results

INCOMPLETE = 3


def print_either(findings: Any, as_json: bool) -> None:
    """As JSON, or as its own tables."""
    if as_json:
        click.echo(findings.to_json())
    else:
        from hoofbeats.terminal import show

        show(findings)


def finish_with(results: "Results", as_json: bool) -> None:
    print_either(results, as_json)
    for entry in results.left_out if as_json else ():
        click.echo(f"Left out {entry.task}: {entry.reason}", err=True)
    if not results.complete:
        sys.exit(INCOMPLETE)
