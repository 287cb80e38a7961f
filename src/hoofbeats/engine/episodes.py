"""Drives episodes to their ends, many at a time."""

import asyncio
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any, Generic, NamedTuple, TypeVar

from hoofbeats.engine.interrupts import run_interruptibly
from hoofbeats.engine.lane import Lane
from hoofbeats.engine.progress import Progress
from hoofbeats.models import Backend, Call
from hoofbeats.records import Episode, Finish, Reply
from hoofbeats.study import ReplyLog

T = TypeVar("T")
GRACE_SECONDS = 10.0
"""How long a run that nobody is watching waits for calls in flight before it stops."""


class Job(NamedTuple, Generic[T]):
    episode: Episode[T]
    repeat: int = 0


def replay(job: Job[T], respond: Callable[[Call], Reply]) -> T:
    """Play an episode against replies that are at hand."""
    try:
        requests = next(job.episode)
        while True:
            requests = job.episode.send([respond(Call(request, job.repeat)) for request in requests])
    except StopIteration as end:
        value: T = end.value
        return value


class Engine:
    def __init__(self, log: ReplyLog, progress: Progress, redo: Collection[Finish] = ()) -> None:
        self._log = log
        self._progress = progress
        self._redo = redo

    def run(self, backend: Backend, jobs: Iterable[Job[T]], total: int, title: str) -> list[T]:
        """What each episode returned, in order. Jobs are drawn only as there is room for them."""
        with self._progress.bar(title, total):
            return run_interruptibly(lambda interrupted: self._run(backend, jobs, interrupted))

    def check(self, backend: Backend) -> None:
        """Stop now if a model that is needed later is out of reach. One that has answered before is trusted."""

        async def check_once(_: asyncio.Event) -> None:
            try:
                await backend.check()
            finally:
                await backend.disconnect()

        if not self._log.has_heard_from(self._log.register(backend.identity)):
            run_interruptibly(check_once)

    def last_reply_id(self) -> int:
        return self._log.last_id()

    async def _run(self, backend: Backend, jobs: Iterable[Job[T]], interrupted: asyncio.Event) -> list[T]:
        lane = Lane(backend, self._log, self._progress, self._redo)
        returned: dict[int, T] = {}
        numbered = enumerate(jobs)
        # Twice what can be in flight, so that a sender never waits for an episode.
        players = [
            asyncio.create_task(self._play(lane, numbered, returned))
            for _ in range(2 * backend.concurrency * backend.batch)
        ]
        senders = [asyncio.create_task(lane.serve()) for _ in range(backend.concurrency)]
        played = asyncio.gather(*players)
        interruption = asyncio.create_task(interrupted.wait())
        try:
            watched: list[asyncio.Future[Any]] = [played, interruption, *senders]
            ended, _ = await asyncio.wait(watched, return_when=asyncio.FIRST_COMPLETED)
            for task in ended:
                task.result()
            if interruption in ended:
                raise asyncio.CancelledError
            return [returned[position] for position in range(len(returned))]
        finally:
            try:
                await self._drain(lane, players)
            finally:
                for task in (*senders, interruption):
                    task.cancel()
                await asyncio.gather(played, *players, *senders, return_exceptions=True)
                await backend.disconnect()

    async def _play(self, lane: Lane, jobs: Iterator[tuple[int, Job[T]]], returned: dict[int, T]) -> None:
        for position, (episode, repeat) in jobs:
            reused = True
            try:
                requests = next(episode)
                while True:
                    asked = [lane.ask(request, repeat) for request in requests]
                    reused = reused and all(isinstance(reply, Reply) for reply in asked)
                    requests = episode.send([reply if isinstance(reply, Reply) else await reply for reply in asked])
            except StopIteration as end:
                returned[position] = end.value
            self._progress.advance(reused=reused)
            if reused and position % 256 == 0:
                # Saved replies never wait, and calls in flight must not be kept waiting by them.
                await asyncio.sleep(0)

    async def _drain(self, lane: Lane, players: list[asyncio.Task[None]]) -> None:
        """Send nothing more, but let calls in flight finish: they are paid for."""
        lane.sender.stopping = True
        for player in players:
            player.cancel()
        deadline = time.monotonic() + GRACE_SECONDS
        await asyncio.sleep(0.1 if lane.sender.in_flight else 0)
        if lane.sender.in_flight:
            self._progress.say(f"Stopping: saving {lane.sender.in_flight} in flight first. Ctrl-C gives them up.")
        while lane.sender.in_flight and (self._progress.is_watched or time.monotonic() < deadline):
            await asyncio.sleep(0.05)
