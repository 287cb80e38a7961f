import click

import hoofbeats
from hoofbeats.cli import options


@click.command("fetch")
@click.argument("name")
@click.argument("file", required=False)
@options.as_json
def command(name: str, file: str | None, as_json: bool) -> None:
    """Download a benchmark, or add an official vocabulary to the grader.

    NAME is cupcase, rarearena, rarearena-full, npcbench, mondo or orphanet. FILE is a vocabulary you have.
    """
    import msgspec

    fetched = hoofbeats.fetch(name, file)
    click.echo(msgspec.json.encode(fetched) if as_json else "\n".join([fetched.summary, *fetched.files]))
