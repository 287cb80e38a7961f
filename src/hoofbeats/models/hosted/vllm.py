"""vLLM: chat completions, and plain completions for likelihood and for prompts without a template."""

from typing import Annotated

from msgspec import Meta, Struct

from hoofbeats.errors import HoofbeatsError, InputError
from hoofbeats.models.backend import Ability, Call
from hoofbeats.models.boundary import shared_length
from hoofbeats.models.hosted.faults import CaseOutcome
from hoofbeats.models.hosted.openai import FINISHES, ChatCompletions, WireUsage
from hoofbeats.models.hosted.transport import without_none
from hoofbeats.records import Finish, Generate, Likelihood, Reply, Usage


class _Card(Struct):
    id: str = ""
    max_model_len: int | None = None


class _Cards(Struct):
    data: list[_Card] = []


class _Logprobs(Struct):
    tokens: list[str]
    token_logprobs: list[float | None]


class _Choice(Struct):
    index: int = 0
    text: str = ""
    finish_reason: str | None = None
    logprobs: _Logprobs | None = None


class _Completion(Struct):
    choices: Annotated[list[_Choice], Meta(min_length=1)]
    usage: WireUsage | None = None
    model: str = ""


class Vllm(ChatCompletions):
    abilities = frozenset(Ability)
    default_concurrency = 64
    _budget_fits = False

    async def exchange(self, call: Call) -> Reply:
        if isinstance(call.request, Likelihood):
            return await self._score(call.request)
        await self._check_budget()
        if call.request.plain.preferred:
            return await self._continue(call.request, call)
        return await super().exchange(call)

    async def _check_budget(self) -> None:
        if self.settings.max_tokens is None or self._budget_fits:
            return
        for card in (await self.probe("/models", _Cards)).data:
            if card.id == self.name and card.max_model_len and self.settings.max_tokens >= card.max_model_len:
                raise InputError(
                    f"{self.label}: max_tokens leaves no room for a case in a window of {card.max_model_len} "
                    "tokens. Lower it, or leave it out to allow all the room there is."
                )
        self._budget_fits = True

    async def _continue(self, request: Generate, call: Call) -> Reply:
        # An explicit null asks for the rest of the window; left out, the limit would be 16.
        plain = {"max_tokens": request.plain.max_tokens} | without_none(stop=request.plain.stop)
        sent = self.with_extras(plain | self.sampling(call))
        prompt = "\n\n".join(message.text for message in self.conversation(request))
        completion = await self.send("/completions", _Completion, {"model": self.name, "prompt": prompt, **sent})
        choice = completion.choices[0]
        return Reply(
            text=choice.text,
            finish=FINISHES.get(choice.finish_reason or "", Finish.STOP),
            usage=(completion.usage or WireUsage()).read(),
            model=completion.model,
            sent={**sent, "chat_template": False},
        )

    async def _score(self, request: Likelihood) -> Reply:
        rows: list[tuple[float, ...] | None] = []
        tokens, model = 0, ""
        for context in request.contexts:
            # The bare context goes along, to show where the server's tokenizer ends it.
            prompts = [context, *(context + continuation for continuation in request.continuations)]
            body = {"model": self.name, "prompt": prompts, "echo": True, "logprobs": 1, "max_tokens": 0}
            try:
                completion = await self.send("/completions", _Completion, body)
            except CaseOutcome as outcome:
                if outcome.finish is not Finish.TOO_LONG:
                    raise
                rows.append(None)
                continue
            rows.append(self._logliks(completion, len(prompts)))
            tokens += (completion.usage or WireUsage()).read().input_tokens
            model = completion.model
        return Reply(logliks=tuple(rows), usage=Usage(tokens), model=model, sent={"chat_template": False})

    def _logliks(self, completion: _Completion, expected: int) -> tuple[float, ...]:
        ordered = sorted(completion.choices, key=lambda choice: choice.index)
        scored = [choice.logprobs for choice in ordered if choice.logprobs]
        if len(scored) == expected:
            start = shared_length(*(logprobs.tokens for logprobs in scored))
            tails = [logprobs.token_logprobs[start:] for logprobs in scored[1:]]
            if not any(None in tail for tail in tails):
                return tuple(sum(filter(None, tail), 0.0) for tail in tails)
        raise HoofbeatsError(
            f"{self.label} gives no log-probabilities for a prompt. Use a vLLM server, or an hf: model, for likelihood."
        )
