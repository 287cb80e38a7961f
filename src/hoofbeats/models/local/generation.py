"""Writes many replies at once. Each function yields after every forward pass, with the drafts that ended in it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import pad
from transformers import BatchFeature, GenerationConfig, LogitsProcessor, LogitsProcessorList

from hoofbeats.models.local.attention import Layer, causal, forward, masked
from hoofbeats.models.local.drafts import Draft

_SPARE_TOKENS = 128


class RaggedCache:
    """Keys and values of sequences of unequal length, each in a row of its own, written in place."""

    def __init__(self, rows: int) -> None:
        self._rows = rows
        self._layers: dict[int, tuple[Tensor, Tensor]] = {}
        self._lengths: list[int] = []
        self._reading_prompt = False

    def add(self, model: Any, prompt: list[int]) -> Tensor:
        """Read a prompt into the next free row, without padding, and return the logits that follow it."""
        self._lengths.append(len(prompt))
        self._reading_prompt = True
        return forward(model, self, torch.tensor([prompt]), torch.arange(len(prompt))[None], 1)[0, -1]

    def step(self, model: Any, tokens: list[int]) -> Tensor:
        """Give each row one more token and return each row's logits."""
        self._positions = torch.tensor(self._lengths, device=model.device)
        self._lengths = [length + 1 for length in self._lengths]
        self._distances = self._positions[:, None, None, None] - torch.arange(max(self._lengths), device=model.device)
        self._reading_prompt = False
        return forward(model, self, torch.tensor(tokens)[:, None], self._positions[:, None], 1)[:, -1]

    @torch.inference_mode()
    def remove(self, row: int) -> None:
        """Free a row by moving the last one into it."""
        length = self._lengths.pop()
        last = len(self._lengths)
        if row < last:
            self._lengths[row] = length
            for stored in self._layers.values():
                for tensor in stored:
                    tensor[row, :, :length] = tensor[last, :, :length]

    def attend(self, layer: Layer) -> Tensor:
        keys, values = self._with_room(layer)
        rows = len(self._lengths)
        if self._reading_prompt:
            length = self._lengths[-1]
            keys[rows - 1, :, :length], values[rows - 1, :, :length] = layer.key[0], layer.value[0]
            return causal(layer, length)
        places = torch.arange(rows, device=keys.device), slice(None), self._positions.to(keys.device)
        keys[places], values[places] = layer.key[:, :, 0], layer.value[:, :, 0]
        visible = self._distances >= 0
        if layer.window is not None:
            visible &= self._distances < layer.window
        longest = visible.shape[-1]
        return masked(layer.query, keys[:rows, :, :longest], values[:rows, :, :longest], visible, layer.scale)

    def _with_room(self, layer: Layer) -> tuple[Tensor, Tensor]:
        keys, values = self._layers.get(layer.number) or (
            tensor.new_zeros(self._rows, tensor.shape[1], 0, tensor.shape[3]) for tensor in (layer.key, layer.value)
        )
        lacking = max(self._lengths) - keys.shape[2]
        if lacking > 0:
            keys, values = (pad(tensor, (0, 0, 0, lacking + _SPARE_TOKENS)) for tensor in (keys, values))
        self._layers[layer.number] = keys, values
        return keys, values


def write_ragged(model: Any, drafts: Sequence[Draft], batch_size: int) -> Iterator[list[Draft]]:
    """A finished reply's row goes straight to the next prompt, so the batch stays full."""
    waiting = sorted(drafts, key=lambda draft: len(draft.prompt))
    cache = RaggedCache(min(batch_size, len(drafts)))
    active: list[Draft] = []
    while waiting or active:
        if waiting and len(active) < batch_size:
            active.append(waiting.pop())
            active[-1].extend(cache.add(model, active[-1].prompt))
        else:
            for draft, logits in zip(active, cache.step(model, [draft.tokens[-1] for draft in active]), strict=True):
                draft.extend(logits)
        finished = [draft for draft in active if draft.finish]
        for row in reversed(range(len(active))):
            if active[row].finish:
                cache.remove(row)
                active[row] = active[-1]
                active.pop()
        yield finished


class _LeaveItToDrafts(LogitsProcessor):
    """Makes `generate` take each draft's own choice, and the end token once the draft is over."""

    def __init__(self, drafts: Sequence[Draft], end_token: int) -> None:
        self._drafts = drafts
        self._end_token = end_token

    def __call__(self, input_ids: Any, scores: Any) -> Any:
        forced = torch.full_like(scores, -torch.inf)
        for row, draft in enumerate(self._drafts):
            token = self._end_token if draft.finish else draft.extend(scores[row])
            forced[row, self._end_token if draft.finish else token] = 0
        return forced


def write_padded(model: Any, drafts: Sequence[Draft], batch_size: int) -> Iterator[list[Draft]]:
    """For any architecture, through Transformers' own loop and cache. It yields once a batch."""
    end_token = min(drafts[0].end_tokens)
    waiting = sorted(drafts, key=lambda draft: -len(draft.prompt))
    while waiting:
        # Padding takes up positions, so a draft whose budget is the rest of the window goes without any.
        batch = [draft for draft in waiting[:batch_size] if draft.budget == waiting[0].budget]
        waiting = [draft for draft in waiting if not any(draft is chosen for chosen in batch)]
        gaps = [len(batch[0].prompt) - len(draft.prompt) for draft in batch]
        ids = [[end_token] * gap + draft.prompt for gap, draft in zip(gaps, batch, strict=True)]
        mask = [[0] * gap + [1] * len(draft.prompt) for gap, draft in zip(gaps, batch, strict=True)]
        write_from(model, batch, {"input_ids": torch.tensor(ids), "attention_mask": torch.tensor(mask)})
        yield batch


def write_from(model: Any, batch: Sequence[Draft], inputs: Mapping[str, Any]) -> None:
    """Finish drafts of one budget from inputs that are ready, which may hold pixels."""
    end_token = min(batch[0].end_tokens)
    # Replaced, not overridden: a checkpoint's penalties would otherwise change the logits.
    model.generation_config = GenerationConfig(eos_token_id=end_token, pad_token_id=end_token)  # type: ignore[no-untyped-call]
    model.generate(
        **BatchFeature(dict(inputs)).to(model.device, dtype=model.dtype),
        max_new_tokens=batch[0].budget,
        logits_processor=LogitsProcessorList([_LeaveItToDrafts(batch, end_token)]),
    )
