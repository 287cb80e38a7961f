"""BERTScore F1 (Zhang et al., ICLR 2020), without idf weights or rescaling."""

import itertools
import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import torch
from torch import Tensor

from hoofbeats.errors import HoofbeatsError, InputError
from hoofbeats.neural.checkpoints import find_checkpoint
from hoofbeats.neural.cluster import Cluster, Workers
from hoofbeats.neural.configs import load_config
from hoofbeats.neural.hardware import default_device, speed_up_on_cpu

# The layers that BERTScore's authors found to agree best with people.
_TUNED_LAYERS = {
    "bert-base-uncased": 9,
    "bert-large-uncased": 18,
    "bert-base-multilingual-cased": 9,
    "bert-base-chinese": 8,
    "distilbert-base-uncased": 5,
    "distilroberta-base": 5,
    "roberta-base": 10,
    "roberta-large": 17,
    "roberta-large-mnli": 19,
    "xlm-roberta-base": 9,
    "xlm-roberta-large": 17,
    "scibert_scivocab_uncased": 8,
    "scibert_scivocab_cased": 9,
    "deberta-base": 9,
    "deberta-base-mnli": 9,
    "deberta-large": 16,
    "deberta-large-mnli": 18,
    "deberta-xlarge": 18,
    "deberta-xlarge-mnli": 40,
    "deberta-v3-base": 9,
    "deberta-v3-large": 12,
}
_TOKENS_PER_BATCH = 2048
_PAIRS_PER_PIECE = 512
_PADDING_STEP = math.log(1.08)


class _Encoded(NamedTuple):
    vectors: Tensor
    """A unit vector for each token."""
    weights: Tensor
    """They sum to 1, or to 0 for an empty text. Start and end tokens can be matched but carry no weight."""


class BertScore:
    """`spec` is a Hub id or a folder, with `,layer=N` after it to choose the layer."""

    def __init__(self, spec: str, cluster: Cluster | None = None) -> None:
        name, _, layer = spec.partition(",layer=")
        self._checkpoint = find_checkpoint(name)
        anywhere = spec.replace(name, self._checkpoint.source, 1)
        self._workers = cluster.workers(f"{__name__}:BertScore", anywhere) if cluster else None
        self._config = load_config(self._checkpoint)
        depth = self._config.num_hidden_layers
        if self._config.is_encoder_decoder or (layer and not (layer.isdecimal() and 1 <= int(layer) <= depth)):
            raise InputError(
                f"--bertscore {spec}: name an encoder such as roberta-base, and a layer from 1 to {depth}."
            )
        self._config.num_hidden_layers = int(layer or _TUNED_LAYERS.get(name.rstrip("/").rpartition("/")[2], depth))
        self.description = {
            "encoder": self._checkpoint.identity,
            "spec": spec,
            "layer": self._config.num_hidden_layers,
            "idf": False,
            "rescaled": False,
        }
        self._references: dict[str, _Encoded] = {}

    @torch.inference_mode()
    def f1(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """For each candidate and reference. References are kept, so each is encoded once however often it is used."""
        if self._workers:
            return self._spread(self._workers, pairs)
        places = defaultdict(list)
        for position, (text, _) in enumerate(pairs):
            places[text].append(position)
        self._references.update(self._encode({reference for _, reference in pairs} - self._references.keys()))
        known = ((text, self._references[text]) for text in places.keys() & self._references.keys())
        scores = [0.0] * len(pairs)
        for text, candidate in itertools.chain(known, self._encode(places.keys() - self._references.keys())):
            for position in places[text]:
                scores[position] = _f1(candidate, self._references[pairs[position][1]])
        return scores

    @staticmethod
    def _spread(workers: Workers, pairs: Sequence[tuple[str, str]]) -> list[float]:
        distinct = sorted(set(pairs), key=lambda pair: pair[::-1])
        pieces = [distinct[start : start + _PAIRS_PER_PIECE] for start in range(0, len(distinct), _PAIRS_PER_PIECE)]
        scores = dict(zip(distinct, itertools.chain(*workers.map("f1", pieces)), strict=True))
        return [scores[pair] for pair in pairs]

    def _encode(self, texts: Collection[str]) -> Iterator[tuple[str, _Encoded]]:
        if not texts:
            return
        tokenizer, model = self._loaded
        ordered = sorted(texts)
        # DeBERTa's tokenizer declares no maximum length, so the model's own is applied.
        longest = min(tokenizer.model_max_length, self._config.max_position_embeddings)
        encoded = tokenizer([text.strip() for text in ordered], truncation=True, max_length=longest)["input_ids"]
        weightless = {tokenizer.cls_token_id, tokenizer.sep_token_id}
        for batch in _batches(list(zip(ordered, encoded, strict=True))):
            inputs = tokenizer.pad({"input_ids": [ids for _, ids in batch]}, padding_side="right", return_tensors="pt")
            states = model(**inputs.to(model.device)).last_hidden_state
            for (text, ids), vectors in zip(batch, torch.nn.functional.normalize(states, dim=-1).cpu(), strict=True):
                weights = torch.tensor([float(token not in weightless) for token in ids])
                yield text, _Encoded(vectors[: len(ids)], weights / weights.sum().clamp(min=1))

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        from transformers import AutoModel, AutoTokenizer

        source: dict[str, Any] = {"revision": self._checkpoint.commit, "trust_remote_code": False}
        try:
            tokenizer = AutoTokenizer.from_pretrained(self._checkpoint.source, **source)
            model = AutoModel.from_pretrained(
                self._checkpoint.source, config=self._config, dtype=torch.float32, **source
            )
        except (OSError, ValueError, RuntimeError) as error:
            raise HoofbeatsError(
                f"Cannot load {self._checkpoint.source} for BERTScore ({str(error).splitlines()[0]}). "
                "Replies are saved: run again, or name another encoder with --bertscore."
            ) from error
        speed_up_on_cpu(model.to(default_device()).eval())
        return tokenizer, model


def _batches(texts: list[tuple[str, list[int]]]) -> Iterator[list[tuple[str, list[int]]]]:
    """Texts of nearly one length, so that little work goes into padding."""
    by_length = sorted(texts, key=lambda text: len(text[1]))
    for _, group in itertools.groupby(by_length, key=lambda text: math.log1p(len(text[1])) // _PADDING_STEP):
        alike = list(group)
        size = max(1, _TOKENS_PER_BATCH // max(1, len(alike[-1][1])))
        yield from (alike[start : start + size] for start in range(0, len(alike), size))


def _f1(candidate: _Encoded, reference: _Encoded) -> float:
    similarity = candidate.vectors @ reference.vectors.T
    precision = float(similarity.amax(1) @ candidate.weights)
    recall = float(similarity.amax(0) @ reference.weights)
    return 2 * precision * recall / (precision + recall) if precision and recall else 0.0
