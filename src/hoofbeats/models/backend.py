"""What the engine asks of a model, and the ways in which a call can go wrong."""

from collections.abc import AsyncIterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from hoofbeats.errors import HoofbeatsError
from hoofbeats.models.prices import Tariff
from hoofbeats.models.spec import Model
from hoofbeats.records import Generate, Reply, Request


class Ability(StrEnum):
    """Each value completes the sentence "This model cannot ..."."""

    LIKELIHOOD = "score given text (use an hf: or vllm: model)"
    FREE_TEXT = "answer without options"
    IMAGES = "see images"


class Call(NamedTuple):
    request: Request
    repeat: int
    output_cap: int | None = None
    """The most output tokens that the budget allows, where that is below the model's own limit."""


class TryAgain(Exception):
    """A passing fault: the same call may work later."""

    def __init__(
        self,
        detail: str,
        *,
        after: float | None = None,
        rate_limited: bool = False,
        unreachable: bool = False,
    ) -> None:
        super().__init__(detail)
        self.after = after
        self.rate_limited = rate_limited
        self.unreachable = unreachable


class Rejected(Exception):
    """This call will not work as it stands, though others may."""


class CannotSee(HoofbeatsError):
    """A server has said that its model takes no images."""


class Backend:
    """A model that is ready to be called. It neither retries nor stores: the engine does both.

    Making one must be quick and must check all that can be checked; weights and connections wait for a call.
    """

    abilities = frozenset({Ability.FREE_TEXT})
    addresses: Sequence[str] = ()
    """Where requests go, unless they stay in this process."""
    tariff: Tariff | None = None
    """None for a model that no provider bills."""
    default_concurrency = 1
    batch = 1
    """The most calls that `answer` takes at once."""

    def __init__(self, model: Model) -> None:
        self.label = model.label
        self.settings = model.settings
        self.concurrency = model.settings.concurrency or self.default_concurrency
        if model.settings.images is False:
            self.abilities -= {Ability.IMAGES}
        self.identity: dict[str, object] = {
            "provider": model.provider,
            "name": model.name,
            "settings": model.settings.keyed(),
        }
        """Everything about the model that could change a reply."""

    async def answer(self, calls: Sequence[Call]) -> AsyncIterator[tuple[int, Reply] | None]:
        """Yield each reply with its call's position, in any order; or None at a point where it is safe to stop."""
        for position, call in enumerate(calls):
            yield position, await self.reply(call)

    async def reply(self, call: Call) -> Reply:
        """Answer one call. A back end that batches overrides `answer` instead."""
        raise NotImplementedError

    def output_limit(self, request: Request) -> int | None:
        """The most tokens that a reply can have, if anything says."""
        return self.settings.max_tokens or request.max_tokens if isinstance(request, Generate) else 0

    def require_key(self) -> None:
        """Raise if a key is needed and there is none."""

    async def check(self) -> None:
        """Raise if the model is plainly out of reach, at no cost."""

    async def disconnect(self) -> None:
        """Close whatever belongs to the running event loop."""

    def release(self) -> None:
        """Free memory for the next model."""
