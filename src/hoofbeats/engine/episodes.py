"""Drives episodes to their ends, many at a time."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Collection, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager
from typing import Any, Generic, NamedTuple, TypeVar
from urllib.parse import urlsplit

from filelock import FileLock, Timeout

from hoofbeats.digests import digest
from hoofbeats.engine.interrupts import run_interruptibly
from hoofbeats.engine.lane import Lane, Shared
from hoofbeats.engine.progress import Bar, Progress
from hoofbeats.engine.purse import Purse
from hoofbeats.errors import InputError
from hoofbeats.models import Backend, Call, CannotSee
from hoofbeats.records import Episode, Finish, Reply
from hoofbeats.study import Study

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


class Work(NamedTuple, Generic[T]):
    """One model's episodes on one task. Jobs are drawn only as there is room for them."""

    backend: Backend
    jobs: Iterable[Job[T]]
    total: int
    title: str


class Engine:
    def __init__(
        self,
        study: Study,
        progress: Progress,
        *,
        redo: Collection[Finish] = (),
        budget: float | None = None,
        batch: bool = False,
    ) -> None:
        if budget is not None and not budget >= 0:
            raise InputError("--budget takes an amount in US dollars, such as 25.")
        purse = Purse(None) if budget is None else Purse(budget, study.replies.spent(), study.batches.reserved())
        self._shared = Shared(study, progress, purse, redo)
        self._log, self.progress = study.replies, progress
        self._batch = batch

    def run(self, backend: Backend, jobs: Iterable[Job[T]], total: int, title: str) -> list[T]:
        """What each episode returned, in order."""
        (returned,) = self.run_all([Work(backend, jobs, total, title)], release=False)
        if isinstance(returned, CannotSee):
            raise returned
        return returned

    def run_all(self, works: Sequence[Work[T]], *, release: bool = True) -> list[list[T] | CannotSee]:
        """Different servers work at the same time; one server, or this machine, takes its work in turn."""
        queues: dict[str, list[int]] = {}
        for position, work in enumerate(works):
            self._shared.purse.check(work.backend)
            queues.setdefault(urlsplit(next(iter(work.backend.addresses), "")).netloc, []).append(position)
        returned: dict[int, list[T] | CannotSee] = {}

        async def in_turn(queue: list[int]) -> None:
            for position, following in zip(queue, [*queue[1:], None], strict=True):
                backend = works[position].backend
                try:
                    returned[position] = await self._run(works[position])
                except CannotSee as error:
                    returned[position] = error
                if release and (following is None or works[following].backend is not backend):
                    backend.release()

        async def together(interrupted: asyncio.Event) -> None:
            await _first_to_fail([asyncio.create_task(in_turn(queue)) for queue in queues.values()], interrupted)

        with self.progress.showing():
            run_interruptibly(together)
        return [returned[position] for position in range(len(works))]

    def check(self, backend: Backend) -> None:
        """Stop now if a model that is needed later is out of reach. One that has answered before is trusted."""

        async def check_once(_: asyncio.Event) -> None:
            try:
                await backend.check()
            finally:
                await backend.disconnect()

        self._shared.purse.check(backend)
        if not self._log.has_heard_from(self._log.register(backend.identity)):
            run_interruptibly(check_once)

    def last_reply_id(self) -> int:
        return self._log.last_id()

    async def _run(self, work: Work[T]) -> list[T]:
        async with self._alone(work):
            try:
                with self.progress.bar(work.title, work.total) as bar:
                    return await self._play_all(await self._lane(work.backend, bar), work, bar)
            finally:
                await work.backend.disconnect()

    @asynccontextmanager
    async def _alone(self, work: Work[T]) -> AsyncIterator[None]:
        """A second run of the same work waits for the first, and then finds its replies instead of paying again."""
        name = digest(work.backend.identity, work.title).hex()
        lock = FileLock(self._shared.study.path.with_name("locks") / name, mode=0o600)
        waited = False
        while not lock.is_locked:
            try:
                lock.acquire(blocking=False)
            except Timeout:
                if not waited:
                    self.progress.say(f"{work.title}: waiting for another run that is doing the same.")
                waited = True
                await asyncio.sleep(0.2)
        try:
            yield
        finally:
            lock.release()

    async def _lane(self, backend: Backend, bar: Bar) -> Lane:
        """Batches that are still out are collected first, with or without --batch: they are paid for."""
        if self._batch or self._shared.study.batches.still_out(self._log.register(backend.identity)):
            from hoofbeats.engine.batching import BatchLane
            from hoofbeats.models.hosted.batches import batch_api

            if api := batch_api(backend):
                lane = BatchLane(backend, self._shared, bar, api)
                await lane.reattach()
                if self._batch:
                    return lane
            elif backend.tariff:
                self.progress.say(f"{backend.label} has no batch API here, so it is called directly.")
        return Lane(backend, self._shared, bar)

    async def _play_all(self, lane: Lane, work: Work[T], bar: Bar) -> list[T]:
        returned: list[Any] = [None] * work.total
        numbered = enumerate(work.jobs)
        # Twice what can be in flight, so that a sender never waits for an episode.
        count = min(work.total, 2 * lane.senders * lane.batch)
        players = [asyncio.create_task(self._play(lane, numbered, returned, bar)) for _ in range(count)]
        senders = [asyncio.create_task(lane.serve()) for _ in range(lane.senders)]
        played = asyncio.gather(*players)
        try:
            watched: list[asyncio.Future[Any]] = [played, *senders]
            for task in (await asyncio.wait(watched, return_when=asyncio.FIRST_COMPLETED))[0]:
                task.result()
            return returned
        finally:
            try:
                await self._drain(lane, players)
            finally:
                for task in senders:
                    task.cancel()
                await asyncio.gather(played, *players, *senders, return_exceptions=True)

    async def _play(self, lane: Lane, jobs: Iterator[tuple[int, Job[T]]], returned: list[T], bar: Bar) -> None:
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
            bar.advance(reused=reused)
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
            self.progress.say(f"Stopping: saving {lane.sender.in_flight} in flight first. Ctrl-C gives them up.")
        while lane.sender.in_flight and (self.progress.is_watched or time.monotonic() < deadline):
            await asyncio.sleep(0.05)


async def _first_to_fail(tasks: Sequence[asyncio.Task[None]], interrupted: asyncio.Event) -> None:
    """Wait for all. A failure or an interruption stops the rest, which still save their calls in flight."""
    finished, interruption = asyncio.gather(*tasks), asyncio.create_task(interrupted.wait())
    try:
        watched: list[asyncio.Future[Any]] = [finished, interruption]
        await asyncio.wait(watched, return_when=asyncio.FIRST_COMPLETED)
        if not finished.done():
            raise asyncio.CancelledError
        finished.result()
    finally:
        for task in (*tasks, interruption):
            task.cancel()
        await asyncio.gather(finished, *tasks, return_exceptions=True)
