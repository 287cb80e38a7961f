"""Anthropic's Messages API."""

from typing import Any

from msgspec import Struct

from hoofbeats.errors import InputError
from hoofbeats.models.backend import Call
from hoofbeats.models.hosted.pictures import ImageLimits, in_base64
from hoofbeats.models.hosted.transport import HostedModel, without_none
from hoofbeats.models.spec import Model
from hoofbeats.records import Finish, Generate, Message, Reply, Request, Usage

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


class Response(Struct):
    content: list[_Block]
    stop_reason: str | None = None
    model: str = ""
    usage: _Usage | None = None


class Anthropic(HostedModel):
    default_url = "https://api.anthropic.com"
    url_variable = "ANTHROPIC_BASE_URL"
    key_variables = ("ANTHROPIC_API_KEY",)
    free_route = "/v1/models"
    pasted_endings = ("/v1",)
    image_limits = ImageLimits(100, 32 * 10**6, many=(20, 2000))

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        settings = self.settings
        self._max_tokens = settings.max_tokens or DEFAULT_MAX_TOKENS + (settings.thinking_budget or 0)
        if (settings.thinking_budget or 0) >= self._max_tokens:
            raise InputError(f"{self.label}: max_tokens includes thinking, so it must be above thinking_budget.")
        # Only the user's own sampling settings are worth the older version; a protocol's temperature is not sent.
        self._sampling = without_none(temperature=settings.temperature_for(None), top_p=settings.top_p)
        usual = _LAST_VERSION_WITH_SAMPLING if self._sampling else _CURRENT_VERSION
        self._version = settings.api_version or usual

    def headers(self) -> dict[str, str]:
        return {**super().headers(), "anthropic-version": self._version}

    def output_limit(self, request: Request) -> int:
        return self._max_tokens

    async def exchange(self, call: Call) -> Reply:
        sent = self.settings_for(call)
        return self.read(await self.send("/v1/messages", Response, self.body(call, sent)), sent)

    def settings_for(self, call: Call) -> dict[str, Any]:
        budget, effort = self.settings.thinking_budget, self.settings.reasoning_effort
        return self.with_extras(
            without_none(
                max_tokens=call.output_cap or self._max_tokens,
                thinking=budget and {"type": "enabled", "budget_tokens": budget},
                output_config=effort and {"effort": effort},
                **self._sampling,
            )
        )

    def body(self, call: Call, sent: dict[str, Any]) -> dict[str, Any]:
        assert isinstance(call.request, Generate)
        conversation = self.conversation(call.request)
        system = "\n\n".join(message.text for message in conversation if message.role == "system")
        messages = [_on_the_wire(message) for message in conversation if message.role != "system"]
        return without_none(model=self.name, system=system or None, messages=messages, **sent)

    def read(self, response: Response, sent: dict[str, Any]) -> Reply:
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
