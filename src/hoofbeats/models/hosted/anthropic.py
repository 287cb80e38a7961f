"""Anthropic's Messages API."""

from typing import Any

from msgspec import Struct

from hoofbeats.errors import InputError
from hoofbeats.models.backend import Call
from hoofbeats.models.hosted.transport import HostedModel, in_base64, without_none
from hoofbeats.models.spec import Model
from hoofbeats.records import Finish, Generate, Message, Reply, Usage

DEFAULT_MAX_TOKENS = 16_384
_CURRENT_VERSION = "2026-10-21"
_LAST_VERSION_WITH_SAMPLING = "2023-06-01"
_FINISHES = {
    "max_tokens": Finish.LENGTH,
    "model_context_window_exceeded": Finish.LENGTH,
    "refusal": Finish.REFUSED,
}


class _Block(Struct):
    type: str
    text: str = ""
    thinking: str = ""


class _OutputDetails(Struct):
    thinking_tokens: int = 0


class _Usage(Struct):
    input_tokens: int = 0
    output_tokens: int = 0
    cache_creation_input_tokens: int | None = None
    cache_read_input_tokens: int | None = None
    output_tokens_details: _OutputDetails | None = None

    def read(self) -> Usage:
        cached = self.cache_read_input_tokens or 0
        total_input = self.input_tokens + cached + (self.cache_creation_input_tokens or 0)
        thinking = (self.output_tokens_details or _OutputDetails()).thinking_tokens
        return Usage(total_input, self.output_tokens, thinking, cached)


class _Response(Struct):
    content: list[_Block]
    stop_reason: str | None = None
    model: str = ""
    usage: _Usage | None = None


class Anthropic(HostedModel):
    default_url = "https://api.anthropic.com"
    url_variable = "ANTHROPIC_BASE_URL"
    key_variables = ("ANTHROPIC_API_KEY",)
    free_route = "/v1/models"

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        settings = self.settings
        self.url = self.url.removesuffix("/v1")
        self._max_tokens = settings.max_tokens or DEFAULT_MAX_TOKENS + (settings.thinking_budget or 0)
        if (settings.thinking_budget or 0) >= self._max_tokens:
            raise InputError(f"{self.label}: max_tokens includes thinking, so it must be above thinking_budget.")
        # Only the user's own sampling settings are worth the older version; a protocol's temperature is not sent.
        self._sampling = without_none(temperature=settings.temperature_for(None), top_p=settings.top_p)
        usual = _LAST_VERSION_WITH_SAMPLING if self._sampling else _CURRENT_VERSION
        self._version = settings.api_version or usual

    def headers(self) -> dict[str, str]:
        return {**super().headers(), "anthropic-version": self._version}

    async def exchange(self, call: Call) -> Reply:
        assert isinstance(call.request, Generate)
        budget, effort = self.settings.thinking_budget, self.settings.reasoning_effort
        sent = self.with_extras(
            without_none(
                max_tokens=self._max_tokens,
                thinking=budget and {"type": "enabled", "budget_tokens": budget},
                output_config=effort and {"effort": effort},
                **self._sampling,
            )
        )
        conversation = self.conversation(call.request)
        system = "\n\n".join(message.text for message in conversation if message.role == "system")
        messages = [_on_the_wire(message) for message in conversation if message.role != "system"]
        body = without_none(model=self.name, system=system or None, messages=messages, **sent)
        response = await self.send("/v1/messages", _Response, body)
        return Reply(
            text="".join(block.text for block in response.content if block.type == "text"),
            finish=_FINISHES.get(response.stop_reason or "", Finish.STOP),
            reasoning="".join(block.thinking for block in response.content),
            usage=(response.usage or _Usage()).read(),
            model=response.model,
            sent={**sent, "api_version": self._version},
        )


def _on_the_wire(message: Message) -> dict[str, Any]:
    if not message.images:
        return {"role": message.role, "content": message.text}
    images = [
        {
            "type": "image",
            "source": {"type": "base64", "media_type": image.media_type, "data": in_base64(image)},
        }
        for image in message.images
    ]
    return {"role": message.role, "content": [*images, {"type": "text", "text": message.text}]}
