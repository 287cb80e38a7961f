"""One model's traffic: saved replies come straight back, and the rest are queued, sent and saved."""

import asyncio
from collections.abc import Collection, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from hoofbeats.engine.progress import Progress
from hoofbeats.engine.sender import Sender
from hoofbeats.errors import HoofbeatsError
from hoofbeats.models import Ability, Backend, Call
from hoofbeats.records import Finish, Generate, Reply, Request
from hoofbeats.study.replies import ReplyKey, ReplyLog

_HEAD_START = 1.0
"""Seconds for which the first call goes alone, so that a wrong key costs one call and not a burst."""


class _Waiting(NamedTuple):
    key: ReplyKey
    call: Call


class Lane:
    def __init__(self, backend: Backend, log: ReplyLog, progress: Progress, redo: Collection[Finish]) -> None:
        self._backend = backend
        self._log = log
        self._redo = redo
        self._model = log.register(backend.identity)
        self._queue: asyncio.Queue[_Waiting] = asyncio.Queue()
        self._awaited: dict[ReplyKey, asyncio.Future[Reply]] = {}
        self._redone: set[ReplyKey] = set()
        self._first_call = True
        self._answered = asyncio.Event()
        self.sender = Sender(backend, progress)

    def ask(self, request: Request, repeat: int) -> "Reply | asyncio.Future[Reply]":
        """The saved reply, or a promise of one. The same request is never in flight twice."""
        key = self._log.key(self._model, request, repeat)
        if key in self._awaited:
            return self._awaited[key]
        if saved := self._log.find(key):
            self.sender.has_worked = True
            if saved.finish not in self._redo or key in self._redone:
                return saved
        if _has_images(request) and Ability.IMAGES not in self._backend.abilities:
            raise HoofbeatsError(f"{self._backend.label} cannot {Ability.IMAGES}.")
        self._awaited[key] = asyncio.get_running_loop().create_future()
        self._queue.put_nowait(_Waiting(key, Call(request, repeat)))
        return self._awaited[key]

    async def serve(self) -> None:
        """Send whatever is queued, for ever. One of these runs per call that may be in flight."""
        while True:
            batch = [await self._queue.get()]
            while len(batch) < self._backend.batch and not self._queue.empty():
                batch.append(self._queue.get_nowait())
            if self._first_call:
                self._first_call = False
                asyncio.get_running_loop().call_later(_HEAD_START, self._answered.set)
            else:
                await self._answered.wait()
            await self._send(batch)

    async def _send(self, batch: Sequence[_Waiting]) -> None:
        def deliver(position: int, reply: Reply) -> None:
            key, call = batch[position]
            saved = self._log.save(key, call.request, _storable(reply))
            if reply.finish in self._redo:
                self._redone.add(key)
            self._answered.set()
            promise = self._awaited.pop(key)
            if not promise.cancelled():
                promise.set_result(saved)

        await self.sender.send([waiting.call for waiting in batch], deliver)


def _has_images(request: Request) -> bool:
    return isinstance(request, Generate) and any(message.images for message in request.messages)


def _storable(reply: Reply) -> Reply:
    """JSON can carry half of a surrogate pair, as when a limit cuts an emoji; UTF-8 cannot."""
    texts = {name: getattr(reply, name) for name in ("text", "reasoning", "detail")}
    return replace(reply, **{name: text.encode(errors="replace").decode() for name, text in texts.items()})
