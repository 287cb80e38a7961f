"""The budget. A call is sent only if the study could still afford it were every call in flight to cost its most."""

import asyncio
from typing import NamedTuple

from msgspec.structs import replace

from hoofbeats.errors import InputError
from hoofbeats.models import Backend, Call
from hoofbeats.models.prices import likely_input, most_input
from hoofbeats.models.spec import is_on_this_machine
from hoofbeats.records import Finish, Reply, Request, Usage
from hoofbeats.results import dollars

LONGEST_REPLY = 128_000
"""In tokens: what a reply with no limit is assumed never to pass."""
_USUAL_CAP = 16_384
_LEAST_CAP = 64


class Hold(NamedTuple):
    call: Call
    """With an output cap, where the budget needs one."""
    amount: float


class Purse:
    def __init__(self, budget: float | None, spent: float = 0.0, held_by_batches: float = 0.0) -> None:
        self.budget = budget
        self.spent = spent
        self.is_empty = False
        self._held = held_by_batches
        self._holds = 0
        self._released: list[asyncio.Future[None]] = []

    @property
    def refusal(self) -> str:
        return f"the budget of {dollars(self.budget)} is reached, with {dollars(self.spent)} spent; raise --budget"

    def check(self, backend: Backend) -> None:
        is_billed = backend.tariff and not all(map(is_on_this_machine, backend.addresses))
        if self.budget is not None and backend.tariff and is_billed and not backend.tariff.is_known:
            raise InputError(
                f"--budget cannot be kept: the price of {backend.label} is unknown. Give it after the spec, in US "
                "dollars for a million tokens, as in ,price_in=2.5,price_out=10; for a free model, give 0."
            )

    async def hold(self, backend: Backend, call: Call) -> Hold | None:
        """Wait until a call can be afforded. None if it never will be."""
        while not (hold := self.try_to_hold(backend, call)) and self._holds and not self.is_empty:
            self._released.append(asyncio.get_running_loop().create_future())
            await self._released[-1]
        self.is_empty |= hold is None
        return hold

    def try_to_hold(self, backend: Backend, call: Call, *, batched: bool = False) -> Hold | None:
        tariff = backend.tariff
        if self.budget is None or tariff is None or not tariff.is_known:
            return Hold(call, 0.0)
        prompt = most_input(call.request, backend.settings.system)
        free = 0.0 if self.is_empty else self.budget - self.spent - self._held
        limit = backend.output_limit(call.request)
        cap = LONGEST_REPLY if limit is None else limit
        full, least = cap, max(_LEAST_CAP, 2 * (backend.settings.thinking_budget or 0))
        # A small cap is a last resort: it waits until the calls in flight have given back what they did not use.
        while (amount := tariff.cost(Usage(prompt, cap), batched=batched) or 0.0) > free:
            cap = _USUAL_CAP if cap > _USUAL_CAP else 0 if self._holds else cap // 2
            if cap < least:
                return None
        self._held += amount
        self._holds += bool(amount)
        return Hold(call._replace(output_cap=cap) if cap < full else call, amount)

    def release(self, amount: float, holds: int = 1) -> None:
        if amount:
            self._held -= amount
            self._holds -= holds
            waiting, self._released = self._released, []
            for future in waiting:
                if not future.done():
                    future.set_result(None)

    def pay(
        self, backend: Backend, request: Request | None, reply: Reply, *, capped: bool, batched: bool = False
    ) -> Reply:
        """The reply with its cost. One that our own cap cut short is our miss, and is asked again by a later run."""
        was_billed = reply.usage != Usage()
        if backend.tariff is None or not (was_billed or reply.text):
            return reply
        cost = backend.tariff.cost(reply.usage, batched=batched) if was_billed else None
        if request and not was_billed and self.budget is not None:
            # With no counts from the server, the budget must still run out.
            cost = backend.tariff.cost(Usage(likely_input(request), len(reply.text)), batched=batched)
        self.spent += cost or 0.0
        if capped and reply.finish is Finish.LENGTH:
            self.is_empty = True
            return replace(reply, finish=Finish.FAILED, detail=f"cut short: {self.refusal}", cost=cost)
        return reply if cost is None else replace(reply, cost=cost)
