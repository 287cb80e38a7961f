from typing import Any

import click

import hoofbeats
from hoofbeats.cli import options
from hoofbeats.cli.questions import questions


@click.command("report")
@click.option("--out", metavar="FILE", default="hoofbeats-report.html", show_default=True, help="Where to write.")
@questions
@options.include_cases
@options.study
@options.as_json
def command(as_json: bool, **given: Any) -> None:
    """Write one HTML file with the findings, charts, cases and methods. It opens offline."""
    import json

    path = hoofbeats.report(**given).resolve()
    click.echo(json.dumps({"report": str(path)}) if as_json else f"Open {path.as_uri()}")
