"""Sentence embeddings of many short texts, from a checkpoint in the sentence-transformers layout."""

import itertools
import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import EntryNotFoundError
from numpy.typing import NDArray
from transformers import AutoModel, AutoTokenizer

from hoofbeats.errors import HoofbeatsError
from hoofbeats.neural.checkpoints import Checkpoint
from hoofbeats.neural.configs import load_config
from hoofbeats.neural.hardware import default_device, speed_up_on_cpu

_LONGEST = 128
# On a CPU, a batch whose activations stay in cache is faster than a larger one.
_TOKENS_PER_BATCH = {"cpu": 1024, "cuda": 32768}
_TEXTS_AT_ONCE = 1 << 14


class SentenceEncoder:
    def __init__(self, checkpoint: Checkpoint) -> None:
        source: dict[str, Any] = {"revision": checkpoint.commit, "trust_remote_code": False}
        config = load_config(checkpoint)
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(checkpoint.source, **source)
            self._model = AutoModel.from_pretrained(checkpoint.source, config=config, dtype=torch.float32, **source)
        except (OSError, ValueError, RuntimeError) as error:
            raise HoofbeatsError(
                f"Cannot load the encoder {checkpoint.source} ({str(error).splitlines()[0]}). "
                "Run again, or name another with --encoder."
            ) from error
        speed_up_on_cpu(self._model.to(default_device()).eval())
        self._by_first_token = _pooling(checkpoint).get("pooling_mode_cls_token", False)

    @torch.inference_mode()
    def encode(self, texts: Sequence[str], advance: Callable[[int], None] = lambda count: None) -> NDArray[np.float32]:
        """A unit vector for each text. `advance` is told how many each batch held."""
        vectors = np.empty((len(texts), self._model.config.hidden_size), np.float32)
        for rows, ids in self._batches(texts):
            states = self._model(input_ids=torch.tensor(ids, device=self._model.device)).last_hidden_state
            pooled = states[:, 0] if self._by_first_token else states.mean(dim=1)
            vectors[rows] = torch.nn.functional.normalize(pooled, dim=-1).cpu().numpy()
            advance(len(rows))
        return vectors

    def _batches(self, texts: Sequence[str]) -> Iterator[tuple[list[int], list[list[int]]]]:
        """Texts of exactly one length, which need no padding and no mask."""
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            some = list(texts[start : start + _TEXTS_AT_ONCE])
            ids = dict(enumerate(self._tokenizer(some, truncation=True, max_length=_LONGEST)["input_ids"], start))
            for length, alike in itertools.groupby(sorted((len(own), row) for row, own in ids.items()), lambda x: x[0]):
                size = max(1, _TOKENS_PER_BATCH[self._model.device.type] // length)
                while rows := [row for _, row in itertools.islice(alike, size)]:
                    yield rows, [ids[row] for row in rows]


def _pooling(checkpoint: Checkpoint) -> dict[str, Any]:
    """Empty for a plain encoder, whose tokens are averaged."""
    name = "1_Pooling/config.json"
    try:
        path = Path(
            hf_hub_download(checkpoint.source, name, revision=checkpoint.commit)
            if checkpoint.commit
            else Path(checkpoint.source, name)
        )
        settings: dict[str, Any] = json.loads(path.read_bytes())
    except (EntryNotFoundError, FileNotFoundError):
        return {}
    return settings
