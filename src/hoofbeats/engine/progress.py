"""Tells the user how a run is going, on standard error."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

_SECONDS_BETWEEN_LINES = 15.0
_SECONDS_BETWEEN_WARNINGS = 2.0


class Progress:
    """A live bar on a terminal, and a line now and then in a log."""

    def __init__(self, *, quiet: bool = False) -> None:
        self._console = Console(stderr=True, quiet=quiet, force_jupyter=False)
        self.is_watched = self._console.is_terminal and not quiet
        self._title = ""
        self._total = self._done = self._reused = 0
        self._started = self._last_line = time.monotonic()
        self._last_warning = -_SECONDS_BETWEEN_WARNINGS

    @contextmanager
    def bar(self, title: str, total: int) -> Iterator[None]:
        self._title, self._total, self._done, self._reused = title, total, 0, 0
        self._started = self._last_line = time.monotonic()
        if self.is_watched:
            live = Live(console=self._console, get_renderable=self._render, transient=True, redirect_stdout=False)
            with live:
                yield
        else:
            yield
        saved = f", {self._reused:,} from saved replies" if self._reused else ""
        self.say(f"{title}: {total:,} done in {time.monotonic() - self._started:.1f} s{saved}")

    def advance(self, *, reused: bool) -> None:
        self._done += 1
        self._reused += reused
        if not self.is_watched and time.monotonic() - self._last_line > _SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            self.say(f"{self._title}: {self._pace()}")

    def say(self, message: str) -> None:
        # As Text, so that a server's words are never read as markup.
        self._console.print(Text("".join(filter(str.isprintable, message))), soft_wrap=True)

    def warn(self, message: str) -> None:
        """Like `say`, but a burst shows as one line."""
        if time.monotonic() - self._last_warning > _SECONDS_BETWEEN_WARNINGS:
            self._last_warning = time.monotonic()
            self.say(message)

    def _pace(self) -> str:
        # Saved replies take no time, so they are kept out of the rate.
        rate = (self._done - self._reused) / max(time.monotonic() - self._started, 1e-9)
        count = f"{self._done:,}/{self._total:,}"
        if not rate:
            return count
        left = timedelta(seconds=round((self._total - self._done) / rate))
        return f"{count}, {rate:,.{1 if rate >= 1 else 2}f} a second, {left} left"

    def _render(self) -> RenderableType:
        row = Table.grid(padding=(0, 1))
        row.add_row(Text(self._title), ProgressBar(self._total, self._done, width=24), Text(self._pace()))
        return row
