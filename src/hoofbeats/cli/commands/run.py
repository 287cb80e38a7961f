from typing import Any

import click

import hoofbeats
from hoofbeats.cli import options
from hoofbeats.cli.output import finish_with, print_either


@click.command("run")
@click.argument("benchmark", metavar="BENCHMARK[:TASK]... | STUDY.toml", nargs=-1, required=True)
@click.option(
    "--model",
    metavar="SPEC",
    multiple=True,
    help="PROVIDER:NAME[@URL][,SETTING=VALUE]. Repeatable.",
)
@options.cases
@click.option("--prompt", metavar="FILE", help="Your own prompt; or 'justified' for a differential with reasons.")
@click.option("--reveal", metavar="PERCENTS", help="Show only the first part of each case: 20,40,60,80,100.")
@click.option("--reveal-tokenizer", metavar="MODEL", help="Cut by this model's tokens instead of by words.")
@click.option("--control", metavar="NAME", multiple=True, help="Run a control, such as no-case. Repeatable.")
@click.option("--repeats", type=int, metavar="N", help="Ask each case N times.")
@click.option("--seed", type=int, metavar="N", help="Seeds the order of the options.")
@options.judge
@options.bertscore
@options.calls
@click.option("--dtype", metavar="NAME", help="For local models: float32, bfloat16 or float16.")
@options.allow_host
@click.option(
    "--redo",
    metavar="OUTCOME",
    multiple=True,
    help="Ask again where a reply was truncated, too_long or filtered.",
)
@options.budget
@click.option("--batch", is_flag=True, help="Use OpenAI's and Anthropic's batch APIs, at half price.")
@options.ray
@click.option("--dry-run", is_flag=True, help="Show the first prompt, the calls and their cost, and send nothing.")
@options.study
@options.as_json
@options.quiet
def command(as_json: bool, dry_run: bool, **given: Any) -> None:
    """Put benchmarks to models and show the scores.

    Every reply is saved as it arrives, so the same command resumes. `hoofbeats list` shows the benchmarks and the
    forms of a model spec.
    """
    # What the user left unsaid is the study file's to say.
    source = click.get_current_context().get_parameter_source
    said = {name: value for name, value in given.items() if source(name) is not click.core.ParameterSource.DEFAULT}
    if dry_run:
        print_either(hoofbeats.dry_run(**said), as_json)
    else:
        finish_with(hoofbeats.run(**said), as_json)
