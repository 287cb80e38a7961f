from typing import Any

import click

import hoofbeats
from hoofbeats.cli import options
from hoofbeats.cli.questions import questions


@click.command("export")
@click.option("--format", metavar="NAME", help="The format to write. By default, the suffix of --out, or else jsonl.")
@click.option("--out", metavar="PATH", help="A file, or a folder for charts and npcbench. Standard output if left out.")
@options.include_cases
@click.option("--include-test-cases", is_flag=True, help="Let published test cases into dpo and chat rows.")
@questions
@options.study
def command(**given: Any) -> None:
    """Write a study's contents for other tools.

    \b
    jsonl, csv, parquet, xlsx   every prompt, reply, answer and grade
    markdown, latex             the tables of `compare`
    svg, pdf, png               each chart of the report
    npcbench                    files for NPCBench's official scorer
    dpo, chat                   clinicians' preferences and corrections, for training
    """
    written = hoofbeats.export(**given)
    if given["out"]:
        click.echo(f"Wrote {written.count:,} {written.unit} to {given['out']}.", err=True)
    for note in written.notes:
        click.echo(note, err=True)
