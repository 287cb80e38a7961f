import sys
from typing import Any

import click

import hoofbeats
from hoofbeats.cli import options
from hoofbeats.cli.output import INCOMPLETE, print_either


@click.command("build")
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@click.option("--out", metavar="DIR", required=True, help="The folder to write.")
@click.option(
    "--model", metavar="SPEC", help="A model to find diagnoses and cuts. Without one, rules do what they can."
)
@click.option("--preset", metavar="NAME", default="fair", show_default=True, help="fair, cupcase or rarearena.")
@click.option("--filter", is_flag=True, help="Keep only the reports that meet RareArena's rules.")
@click.option("--rephrase", is_flag=True, help="Have the model reword each case.")
@options.data
@click.option("--since", metavar="DATE", help="The first date of a PMC query.")
@click.option("--until", metavar="DATE", help="The last date of a PMC query, or the decision time for dated notes.")
@click.option("--limit", type=int, metavar="N", help="Read only the first N cases or articles.")
@click.option("--encoder", metavar="MODEL", help="The sentence encoder that finds distractors, or 'lexical'.")
@click.option("--name-model", metavar="MODEL", help="Also redact the names that this token classifier finds.")
@click.option("--seed", type=int, default=0, metavar="N", help="Seeds the distractors and the validation sample.")
@options.calls
@options.allow_host
@options.budget
@options.ray
@options.study
@options.as_json
@options.quiet
def command(as_json: bool, **given: Any) -> None:
    """Build a benchmark from articles or records.

    A SOURCE is JATS XML (a file, folder or archive), PMC-Patients JSON, a table of cases or of dated notes,
    'pmc:JOURNAL' for a query, or 'cupcase' to redraw that benchmark's distractors.
    """
    built = hoofbeats.build(**given)
    print_either(built, as_json)
    if not built.complete:
        sys.exit(INCOMPLETE)
