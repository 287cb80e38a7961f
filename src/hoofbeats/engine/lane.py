"""One model's traffic: saved replies come straight back, and the rest are queued, sent and saved."""

import asyncio
from collections.abc import Collection, Sequence
from typing import NamedTuple

from hoofbeats.engine.progress import Bar, Progress
from hoofbeats.engine.purse import Purse
from hoofbeats.engine.sender import Sender
from hoofbeats.models import Ability, Backend, Call, CannotSee
from hoofbeats.records import Finish, Generate, Reply, Request
from hoofbeats.study import Study
from hoofbeats.study.replies import ReplyKey

_HEAD_START = 1.0
"""Seconds for which the first call goes alone, so that a wrong key costs one call and not a burst."""


class Shared(NamedTuple):
    """What all the lanes of a run have in common."""

    study: Study
    progress: Progress
    purse: Purse
    redo: Collection[Finish]


class Waiting(NamedTuple):
    key: ReplyKey
    call: Call


class Lane:
    def __init__(self, backend: Backend, shared: Shared, bar: Bar) -> None:
        self.senders = backend.concurrency
        self.batch = backend.batch
        self.sender = Sender(backend, shared.progress, shared.purse)
        self._backend, self._bar, self._redo = backend, bar, shared.redo
        self._log = shared.study.replies
        self._model = self._log.register(backend.identity)
        self._queue: asyncio.Queue[Waiting] = asyncio.Queue()
        self._awaited: dict[ReplyKey, asyncio.Future[Reply]] = {}
        self._unsaved: list[tuple[ReplyKey, Request | None, Reply]] = []
        self._redone: set[ReplyKey] = set()
        self._first_call = True
        self._answered = asyncio.Event()

    def ask(self, request: Request, repeat: int) -> "Reply | asyncio.Future[Reply]":
        """The saved reply, or a promise of one. The same request is never in flight twice."""
        key = self._log.key(self._model, request, repeat)
        if key in self._awaited:
            return self._awaited[key]
        if saved := self._log.find(key):
            self.sender.has_worked = True
            if saved.finish not in self._redo or key in self._redone:
                return saved
        if Ability.IMAGES not in self._backend.abilities and isinstance(request, Generate) and request.images:
            raise CannotSee(f"{self._backend.label} cannot {Ability.IMAGES}.")
        self._awaited[key] = asyncio.get_running_loop().create_future()
        self._queue.put_nowait(Waiting(key, Call(request, repeat)))
        return self._awaited[key]

    async def serve(self) -> None:
        """Send whatever is queued, for ever. One of these runs per call that may be in flight."""
        while True:
            batch = [await self._queue.get()]
            while len(batch) < self.batch and not self._queue.empty():
                batch.append(self._queue.get_nowait())
            if self._first_call:
                self._first_call = False
                asyncio.get_running_loop().call_later(_HEAD_START, self._answered.set)
            else:
                await self._answered.wait()
            await self._send(batch)

    async def _send(self, batch: Sequence[Waiting]) -> None:
        def deliver(position: int, reply: Reply) -> None:
            key, call = batch[position]
            self._unsaved.append((key, call.request, reply))
            if len(batch) > 1:
                self._save()

        try:
            await self.sender.send([waiting.call for waiting in batch], deliver)
            # Replies that arrived together share a commit. No further call is sent before it.
            await asyncio.sleep(0)
        finally:
            self._save()

    def _save(self) -> None:
        unsaved, self._unsaved = self._unsaved, []
        for (key, _, _), saved in zip(unsaved, self._log.save_all(unsaved) if unsaved else (), strict=True):
            self._hand_over(key, saved)

    def _hand_over(self, key: ReplyKey, saved: Reply) -> None:
        self._bar.cost += saved.cost or 0.0
        if saved.finish in self._redo:
            self._redone.add(key)
        self._answered.set()
        promise = self._awaited.pop(key, None)
        if promise and not promise.cancelled():
            promise.set_result(saved)
