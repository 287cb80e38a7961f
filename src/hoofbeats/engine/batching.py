"""A lane that sends each wave of calls through a provider's batch API, and picks up what an earlier run left."""

import asyncio
import secrets
import time
from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import TypeVar

from msgspec.structs import replace

from hoofbeats.engine.lane import Lane, Shared, Waiting
from hoofbeats.engine.progress import Bar
from hoofbeats.errors import HoofbeatsError
from hoofbeats.models import Backend, Rejected, TryAgain
from hoofbeats.models.hosted.batches import BatchApi, Entry
from hoofbeats.models.hosted.faults import CaseOutcome
from hoofbeats.records import Finish, Reply, Request
from hoofbeats.study.batches import OpenBatch
from hoofbeats.study.replies import ReplyKey

T = TypeVar("T")
FIRST_WAIT, LONGEST_WAIT = 0.25, 60.0
ROUNDS_WITHOUT_A_REPLY = 3
_LARGEST_WAVE = 200_000
_TRIES = 12
_KEY_DIGITS = 32


class BatchLane(Lane):
    def __init__(self, backend: Backend, shared: Shared, bar: Bar, api: BatchApi) -> None:
        super().__init__(backend, shared, bar)
        self.senders, self.batch = 1, _LARGEST_WAVE
        self._api, self._ledger, self._purse, self._progress = api, shared.study.batches, shared.purse, shared.progress
        self._requests: dict[bytes, Request] = {}
        self._most_queued = _LARGEST_WAVE

    async def reattach(self) -> None:
        for batch in self._ledger.still_out(self._model):
            self._progress.say(f"{self._backend.label}: picking up a batch of {len(batch.calls):,} calls.")
            await self._collect(batch)
            self._purse.release(batch.reserved, holds=0)

    async def _send(self, batch: Sequence[Waiting]) -> None:
        """What a batch leaves undone, because it expired or partly failed, goes into another."""
        fruitless = 0
        while (waiting := [one for one in batch if self._is_awaited(one)]) and fruitless < ROUNDS_WITHOUT_A_REPLY:
            queued = self._most_queued
            out = await self._submit(waiting[:queued])
            for opened in out:
                await self._collect(opened)
                self._purse.release(opened.reserved, holds=len(opened.calls))
            is_stuck = all(map(self._is_awaited, waiting)) and queued == self._most_queued
            fruitless = fruitless + 1 if is_stuck else 0
        cause = f"not sent: {self._purse.refusal}" if self._purse.is_empty else "its batches ended without a reply"
        self._unsaved += [(key, call.request, Reply(finish=Finish.FAILED, detail=cause)) for key, call in waiting]
        self._save()

    def _is_awaited(self, waiting: Waiting) -> bool:
        return waiting.key in self._awaited

    async def _submit(self, waiting: Iterable[Waiting]) -> list[OpenBatch]:
        """As many batches as the provider's limits need, and as many calls as the budget allows."""
        out: list[OpenBatch] = []
        lines: dict[str, tuple[bytes, Entry, float]] = {}
        size = 0
        for key, call in waiting:
            if not (hold := self._purse.try_to_hold(self._backend, call, batched=True)):
                self._purse.is_empty |= not (out or lines)
                break
            entry = self._api.prepare(hold.call)
            if isinstance(entry, Reply):
                self._purse.release(hold.amount)
                self._unsaved.append((key, call.request, entry))
                self._save()
                continue
            name = f"{key.request.hex()}-{key.repeat}-{key.model.hex()[:16]}"
            self._requests[key.request] = call.request
            line = self._api.line(name, hold.call, entry.sent)
            if lines and (len(lines) == self._api.most_calls or size + len(line) > self._api.most_bytes):
                out.append(await self._open(lines))
                lines, size = {}, 0
            lines[name] = line, entry, hold.amount
            size += len(line) + 1
        return [*out, await self._open(lines)] if lines else out

    async def _open(self, lines: dict[str, tuple[bytes, Entry, float]]) -> OpenBatch:
        texts, entries, amounts = zip(*lines.values(), strict=True)
        batch = OpenBatch(secrets.token_hex(12), time.time(), dict(zip(lines, entries, strict=True)), sum(amounts))
        self._log.keep_requests(
            {key: self._requests.pop(key) for name in lines if (key := self._key(name).request) in self._requests}
        )
        self._ledger.write(self._model, batch)
        tried = False

        async def submit_once() -> str | None:
            nonlocal tried
            # A submission whose response was lost may have gone through.
            if tried and await self._api.find(batch.token, batch.submitted, len(lines)):
                return None
            tried = True
            return await self._api.submit(texts, batch.token)

        batch = replace(batch, remote=await self._patiently(submit_once))
        self._ledger.write(self._model, batch)
        self._progress.say(
            f"{self._backend.label}: submitted a batch of {len(lines):,} calls, which may take a day. "
            "You may stop now: the same command picks it up."
        )
        return batch

    async def _collect(self, batch: OpenBatch) -> None:
        entries = {name: Entry(*entry) for name, entry in batch.calls.items()}
        find = self._api.find
        remotes = (
            [batch.remote] if batch.remote else await self._patiently(find, batch.token, batch.submitted, len(entries))
        )
        for remote in remotes:
            wait = FIRST_WAIT
            while not (ended := await self._patiently(self._api.ended, remote, entries)):
                await asyncio.sleep(wait)
                wait = min(LONGEST_WAIT, wait * 1.5)
            if ended.queue_was_full:
                self._most_queued = max(1, min(self._most_queued, len(entries)) // 2)
            for name, reply in ended.replies.items():
                self._take(name, reply, entries[name])
            self._save()
        self._ledger.close(batch)

    def _take(self, name: str, reply: Reply, entry: Entry) -> None:
        key = self._key(name)
        # An interrupted collection has saved some already.
        if key in self._awaited or not self._log.find(key):
            paid = self._purse.pay(self._backend, None, reply, capped=entry.is_capped, batched=True)
            self._unsaved.append((key, None, paid))

    def _key(self, name: str) -> ReplyKey:
        return ReplyKey(self._model, bytes.fromhex(name[:_KEY_DIGITS]), int(name.split("-")[1]))

    async def _patiently(self, request: Callable[..., Awaitable[T]], *arguments: object) -> T:
        for attempt in range(_TRIES):
            try:
                return await request(*arguments)
            except TryAgain as error:
                problem: Exception = error
                wait = error.after or min(LONGEST_WAIT, FIRST_WAIT * 2**attempt)
                self._progress.warn(f"{self._backend.label}: {error}. Trying again in {wait:.1f} s.")
                await asyncio.sleep(wait)
            except (Rejected, CaseOutcome) as error:
                problem = error
                break
        raise HoofbeatsError(
            f"{self._backend.label}: its batch API failed ({problem}). The same command picks up what was submitted."
        )
