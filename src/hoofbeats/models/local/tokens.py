"""Turns requests into the token ids that a model is given."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from jinja2 import TemplateError

from hoofbeats.answers.reasoning import split_reasoning
from hoofbeats.errors import InputError
from hoofbeats.models.boundary import shared_length
from hoofbeats.models.spec import Settings
from hoofbeats.records import Generate, Likelihood, Message


class Scoring(NamedTuple):
    """One context joined to each continuation."""

    sequences: list[list[int]]
    start: int
    """The position of the first token to score."""


class Prompter:
    def __init__(self, tokenizer: Any, processor: Any, settings: Settings, label: str) -> None:
        self._chat = processor if getattr(processor, "chat_template", None) else tokenizer
        self._takes_parts = processor is not None
        self._tokenizer = tokenizer
        self._settings = settings
        self._label = label
        self._template = str(self._chat.chat_template or "")
        if settings.chat_template and not self._template:
            raise InputError(f"{label} has no chat template. Leave out chat_template=true.")
        bare, marked = (tokenizer.encode("a", add_special_tokens=added) for added in (False, True))
        self._start: list[int] = marked[: marked.index(bare[0])]

    @property
    def reasons(self) -> bool:
        """Whether the chat template makes room for reasoning."""
        return "think" in self._template.lower() or "<|channel|>" in self._template

    def uses_template(self, request: Generate | Likelihood) -> bool:
        if self._settings.chat_template is not None:
            return self._settings.chat_template
        return (
            bool(self._template)
            and isinstance(request, Generate)
            and bool(request.images or not request.plain.preferred)
        )

    def prompt(self, request: Generate) -> list[int]:
        return self._encode([self._render(request.messages, self.uses_template(request))])[0]

    def with_placeholders(self, messages: Sequence[Message]) -> str:
        """Only a chat template says where images go."""
        if not self._template or self._settings.chat_template is False:
            raise InputError(f"{self._label} needs its chat template to be shown images.")
        return self._render(messages, True)

    def as_scored(self, request: Likelihood) -> Likelihood:
        """The exact strings to score. A template ends in its own separator, so the leading space goes."""
        templated = self.uses_template(request)
        return Likelihood(
            tuple(self._render([Message("user", context)], templated) for context in request.contexts),
            tuple(text.removeprefix(" ") if templated else text for text in request.continuations),
        )

    def scoring(self, context: str, continuations: Sequence[str]) -> Scoring:
        alone, *joined = self._encode([context, *(context + text for text in continuations)])
        return Scoring(joined, max(1, shared_length(alone, *joined)))

    def text(self, ids: Sequence[int]) -> str:
        # Special tokens stay, because some mark where reasoning ends.
        return str(self._tokenizer.decode(ids, skip_special_tokens=False, clean_up_tokenization_spaces=False))

    def reasoning_length(self, text: str) -> int:
        """How many of a reply's tokens are reasoning."""
        reasoning = split_reasoning(text).reasoning
        return len(self._tokenizer.encode(reasoning, add_special_tokens=False)) if reasoning else 0

    def _render(self, messages: Sequence[Message], templated: bool) -> str:
        if self._settings.system:
            messages = [Message("system", self._settings.system), *messages]
        if not templated:
            return "\n\n".join(message.text for message in messages)
        chat = [{"role": message.role, "content": self._content(message)} for message in messages]
        thinking = {} if self._settings.thinking is None else {"enable_thinking": self._settings.thinking}
        try:
            return str(self._chat.apply_chat_template(chat, tokenize=False, add_generation_prompt=True, **thinking))
        except TemplateError as error:
            raise InputError(
                f"{self._label}: its chat template says '{error}'. Change the model's settings."
            ) from error

    def _content(self, message: Message) -> object:
        if not self._takes_parts:
            return message.text
        return [*({"type": "image"} for _ in message.images), {"type": "text", "text": message.text}]

    def _encode(self, texts: list[str]) -> list[list[int]]:
        """Exactly one start token where the tokenizer uses one, whether or not a template wrote it; no end token."""
        encoded = self._tokenizer(texts, add_special_tokens=False)["input_ids"]
        return [ids if ids[: len(self._start)] == self._start else self._start + ids for ids in encoded]
