"""Tells the user how a run is going, on standard error."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from datetime import timedelta

from rich.console import Console, RenderableType
from rich.text import Text

from hoofbeats.results import dollars

_SECONDS_BETWEEN_LINES = 15.0
_SECONDS_BETWEEN_WARNINGS = 2.0


class Progress:
    """Live bars on a terminal, and a line now and then in a log."""

    def __init__(self, *, quiet: bool = False) -> None:
        self._console = Console(stderr=True, quiet=quiet, force_jupyter=False)
        self.is_watched = self._console.is_terminal and not quiet
        self._bars: list[Bar] = []
        self._last_warning = -_SECONDS_BETWEEN_WARNINGS

    @contextmanager
    def showing(self) -> Iterator[None]:
        with self._live() if self.is_watched else nullcontext():
            yield

    @contextmanager
    def bar(self, title: str, total: int) -> Iterator["Bar"]:
        bar = Bar(self, title, total)
        self._bars.append(bar)
        try:
            yield bar
        finally:
            self._bars.remove(bar)
        self.say(bar.summary())

    def say(self, message: str) -> None:
        # As Text, so that a server's words are never read as markup.
        self._console.print(Text("".join(filter(str.isprintable, message))), soft_wrap=True)

    def warn(self, message: str) -> None:
        """Like `say`, but a burst shows as one line."""
        if time.monotonic() - self._last_warning > _SECONDS_BETWEEN_WARNINGS:
            self._last_warning = time.monotonic()
            self.say(message)

    @contextmanager
    def _live(self) -> Iterator[None]:
        from rich.live import Live
        from rich.progress_bar import ProgressBar
        from rich.table import Table

        def render() -> RenderableType:
            rows = Table.grid(padding=(0, 1))
            for bar in list(self._bars):
                rows.add_row(Text(bar.title), ProgressBar(bar.total, bar.done, width=24), Text(bar.pace()))
            return rows

        with Live(console=self._console, get_renderable=render, transient=True, redirect_stdout=False):
            yield


class Bar:
    def __init__(self, progress: Progress, title: str, total: int) -> None:
        self.title, self.total, self.done = title, total, 0
        self.cost = 0.0
        self._progress = progress
        self._reused = 0
        self._started = self._last_line = time.monotonic()

    def advance(self, count: int = 1, *, reused: bool = False) -> None:
        self.done += count
        self._reused += reused
        if not self._progress.is_watched and time.monotonic() - self._last_line > _SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            self._progress.say(f"{self.title}: {self.pace()}")

    def pace(self) -> str:
        # Saved replies take no time, so they are kept out of the rate.
        rate = (self.done - self._reused) / max(time.monotonic() - self._started, 1e-9)
        count = f"{self.done:,}/{self.total:,}"
        if not rate:
            return count
        left = timedelta(seconds=round((self.total - self.done) / rate))
        return f"{count}, {rate:,.{1 if rate >= 1 else 2}f} a second, {left} left{self._spending()}"

    def summary(self) -> str:
        saved = f", {self._reused:,} from saved replies" if self._reused else ""
        return f"{self.title}: {self.total:,} done in {time.monotonic() - self._started:.1f} s{saved}{self._spending()}"

    def _spending(self) -> str:
        return f", {dollars(self.cost)}" if self.cost else ""
