"""The one retry loop, and the rules for when to stop trying."""

import asyncio
import random
from collections.abc import Callable, Sequence

from hoofbeats.engine.progress import Progress
from hoofbeats.engine.purse import Purse
from hoofbeats.engine.throttle import Throttle
from hoofbeats.errors import HoofbeatsError
from hoofbeats.models import Backend, Call, Rejected, TryAgain
from hoofbeats.models.prices import likely_input
from hoofbeats.records import Finish, Reply

DEFAULT_RETRIES = 5
FIRST_WAIT = 0.5
LONGEST_WAIT = 60.0
# Rate limits are counted by the minute, and three more doublings outlast one.
_EXTRA_RATE_LIMIT_RETRIES = 3
_RETRIES_IF_NEVER_REACHED = 2
_REJECTIONS_BEFORE_ANY_REPLY = 5
_FAILURES_IN_A_ROW = 32


class Sender:
    """Sends one model's calls until each has a reply, be it a failed one."""

    def __init__(self, backend: Backend, progress: Progress, purse: Purse) -> None:
        self._purse = purse
        self._backend = backend
        self._progress = progress
        self._throttle = Throttle(backend.concurrency)
        self._retries = DEFAULT_RETRIES if backend.settings.retries is None else backend.settings.retries
        self._replies = 0
        self._rejections = 0
        self._failures_in_a_row = 0
        self._given_up: str | None = None
        self.has_worked = False
        """Whether this model has ever answered one of these calls, now or in an earlier run."""
        self.stopping = False
        self.in_flight = 0

    async def send(self, calls: Sequence[Call], deliver: Callable[[int, Reply], None]) -> None:
        unanswered = dict(enumerate(calls))
        attempts = 0
        replies_seen = self._replies
        while unanswered and not self.stopping:
            try:
                if self._given_up:
                    raise Rejected(self._given_up)
                async with self._throttle as started:
                    await self._attempt(unanswered, deliver)
                continue
            except Rejected as error:
                self._note_rejection(error)
                detail = str(error)
            except TryAgain as error:
                # While other calls get through, a rate limit is only a queue. That is bounded too: calls run out.
                attempts += not (error.rate_limited and attempts and self._replies > replies_seen)
                replies_seen = self._replies
                if self._may_retry(error, attempts):
                    await self._wait(error, attempts, started)
                    continue
                detail = str(error)
            self._note_failure(detail)
            for position in unanswered:
                deliver(position, Reply(finish=Finish.FAILED, detail=detail))
            return

    async def _attempt(self, unanswered: dict[int, Call], deliver: Callable[[int, Reply], None]) -> None:
        if self.stopping:
            return
        positions, calls, held = list(unanswered), list(unanswered.values()), 0.0
        expected = self._keep_the_rate(calls)
        if self._backend.tariff and self._purse.budget is not None:
            hold = await self._purse.hold(self._backend, *calls)
            if hold is None:
                self._given_up = f"not sent: {self._purse.refusal}"
                raise Rejected(self._given_up)
            calls, held = [hold.call], hold.amount
        self.in_flight += 1
        try:
            if self.stopping:
                return
            async for answer in self._backend.answer(calls):
                if answer:
                    position = positions[answer[0]]
                    del unanswered[position]
                    self._replies += 1
                    self._failures_in_a_row = 0
                    self.has_worked = True
                    self._count_tokens(answer[1].usage.input_tokens + answer[1].usage.output_tokens - expected)
                    request, _, cap = calls[answer[0]]
                    deliver(position, self._purse.pay(self._backend, request, answer[1], capped=bool(cap)))
                elif self.stopping:
                    return
        finally:
            self.in_flight -= 1
            self._purse.release(held)

    def _keep_the_rate(self, calls: Sequence[Call]) -> int:
        """Space calls evenly, so that no minute holds too many. Returns the tokens that were counted ahead."""
        rpm, tpm = self._backend.settings.rpm, self._backend.settings.tpm
        tokens = sum(likely_input(call.request) for call in calls) if tpm else 0
        if rpm or tpm:
            self._throttle.space_out(60 * max(1 / rpm if rpm else 0, tokens / tpm if tpm else 0))
        return tokens

    def _count_tokens(self, unforeseen: int) -> None:
        if self._backend.settings.tpm and unforeseen > 0:
            self._throttle.space_out(60 * unforeseen / self._backend.settings.tpm)

    def _may_retry(self, error: TryAgain, attempts: int) -> bool:
        if error.unreachable and not self._replies and attempts > min(self._retries, _RETRIES_IF_NEVER_REACHED):
            raise HoofbeatsError(f"{self._backend.label}: {error}. Check the address, and that the server is running.")
        extra = _EXTRA_RATE_LIMIT_RETRIES if error.rate_limited and self._retries else 0
        return attempts <= self._retries + extra and not self._given_up

    async def _wait(self, error: TryAgain, attempts: int, started: float) -> None:
        backoff = min(LONGEST_WAIT, FIRST_WAIT * 2 ** (attempts - 1)) * random.uniform(0.75, 1)
        wait = backoff if error.after is None else error.after
        pace = ""
        if error.rate_limited:
            self._throttle.back_off(started, error.after or 0)
            pace = f", {int(self._throttle.limit)} at a time"
        self._progress.warn(f"{self._backend.label}: {error}. Trying again in {wait:.1f} s{pace}.")
        await asyncio.sleep(wait)

    def _note_rejection(self, error: Rejected) -> None:
        self._rejections += 1
        if not self.has_worked and not self._given_up and self._rejections >= _REJECTIONS_BEFORE_ANY_REPLY:
            raise HoofbeatsError(
                f"{self._backend.label} failed on its first {self._rejections} calls: {error}. "
                "Check the model's name and settings."
            ) from error.__cause__

    def _note_failure(self, detail: str) -> None:
        self._failures_in_a_row += 1
        if self._failures_in_a_row >= _FAILURES_IN_A_ROW and not self._given_up:
            self._given_up = f"not sent, after {_FAILURES_IN_A_ROW} failures in a row: {detail}"
