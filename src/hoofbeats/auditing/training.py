"""Overlap between a benchmark and a file that a model was trained on."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from hoofbeats.auditing.duplicates import SEEN, seen_shares
from hoofbeats.inputs.hub import locate
from hoofbeats.inputs.tables import kind_of, open_text, read_table, reading

_PLAIN_TEXT = (".txt", ".md")
_PIECE = 1 << 20


def seen_ids(texts: Mapping[str, str], training: str | Path) -> list[str]:
    """The ids of the texts whose wording the training data holds, for the most part."""
    return list(overlap(texts, training))


def overlap(texts: Mapping[str, str], training: str | Path) -> dict[str, float]:
    """Those ids, each with the share of its wording that was found."""
    paths = locate(str(training), "train").paths
    shares = seen_shares(list(texts.values()), (text for path in paths for text in _texts(path)))
    return {name: share for name, share in zip(texts, shares, strict=True) if share >= SEEN}


def _texts(path: Path) -> Iterator[str]:
    """All of a file's text, whatever its columns are called and however deeply its rows nest."""
    if kind_of(path) in _PLAIN_TEXT:
        with reading(path), open_text(path) as file:
            while lines := file.readlines(_PIECE):
                yield "".join(lines)
        return
    for row in read_table(path, {}):
        waiting: list[object] = list(row.written.values())
        while waiting:
            value = waiting.pop()
            if isinstance(value, str):
                yield value
            elif isinstance(value, dict | list):
                waiting += value.values() if isinstance(value, dict) else value
