"""The command line: thin commands over the public functions, one module each in `commands`."""

import gc
import io
import os
import sys
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

import click

from hoofbeats import __version__
from hoofbeats.cli import commands
from hoofbeats.errors import HoofbeatsError

INTERRUPTED = 130


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"{commands.__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except HoofbeatsError as error:
            message = "".join(letter if letter.isprintable() else " " for letter in str(error))
            click.echo(f"Error: {message}", err=True)
            sys.exit(error.exit_status)
        except KeyboardInterrupt:
            click.echo("Interrupted. Saved replies are kept: run the same command to go on.", err=True)
            sys.stdout.flush()
            # A model's thread may still be busy, and the study is already closed.
            os._exit(INTERRUPTED)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="hoofbeats")
def main() -> None:
    """Test medical language models on hard cases. For research, not for patient care.

    \b
    Start with:  hoofbeats run sample --model baseline:random
    """
    # A command makes many small records and few cycles.
    gc.set_threshold(100_000, 50, 100)
    # On Windows, or in the C locale, a pipe would otherwise get a code page that cannot hold a table's rules.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
