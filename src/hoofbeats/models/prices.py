"""What a call costs, and how many tokens it will take. Prices are estimates, and an unknown one is never zero."""

import re
from collections.abc import Callable
from functools import cached_property

from hoofbeats.models.spec import Model
from hoofbeats.records import Generate, Request, Usage

BATCH_DISCOUNT = 0.5
_PRICE_LISTS = {"gemini": "google"}
# A server that the spec names may be a gateway to these. Anything else there is the user's own, with no list price.
_SOLD_BY_TOKEN = re.compile(r"gpt-\d|o\d\b|claude|gemini")
_BYTES_PER_TOKEN = 4
_TOKENS_PER_IMAGE = 1000
_MOST_TOKENS_PER_IMAGE = 5000
_TOKENS_PER_MESSAGE = 8


class Tariff:
    def __init__(self, model: Model) -> None:
        self._model = model

    @property
    def is_known(self) -> bool:
        return self._price is not None

    def cost(self, usage: Usage, *, batched: bool = False) -> float | None:
        """In US dollars."""
        return self._price(usage) * (BATCH_DISCOUNT if batched else 1) if self._price else None

    @cached_property
    def _price(self) -> Callable[[Usage], float] | None:
        model = self._model
        price_in, price_out = model.settings.price_in, model.settings.price_out
        if price_in is not None and price_out is not None:
            return lambda usage: (usage.input_tokens * price_in + usage.output_tokens * price_out) / 1e6
        if model.provider in ("ollama", "vllm") or (model.url and not _SOLD_BY_TOKEN.search(model.name)):
            return None
        return _list_price(_PRICE_LISTS.get(model.provider, model.provider), model.name)


def likely_input(request: Request) -> int:
    size, images = _measure(request)
    return size // _BYTES_PER_TOKEN + _TOKENS_PER_MESSAGE + images * _TOKENS_PER_IMAGE


def most_input(request: Request, system: str | None) -> int:
    """No token is shorter than a byte."""
    size, images = _measure(request)
    return size + len((system or "").encode()) + 4 * _TOKENS_PER_MESSAGE + images * _MOST_TOKENS_PER_IMAGE


def _measure(request: Request) -> tuple[int, int]:
    if isinstance(request, Generate):
        return len(request.prompt.encode()), len(request.images)
    texts = [context + ending for context in request.contexts for ending in ("", *request.continuations)]
    return sum(len(text.encode()) for text in texts), 0


def _list_price(provider: str, name: str) -> Callable[[Usage], float] | None:
    import genai_prices

    def price(usage: Usage) -> float:
        counts = genai_prices.Usage(
            input_tokens=usage.input_tokens,
            output_tokens=usage.output_tokens,
            cache_read_tokens=min(usage.cached_tokens, usage.input_tokens),
        )
        return float(genai_prices.calc_price(counts, name, provider_id=provider).total_price)

    try:
        # The list has entries with no prices, which it reports as free.
        return price if price(Usage(1000, 1000)) > 0 or name.endswith(":free") else None
    except LookupError:
        return None
