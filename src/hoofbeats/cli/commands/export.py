from typing import Any

import click

import hoofbeats
from hoofbeats.cli import options


@click.command("export")
@click.option("--format", metavar="NAME", default="jsonl", show_default=True, help="The format to write.")
@click.option("--out", metavar="FILE", help="Where to write; standard output if left out.")
@options.include_cases
@options.study
def command(**given: Any) -> None:
    """Write every prompt, reply, answer and grade in a study."""
    count = hoofbeats.export(**given)
    if given["out"]:
        click.echo(f"Wrote {count:,} rows to {given['out']}.", err=True)
