import click

import hoofbeats
from hoofbeats.cli import options


@click.command("list")
@options.study
@options.as_json
def command(study: str, as_json: bool) -> None:
    """Show the benchmarks, the kinds of model, and the study's results."""
    listing = hoofbeats.list_all(study)
    if as_json:
        import msgspec

        click.echo(msgspec.json.encode(listing))
        return
    from hoofbeats.terminal import new_table, plain, render, show

    tasks, models = new_table("benchmark:task", "what it asks"), new_table("model spec", "what it runs")
    for benchmark, summaries in listing.benchmarks.items():
        for task, summary in summaries.items():
            tasks.add_row(f"{benchmark}:{task}", summary)
    for row in listing.models.items():
        models.add_row(*map(plain, row))
    for part in (tasks, "", models, "", render(hoofbeats.Results(listing.results))):
        show(part)
