"""How alike two names of diseases are: by an encoder, or by their spelling where there is no PyTorch."""

import tempfile
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from hoofbeats.digests import digest
from hoofbeats.engine import Progress
from hoofbeats.errors import HoofbeatsError
from hoofbeats.inputs.downloads import home
from hoofbeats.neural.checkpoints import find_checkpoint, require_local_extra
from hoofbeats.neural.cluster import Cluster
from hoofbeats.vocabulary.lexicon import VAGUE, terms
from hoofbeats.vocabulary.spelling import fold

if TYPE_CHECKING:
    from hoofbeats.neural.embeddings import SentenceEncoder

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
LEXICAL = "lexical"
_CACHE_FORMAT = 1
_LEXICAL_WIDTH = 512
_QUERIES_AT_ONCE = 256
_NAMES_PER_PIECE = 2048

Vectors = NDArray[np.float32]


class Encoder(ABC):
    identity: str

    @abstractmethod
    def encode(self, names: Sequence[str]) -> Vectors:
        """A unit vector for each name."""

    def encode_catalogue(self, names: Sequence[str], title: str) -> Vectors:
        """The same for a public list of names, which may be kept for later builds."""
        return self.encode(names)


def has_pytorch() -> bool:
    return all(map(find_spec, ("torch", "transformers")))


def choose_encoder(name: str | None, progress: Progress, cluster: Cluster | None = None) -> Encoder:
    if name is None and not has_pytorch():
        progress.say("PyTorch is not installed, so distractors are drawn by spelling. The `local` extra adds meaning.")
        return _Lexical()
    return _Lexical() if name == LEXICAL else _Neural(name or DEFAULT_ENCODER, progress, cluster)


def nearest(queries: Vectors, catalogue: Vectors, count: int) -> Iterator[NDArray[np.intp]]:
    """For each query, the rows of the catalogue that are most like it, best first."""
    count = min(count, len(catalogue))
    for start in range(0, len(queries), _QUERIES_AT_ONCE):
        for similarity in queries[start : start + _QUERIES_AT_ONCE] @ catalogue.T:
            best = np.sort(np.argpartition(similarity, -count)[-count:])
            yield best[np.argsort(-similarity[best], kind="stable")]


class _Neural(Encoder):
    def __init__(self, name: str, progress: Progress, cluster: Cluster | None) -> None:
        self._cluster = cluster
        require_local_extra(f"The encoder {name}")
        try:
            self._checkpoint = find_checkpoint(name)
        except HoofbeatsError as error:
            raise type(error)(f"{error} To work without an encoder, add --encoder {LEXICAL}.") from error
        self.identity = self._checkpoint.identity
        self._progress = progress

    def encode(self, names: Sequence[str]) -> Vectors:
        return self._model.encode(names)

    def encode_catalogue(self, names: Sequence[str], title: str) -> Vectors:
        path = home() / "embeddings" / f"{digest(_CACHE_FORMAT, self.identity, names).hex()}.npy"
        if not path.is_file():
            with self._progress.showing(), self._progress.bar(f"Embedding {title}, once", len(names)) as bar:
                vectors = (
                    self._on_cluster(self._cluster, names) if self._cluster else self._model.encode(names, bar.advance)
                )
            path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
                np.save(partial := Path(scratch, path.name), vectors)
                partial.replace(path)
        kept: Vectors = np.load(path)
        return kept

    def _on_cluster(self, cluster: Cluster, names: Sequence[str]) -> Vectors:
        workers = cluster.workers("hoofbeats.neural.embeddings:SentenceEncoder", self._checkpoint)
        pieces = [names[start : start + _NAMES_PER_PIECE] for start in range(0, len(names), _NAMES_PER_PIECE)]
        return np.vstack(workers.map("encode", pieces))

    @cached_property
    def _model(self) -> "SentenceEncoder":
        from hoofbeats.neural.embeddings import SentenceEncoder

        return SentenceEncoder(self._checkpoint)


class _Lexical(Encoder):
    """The sum of a name's terms, each made of its runs of four letters, hashed into a fixed width."""

    identity = "lexical (hashed letter runs, version 1)"

    def encode(self, names: Sequence[str]) -> Vectors:
        vectors = np.zeros((len(names), _LEXICAL_WIDTH), np.float32)
        for row, name in enumerate(names):
            for term in sorted(set(terms(fold(name)))):
                vectors[row] += _term_vector(term)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-6)
        return vectors


@lru_cache(maxsize=1 << 15)
def _term_vector(term: str) -> Vectors:
    vector = np.zeros(_LEXICAL_WIDTH, np.float32)
    padded = f"<{term}>".encode()
    runs = [zlib.crc32(padded[at : at + 4]) for at in range(max(1, len(padded) - 3))]
    for run in runs:
        vector[run % _LEXICAL_WIDTH] += 1 if run >> 31 else -1
    vector *= (0.7 if term in VAGUE else 1) / len(runs) ** 0.5
    return vector
