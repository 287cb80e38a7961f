"""Ollama's own chat API: unlike its /v1 route, it can be told not to cut a prompt."""

import re

from msgspec import Struct

from hoofbeats.errors import HoofbeatsError, InputError
from hoofbeats.models.backend import Ability, Call, CannotSee
from hoofbeats.models.hosted.pictures import in_base64
from hoofbeats.models.hosted.transport import HostedModel, without_none
from hoofbeats.models.spec import Model
from hoofbeats.records import Finish, Generate, Reply, Usage

DEFAULT_CONTEXT = 16_384
_FIRST_VERSION_THAT_NEVER_CUTS = (0, 12, 6)


class _Version(Struct):
    version: str = ""


class _Card(Struct):
    capabilities: list[str] = []


class _Message(Struct):
    content: str = ""
    thinking: str = ""


class _Response(Struct):
    message: _Message
    model: str = ""
    done_reason: str = ""
    prompt_eval_count: int = 0
    eval_count: int = 0


class Ollama(HostedModel):
    default_concurrency = 4
    default_url = "http://127.0.0.1:11434"
    url_variable = "OLLAMA_HOST"
    free_route = "/api/version"
    pasted_endings = ("/v1",)

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._context = self.settings.context or DEFAULT_CONTEXT
        if (self.settings.max_tokens or 0) >= self._context:
            raise InputError(
                f"{self.label}: max_tokens leaves no room for a case in a window of {self._context} tokens. "
                "Lower it, or raise the model setting context."
            )
        self._version: str | None = None
        self._card: _Card | None = None

    def usual_url(self) -> str:
        """OLLAMA_HOST is usually written without a scheme, and often without a port."""
        host = super().usual_url() or ""
        if "://" in host:
            return host
        return f"http://{host}" if re.search(r":\d+$", host) else f"http://{host}:11434"

    async def exchange(self, call: Call) -> Reply:
        assert isinstance(call.request, Generate)
        await self._check_version()
        if call.request.images:
            await self._check_sight()
        options = self.sampling(call) | {"num_ctx": self._context}
        if "max_tokens" in options:
            options["num_predict"] = options.pop("max_tokens")
        think = self.settings.reasoning_effort or self.settings.thinking
        sent = self.with_extras(without_none(options=options, think=think, truncate=False, shift=False))
        messages = [
            without_none(role=message.role, content=message.text, images=[*map(in_base64, message.images)] or None)
            for message in self.conversation(call.request)
        ]
        body = {"model": self.name, "messages": messages, "stream": False, **sent}
        response = await self.send("/api/chat", _Response, body)
        return Reply(
            text=response.message.content,
            finish=Finish.LENGTH if response.done_reason == "length" else Finish.STOP,
            reasoning=response.message.thinking,
            usage=Usage(response.prompt_eval_count, response.eval_count),
            model=response.model,
            fingerprint=f"ollama {self._version}".strip(),
            sent=sent,
        )

    async def _check_sight(self) -> None:
        """Ollama drops the images that a text-only model is sent, and answers all the same."""
        self._card = self._card or await self.send("/api/show", _Card, {"model": self.name})
        if "vision" not in self._card.capabilities:
            raise CannotSee(f"{self.label} cannot {Ability.IMAGES}.")

    async def _check_version(self) -> None:
        if self._version is None:
            self._version = (await self.probe("/api/version", _Version)).version
        numbers = tuple(map(int, re.findall(r"\d+", self._version)[:3]))
        # A build from source calls itself 0.0.0.
        if any(numbers) and numbers < _FIRST_VERSION_THAT_NEVER_CUTS:
            needed = ".".join(map(str, _FIRST_VERSION_THAT_NEVER_CUTS))
            raise HoofbeatsError(
                f"Ollama {self._version} cuts long cases without saying so. Upgrade it to {needed} or later."
            )
