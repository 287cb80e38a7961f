"""Texts that stop before their end."""

import re
from bisect import bisect_left
from collections.abc import Sequence

_CLOSED = re.compile(r"""[.!?。！？][\s"'”’)\]*]*(?:\[[\d, –-]+\])?$""")
_HANGING = re.compile(
    r"(?:[,(\[]|[a-z]-|(?<![\w(/-])(?:a|an|the|and|or|but|of|to|by|from|with|was|were|which|that|his|its|their|than)"
    r"|\([^()]{1,60})$"
)
_LAST_WORD = re.compile(r"(?<=[a-z,] )[a-z]+$")
_WORD = re.compile(r"\b[a-z]+(?=\W)")
_TAIL = 80
_SAMPLE_CHARACTERS = 400_000
_SHORTEST_INFLECTED = 3
_INFLECTIONS = frozenset({"s", "es", "d", "ed", "ing", "ly", "ful", "less", "ness", "al", "ic", "y"})


def is_closed(text: str) -> bool:
    """Whether it ends as a sentence does."""
    return bool(_CLOSED.search(text.rstrip()[-16:]))


def cut_short(texts: Sequence[str]) -> list[int]:
    """The positions of texts that stop inside a word or a bracket, or on a word that ends no sentence.

    A missing full stop alone is not enough: notes and captions often have none. Nor is a text of one sentence
    ever cut short, since a question may be one that its options complete.
    """
    tails = {at: text.rstrip()[-_TAIL:] for at, text in enumerate(texts) if not is_closed(text) and ". " in text}
    cut = {at for at, tail in tails.items() if _HANGING.search(tail)}
    last_words = {at: found[0] for at, tail in tails.items() if (found := _LAST_WORD.search(tail))}
    if last_words:
        known = _words_in_use(texts)
        cut |= {at for at, word in last_words.items() if _is_fragment(word, known, texts[at])}
    return sorted(cut)


def _words_in_use(texts: Sequence[str]) -> list[str]:
    """From texts spread through the set, sorted. A text's last word is not among them."""
    step = 1 + sum(map(len, texts)) // _SAMPLE_CHARACTERS
    return sorted({word for text in texts[::step] for word in _WORD.findall(text.rstrip())})


def _is_fragment(word: str, known: list[str], text: str) -> bool:
    """Whether the texts use it only as the start of longer words."""
    first = bisect_left(known, word)
    rests = {other[len(word) :] for other in known[first : bisect_left(known, word + "~", first)]}
    is_inflected = len(word) >= _SHORTEST_INFLECTED and not rests.isdisjoint(_INFLECTIONS)
    return bool(rests) and "" not in rests and not is_inflected and f" {word} " not in text.rstrip()
