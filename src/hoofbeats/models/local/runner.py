"""A loaded model at work on a list of calls."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import torch
from msgspec.structs import replace

from hoofbeats.digests import seeded_number
from hoofbeats.errors import HoofbeatsError, InputError
from hoofbeats.models.backend import Call
from hoofbeats.models.local.drafts import Draft
from hoofbeats.models.local.fast_path import enable_fast_path, ordinary_attention
from hoofbeats.models.local.generation import write_from, write_padded, write_ragged
from hoofbeats.models.local.loading import load_processor, load_tokenizer, load_weights
from hoofbeats.models.local.scoring import score_apart, score_together
from hoofbeats.models.local.tokens import Prompter
from hoofbeats.models.local.vision import Viewer
from hoofbeats.models.spec import Settings
from hoofbeats.neural.checkpoints import Checkpoint
from hoofbeats.neural.configs import load_config
from hoofbeats.records import Finish, Generate, Likelihood, Reply, Usage

DEFAULT_BATCH_SIZE = 16
DEFAULT_BUDGET = 1024
REASONING_BUDGET = 16_384
Finished = list[tuple[int, Reply]]


class Runner:
    def __init__(
        self,
        label: str,
        base: Checkpoint,
        adapter: Checkpoint | None,
        settings: Settings,
        device: str,
        dtype: str,
    ) -> None:
        self._label = label
        self._settings = settings
        self._name = base.identity
        self._facts: dict[str, object] = {"dtype": dtype, "device": device}
        with self._explaining_failures():
            config = load_config(base)
            self._window = _window(config, settings, label)
            tokenizer = load_tokenizer(base, adapter)
            processor = load_processor(base, tokenizer) if hasattr(config, "vision_config") else None
            self._viewer = Viewer(processor, settings.processor or {})
            self._prompter = Prompter(tokenizer, processor, settings, label)
            self._model = load_weights(base, adapter, config, device, dtype)
            ends = self._model.generation_config.eos_token_id
            self._end_tokens = frozenset(
                {tokenizer.eos_token_id, *(ends if isinstance(ends, list) else [ends])} - {None}
            )
            self._fast = enable_fast_path(self._model)

    def answer(self, calls: Sequence[Call]) -> Iterator[Finished]:
        """Yields after each forward pass, with the replies that it finished."""
        drafts = []
        with self._explaining_failures():
            for position, (request, repeat, _) in enumerate(calls):
                if isinstance(request, Likelihood):
                    yield [(position, self._score(request))]
                    continue
                if request.images:
                    yield [(position, self._look(request, repeat))]
                    continue
                draft = self._draft(position, request, repeat, self._prompter.prompt(request))
                if draft.budget > 0:
                    drafts.append(draft)
                else:
                    yield [(position, self._too_long(draft))]
            if drafts:
                write = write_ragged if self._fast else write_padded
                for finished in write(self._model, drafts, self._settings.batch_size or DEFAULT_BATCH_SIZE):
                    yield [(draft.position, self._written(draft, calls[draft.position])) for draft in finished]

    def answer_all(self, calls: Sequence[Call]) -> Finished:
        return [reply for finished in self.answer(calls) for reply in finished]

    def _score(self, request: Likelihood) -> Reply:
        scored = self._prompter.as_scored(request)
        scorings = [self._prompter.scoring(context, scored.continuations) for context in scored.contexts]
        fits = [max(map(len, scoring.sequences)) - 1 <= self._window for scoring in scorings]
        spans = [
            (sequence, scoring.start)
            for scoring, fit in zip(scorings, fits, strict=True)
            for sequence in scoring.sequences
            if fit
        ]
        totals = (score_together if self._fast else score_apart)(self._model, spans) if spans else []
        if not all(map(math.isfinite, totals)):
            raise HoofbeatsError(
                f"{self._label} overflowed in {self._facts['dtype']}. Use --dtype float32 or bfloat16."
            )
        remaining = iter(totals)
        return Reply(
            logliks=tuple(tuple(next(remaining) for _ in request.continuations) if fit else None for fit in fits),
            usage=Usage(max((len(sequence) for sequence, _ in spans), default=0)),
            model=self._name,
            sent={**self._facts, "chat_template": self._prompter.uses_template(request)},
            scored=None if scored == request else scored,
            token_ids=tuple(tuple(scoring.sequences[0][: scoring.start]) for scoring in scorings),
        )

    def _look(self, request: Generate, repeat: int) -> Reply:
        images = request.images
        messages = [replace(message, text=self._viewer.as_plain_text(message.text)) for message in request.messages]
        words = self._prompter.prompt(Generate(tuple(replace(message, images=()) for message in messages)))
        fitting = min(self._viewer.fitting(images, self._window - len(words)), self._settings.max_images or len(images))
        if fitting < len(images):
            detail = f"at most {fitting} of these {len(images)} images fit"
            return Reply(finish=Finish.TOO_LONG, detail=detail, image_limit=fitting)
        inputs = self._viewer.inputs(self._prompter.with_placeholders(messages), images)
        draft = self._draft(0, request, repeat, inputs["input_ids"][0].tolist())
        if draft.budget <= 0:
            return replace(self._too_long(draft), image_limit=len(images) - 1)
        with ordinary_attention(self._model, is_fast=self._fast):
            write_from(self._model, [draft], inputs)
        return self._written(draft, Call(request, repeat))

    def _too_long(self, draft: Draft) -> Reply:
        return Reply(
            finish=Finish.TOO_LONG, detail=f"{len(draft.prompt)} tokens leave no room in a window of {self._window}"
        )

    def _draft(self, position: int, request: Generate, repeat: int, prompt: list[int]) -> Draft:
        settings = self._settings
        return Draft(
            position,
            prompt,
            budget=int(min(self._budget(request), self._window - len(prompt))),
            end_tokens=self._end_tokens,
            decode=self._prompter.text,
            stop=None if self._prompter.uses_template(request) else request.plain.stop,
            temperature=settings.temperature_for(request.temperature) or 0.0,
            top_p=settings.top_p or 1.0,
            seed=seeded_number(settings.seed or 0, repeat, request.attempt, prompt),
        )

    def _budget(self, request: Generate) -> int:
        plain = None if self._prompter.uses_template(request) else request.plain.max_tokens
        usual = REASONING_BUDGET if self._prompter.reasons else DEFAULT_BUDGET
        return self._settings.max_tokens or request.max_tokens or plain or usual

    def _written(self, draft: Draft, call: Call) -> Reply:
        assert isinstance(call.request, Generate) and draft.finish
        text = draft.text()
        sent = {
            **self._facts,
            "batch_size": self._settings.batch_size or DEFAULT_BATCH_SIZE,
            "chat_template": self._prompter.uses_template(call.request),
            "max_tokens": self._budget(call.request),
            "temperature": draft.temperature,
            "top_p": draft.top_p,
            "stop": draft.stop,
        }
        usage = Usage(len(draft.prompt), len(draft.tokens), self._prompter.reasoning_length(text))
        return Reply(text, draft.finish, usage=usage, model=self._name, sent=sent, token_ids=(tuple(draft.prompt),))

    @contextmanager
    def _explaining_failures(self) -> Iterator[None]:
        try:
            yield
        except torch.OutOfMemoryError as error:
            raise HoofbeatsError(
                f"{self._label} ran out of memory. Add batch_size=4 after its name and run again: replies are kept."
            ) from error
        except (OSError, ImportError, ValueError, RuntimeError, AssertionError) as error:
            raise HoofbeatsError(f"Cannot run {self._label}: {' '.join(str(error).split())[:500]}") from error


def _window(config: object, settings: Settings, label: str) -> float:
    declared = getattr(config.get_text_config(), "max_position_embeddings", None)  # type: ignore[attr-defined]
    window: float = settings.context or declared or math.inf
    if (settings.max_tokens or 0) >= window:
        raise InputError(
            f"{label}: max_tokens leaves no room for a case in a window of {window} tokens. Lower it or leave it out."
        )
    return window
