import click

import hoofbeats
from hoofbeats.cli import options


@click.command("merge")
@click.argument("sources", metavar="STUDY...", nargs=-1, required=True)
@options.study
@options.as_json
def command(sources: tuple[str, ...], study: str, as_json: bool) -> None:
    """Add other studies' replies, results and labels to the one that --study names."""
    merged = hoofbeats.merge(sources, study=study)
    added = f"Added {merged.replies:,} replies, {merged.results:,} results and {merged.labels:,} labels to {study}."
    click.echo(merged.to_json() if as_json else added)
