"""OpenAI's chat completions, and the services that speak it."""

import os
from typing import Annotated, Any
from urllib.parse import quote

from msgspec import Meta, Struct

from hoofbeats.errors import HoofbeatsError
from hoofbeats.models.backend import Call
from hoofbeats.models.hosted.pictures import ImageLimits, in_base64
from hoofbeats.models.hosted.transport import HostedModel, without_none
from hoofbeats.models.spec import Model
from hoofbeats.records import Finish, Generate, Message, Reply, Usage

FINISHES = {"length": Finish.LENGTH, "content_filter": Finish.FILTERED}


class _Details(Struct):
    cached_tokens: int | None = None
    reasoning_tokens: int | None = None


class WireUsage(Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    total_tokens: int | None = None
    prompt_tokens_details: _Details | None = None
    completion_tokens_details: _Details | None = None

    def read(self) -> Usage:
        prompt, completion = self.prompt_tokens or 0, self.completion_tokens or 0
        # Some servers count thinking only in the total.
        unlisted = max(0, (self.total_tokens or 0) - prompt - completion)
        reasoning = (self.completion_tokens_details or _Details()).reasoning_tokens or unlisted
        cached = (self.prompt_tokens_details or _Details()).cached_tokens or 0
        return Usage(prompt, completion + unlisted, reasoning, cached)


class _Part(Struct):
    type: str = "text"
    text: str = ""


class _Message(Struct):
    content: str | list[_Part] | None = None
    refusal: str | None = None
    reasoning: str | None = None
    reasoning_content: str | None = None


class _Choice(Struct):
    message: _Message | None = None
    finish_reason: str | None = None


class Completion(Struct):
    choices: Annotated[list[_Choice], Meta(min_length=1)]
    usage: WireUsage | None = None
    model: str | None = None
    system_fingerprint: str | None = None
    provider: str | None = None


class ChatCompletions(HostedModel):
    route = "/chat/completions"

    def dialect(self, sampling: dict[str, Any]) -> dict[str, Any]:
        """The settings as this service spells them."""
        return sampling | without_none(reasoning_effort=self.settings.reasoning_effort)

    async def exchange(self, call: Call) -> Reply:
        sent = self.settings_for(call)
        return self.read(await self.send(self.route, Completion, self.body(call, sent)), sent)

    def settings_for(self, call: Call) -> dict[str, Any]:
        return self.with_extras(self.dialect(self.sampling(call)))

    def body(self, call: Call, sent: dict[str, Any]) -> dict[str, Any]:
        assert isinstance(call.request, Generate)
        messages = [_on_the_wire(message) for message in self.conversation(call.request)]
        return {"model": self.name, "messages": messages, **sent}

    def read(self, completion: Completion, sent: dict[str, Any]) -> Reply:
        if completion.system_fingerprint == "fp_ollama":
            raise HoofbeatsError(
                f"{self.label} is an Ollama server, whose /v1 route cuts long cases without saying so. "
                f"Use ollama:{self.name}@{self.url.removesuffix('/v1')} instead."
            )
        choice = completion.choices[0]
        message = choice.message or _Message()
        text = message.content or ""
        if isinstance(text, list):
            text = "".join(part.text for part in text if part.type == "text")
        # Gemini adds its reason after a colon.
        finish = FINISHES.get((choice.finish_reason or "").partition(":")[0], Finish.STOP)
        return Reply(
            text=message.refusal or text,
            finish=Finish.REFUSED if message.refusal else finish,
            reasoning=message.reasoning or message.reasoning_content or "",
            usage=(completion.usage or WireUsage()).read(),
            model=completion.model or "",
            fingerprint=completion.provider or completion.system_fingerprint or "",
            sent=sent,
        )


class OpenAI(ChatCompletions):
    default_url = "https://api.openai.com/v1"
    url_variable = "OPENAI_BASE_URL"
    key_variables = ("OPENAI_API_KEY",)
    image_limits = ImageLimits(1500, 512 * 10**6)

    def dialect(self, sampling: dict[str, Any]) -> dict[str, Any]:
        sent = super().dialect(sampling)
        if self.own_server and self.url != self.default_url:
            return sent
        return _for_reasoning_models(sent) | {"store": False}


class Azure(ChatCompletions):
    url_variable = "AZURE_OPENAI_ENDPOINT"
    key_variables = ("AZURE_OPENAI_API_KEY",)
    pasted_endings = ("/v1", "/openai")

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        version = self.settings.api_version or os.environ.get("OPENAI_API_VERSION") or "2025-04-01-preview"
        self.free_route = f"/openai/models?api-version={quote(version)}"
        self.route = f"/openai/deployments/{quote(self.name, safe='')}/chat/completions?api-version={quote(version)}"

    def headers(self) -> dict[str, str]:
        return {"api-key": self.key} if self.key else {}

    def dialect(self, sampling: dict[str, Any]) -> dict[str, Any]:
        return _for_reasoning_models(super().dialect(sampling))


class Gemini(ChatCompletions):
    default_url = "https://generativelanguage.googleapis.com/v1beta/openai"
    key_variables = ("GEMINI_API_KEY", "GOOGLE_API_KEY")
    image_limits = ImageLimits(3600, 100 * 10**6)


class OpenRouter(ChatCompletions):
    default_url = "https://openrouter.ai/api/v1"
    key_variables = ("OPENROUTER_API_KEY",)

    def dialect(self, sampling: dict[str, Any]) -> dict[str, Any]:
        effort = self.settings.reasoning_effort
        # Left to itself, OpenRouter cuts the middle of long prompts and drops settings that a host lacks.
        faithful = {"transforms": [], "provider": {"require_parameters": True}}
        return sampling | faithful | without_none(reasoning=effort and {"effort": effort})


def _for_reasoning_models(sent: dict[str, Any]) -> dict[str, Any]:
    return {"max_completion_tokens" if name == "max_tokens" else name: value for name, value in sent.items()}


def _on_the_wire(message: Message) -> dict[str, Any]:
    if not message.images:
        return {"role": message.role, "content": message.text}
    images = [
        {"type": "image_url", "image_url": {"url": in_base64(image, f"data:{image.media_type};base64,")}}
        for image in message.images
    ]
    return {"role": message.role, "content": [*images, {"type": "text", "text": message.text}]}
