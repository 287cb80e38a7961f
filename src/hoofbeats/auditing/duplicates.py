"""Texts that repeat one another, or that a training file holds, in about linear time.

A text is reduced to the least hash of its word runs in each of 128 bins (one-permutation MinHash).
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

NEAR_DUPLICATE = 0.6
"""The share of three-word runs that two texts must have in common. Changing one word in twelve leaves about this."""
SEEN = 0.5
"""The share of a text's eight-word runs that a training file must hold."""

_Hashes = NDArray[np.uint64]
_Rows = NDArray[np.intp]
_BIN_BITS = 7
_BINS = 1 << _BIN_BITS
_BINS_PER_BAND = 4
_SHORT_RUN, _LONG_RUN = 3, 8
_BATCH_BYTES = 1 << 18
_PAIRS_AT_ONCE = 1 << 12
_EMPTY = np.uint64(2**64 - 1)
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], dtype=np.uint64)
_LETTERS = bytes(ord(chr(code).lower()) if chr(code).isalnum() else 0 for code in range(128)) + bytes(range(128, 256))
_PUNCTUATION_LEAD, _LAST_CJK_LEAD = 0xE2, 0xED


class Duplicate(NamedTuple):
    position: int
    original: int
    """The earlier text that it repeats."""
    similarity: float
    """1 for the same text; otherwise an estimate, good to about 0.05."""


def find_duplicates(texts: Sequence[str], threshold: float = NEAR_DUPLICATE) -> list[Duplicate]:
    """Each text that repeats an earlier one, in order. Letter case, punctuation and spacing do not matter."""
    firsts: dict[str, int] = {}
    found = [
        Duplicate(position, first, 1.0)
        for position, text in enumerate(texts)
        if text.strip() and (first := firsts.setdefault(text, position)) != position
    ]
    positions = list(firsts.values())
    sketches = _sketches(list(firsts), _SHORT_RUN)
    later, earlier = _candidates(sketches)
    best: dict[int, Duplicate] = {}
    for start in range(0, len(later), _PAIRS_AT_ONCE):
        these, those = later[start : start + _PAIRS_AT_ONCE], earlier[start : start + _PAIRS_AT_ONCE]
        similarity = _similarity(sketches[these], sketches[those])
        alike = similarity >= threshold
        for this, that, share in zip(these[alike].tolist(), those[alike].tolist(), similarity[alike], strict=True):
            best.setdefault(this, Duplicate(positions[this], positions[that], float(share)))
    return sorted([*found, *best.values()])


def seen_shares(texts: Sequence[str], training: Iterable[str]) -> list[float]:
    """For each text, about what share of its wording the training texts hold. They are read once, as a stream."""
    sketches = _sketches(texts, _LONG_RUN)
    wanted, places = np.unique(sketches, return_inverse=True)
    seen = np.zeros(len(wanted), dtype=bool)
    for _, hashes in _runs(training, _LONG_RUN):
        hashes.sort()
        at = np.searchsorted(wanted, hashes).clip(max=len(wanted) - 1)
        seen[at[wanted[at] == hashes]] = True
    filled = sketches != _EMPTY
    shares: list[float] = ((seen[places] & filled).sum(axis=1) / filled.sum(axis=1).clip(min=1)).tolist()
    return shares


def _sketches(texts: Sequence[str], width: int) -> _Hashes:
    least = np.full(len(texts) * _BINS, _EMPTY)
    for owners, hashes in _runs(texts, width):
        np.minimum.at(least, owners * _BINS + (hashes >> np.uint64(64 - _BIN_BITS)).view(np.intp), hashes)
    return least.reshape(-1, _BINS)


def _runs(texts: Iterable[str], width: int) -> Iterator[tuple[_Rows, _Hashes]]:
    """The hash of every run of words and the text that it is in, a cache-sized batch at a time."""
    done = 0
    for batch in _batches(texts):
        starts, words = _words(b" ".join([b"", *batch, b" " * 8]).translate(_LETTERS))
        ends = np.searchsorted(starts, np.cumsum([len(text) + 1 for text in batch]))
        owners = np.repeat(np.arange(done, done + len(batch)), np.diff(ends, prepend=0))
        done += len(batch)
        count = max(0, len(words) - width + 1)
        hashes = np.zeros(count, dtype=np.uint64)
        for offset in range(width):
            hashes += words[offset : offset + count]
            hashes *= _MIXER
            hashes ^= hashes >> np.uint64(32)
        within = owners[:count] == owners[width - 1 :]
        yield owners[:count][within], hashes[within] * _MIXER


def _batches(texts: Iterable[str]) -> Iterator[list[bytes]]:
    batch, size = [], 0
    for text in texts:
        batch.append(text.encode(errors="replace"))
        size += len(batch[-1]) + 1
        if size > _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _words(text: bytes) -> tuple[_Rows, _Hashes]:
    """Where each word starts, and its first eight bytes. Each Chinese, Japanese or Korean character is a word."""
    codes = np.frombuffer(text, dtype=np.uint8)
    in_word = codes != 0
    wide = np.flatnonzero(codes >= _PUNCTUATION_LEAD)
    marks, characters = wide[codes[wide] == _PUNCTUATION_LEAD], wide[codes[wide] <= _LAST_CJK_LEAD]
    in_word[characters] = in_word[marks + 1] = in_word[marks + 2] = False
    edges = np.flatnonzero(in_word[1:] != in_word[:-1]) + 1
    starts, ends = edges[::2], edges[1::2]
    eight_bytes = np.ndarray((len(text) - 7,), dtype="<u8", buffer=text, strides=(1,))
    return starts, eight_bytes[starts] & _FIRST_BYTES[np.minimum(ends - starts, 8)]


def _candidates(sketches: _Hashes) -> tuple[_Rows, _Rows]:
    """Pairs that agree on a band of bins. Each text meets only the first and the last before it in a bucket."""
    count = len(sketches)
    pairs = []
    for band in np.split(sketches, _BINS // _BINS_PER_BAND, axis=1):
        rows = np.flatnonzero((band != _EMPTY).any(axis=1))
        keys = band[rows].sum(axis=1)
        order = np.argsort(keys, kind="stable")
        rows, keys = rows[order], keys[order]
        repeats = np.flatnonzero(keys[1:] == keys[:-1]) + 1
        pairs += [rows[repeats] * count + rows[other] for other in (repeats - 1, np.searchsorted(keys, keys[repeats]))]
    return np.divmod(np.unique(np.concatenate(pairs)), max(1, count))


def _similarity(these: _Hashes, those: _Hashes) -> NDArray[np.float64]:
    filled = (these != _EMPTY) | (those != _EMPTY)
    shares: NDArray[np.float64] = ((these == those) & filled).sum(axis=1) / filled.sum(axis=1)
    return shares
