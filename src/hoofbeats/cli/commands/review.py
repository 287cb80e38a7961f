from typing import Any

import click

import hoofbeats
from hoofbeats.cli import options

_AIMS = {"agreement": "the grader's agreement with clinicians", "correction": "the correction of every model's score"}


@click.command("review")
@click.option(
    "--raters", "--rater", "raters", metavar="NAMES", multiple=True, help="Who labels, with commas between them."
)
@click.option("--size", type=int, metavar="N", help="Items of each kind in all; at first 100. A larger one adds more.")
@click.option("--overlap", type=float, metavar="SHARE", help="The share of items that two raters see; at first 0.25.")
@click.option("--kind", metavar="KIND", multiple=True, help="Only diagnosis, rubric, case or arena. Repeatable.")
@click.option("--cases", metavar="DIR", help="A built set whose cases are to be validated.")
@click.option("--seed", type=int, metavar="N", help="Seeds the sample.")
@click.option("--width", type=float, metavar="SHARE", help="Only say how many labels an interval this wide needs.")
@click.option("--sheet", metavar="FILE", help="Write the sample as spreadsheets instead of serving it.")
@click.option("--import", "import_from", metavar="FILE", multiple=True, help="Read a sheet, or labels made elsewhere.")
@click.option("--renew-links", is_flag=True, help="Give everyone a new link, and void the old ones.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=int, metavar="N", help="The port to listen on; 8463 if left out.")
@click.option("--public-name", metavar="HOST", help="The name by which raters reach this machine.")
@options.include_cases
@options.study
@options.as_json
def command(as_json: bool, host: str, port: int | None, public_name: str | None, **given: Any) -> None:
    """Draw a blinded sample for clinicians, and serve it or write it as spreadsheets.

    Run it again to go on where everyone stopped. `hoofbeats calibrate` shows what the labels say.
    """
    review = hoofbeats.review(**given)
    lines = [f"About {count:,} labels give {_AIMS[aim]} an interval this wide." for aim, count in review.needed.items()]
    if review.drawn:
        lines.append(f"Items drawn: {', '.join(f'{count:,} {kind}' for kind, count in review.drawn.items())}.")
        lines.append(f"Queues: {', '.join(f'{name} {count:,}' for name, count in review.queues.items())}.")
    lines += [f"Wrote {file}. When it comes back, read it with --import." for file in review.sheets]
    lines += [] if review.imported is None else [f"Imported {review.imported:,} new or changed labels."]
    is_serving = review.drawn and not given["sheet"] and not as_json
    click.echo(review.to_json() if as_json else "\n".join([*lines, *review.notes]), err=bool(is_serving))
    if is_serving:
        click.echo("Give each person their own link. Ctrl-C stops the server.", err=True)
        review.serve(host, port, public_name=public_name, include_cases=given["include_cases"])
