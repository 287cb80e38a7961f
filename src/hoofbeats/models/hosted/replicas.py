"""Spreads one model's calls over its servers, and keeps them from any that has stopped answering."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

REST_SECONDS = 30.0


class Replicas:
    def __init__(self, urls: Sequence[str]) -> None:
        self._down_until = dict.fromkeys(urls, 0.0)
        self._in_flight: Counter[str] = Counter()

    @contextmanager
    def least_busy(self) -> Iterator[str]:
        """If all are resting, the one that has rested longest."""
        url = min(
            self._live() or [min(self._down_until, key=self._down_until.__getitem__)], key=self._in_flight.__getitem__
        )
        self._in_flight[url] += 1
        try:
            yield url
        finally:
            self._in_flight[url] -= 1

    def rest(self, url: str) -> bool:
        """Take a server out of use for a while, and say whether another can have its work."""
        self._down_until[url] = time.monotonic() + REST_SECONDS
        return bool(self._live())

    def _live(self) -> list[str]:
        now = time.monotonic()
        return [url for url, until in self._down_until.items() if until <= now]
