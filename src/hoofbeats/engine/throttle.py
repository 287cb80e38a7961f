"""How many calls may be in flight: halved when a server objects, raised by one after each clean round."""

import asyncio
import time


class Throttle:
    def __init__(self, ceiling: int) -> None:
        self._ceiling = ceiling
        self.limit = float(ceiling)
        self._in_flight = 0
        self._last_cut = 0.0
        self._paused_until = 0.0
        self._vacancy = asyncio.Condition()

    async def __aenter__(self) -> float:
        """Wait for a place, and return the time at which the call may start."""
        while True:
            if (pause := self._paused_until - time.monotonic()) > 0:
                await asyncio.sleep(pause)
            elif self._in_flight >= int(self.limit):
                async with self._vacancy:
                    await self._vacancy.wait()
            else:
                self._in_flight += 1
                return time.monotonic()

    async def __aexit__(self, kind: object, *_: object) -> None:
        self._in_flight -= 1
        if kind is None:
            self.limit = min(self._ceiling, self.limit + 1 / self.limit)
        async with self._vacancy:
            self._vacancy.notify(max(0, int(self.limit) - self._in_flight))

    def back_off(self, started: float, pause: float) -> None:
        # Calls sent before the last cut were refused under the old limit, which has been dealt with.
        if started > self._last_cut:
            self.limit = max(1.0, self.limit / 2)
            self._last_cut = time.monotonic()
        self._paused_until = max(self._paused_until, time.monotonic() + pause)

    def space_out(self, seconds: float) -> None:
        """Put off the next call, to keep within a rate."""
        self._paused_until = max(self._paused_until, time.monotonic()) + seconds
