"""Mends a term that no vocabulary knows, where one known term is plainly meant."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache

_SHORTEST = 5
_LONG = 10
# A slip here makes another word, not a misspelling: hypo- and hyper-, -itis and -osis.
_PREFIXES = ("hyper", "hypo", "micro", "macro", "intra", "inter", "non", "pre", "post", "anti", "ante")
_ENDINGS = ("itis", "osis", "oma", "emia", "uri")


class Speller:
    def __init__(self, known: Iterable[str]) -> None:
        self._known = known
        self.mend = lru_cache(maxsize=1 << 15)(self._mend)

    @cached_property
    def _by_initial_and_length(self) -> dict[tuple[str, int], list[str]]:
        groups = defaultdict(list)
        for term in self._known:
            if term.isalpha():
                groups[term[0], len(term)].append(term)
        return dict(groups)

    def _mend(self, term: str) -> str:
        """The one nearest known term, within one edit (two for a long term); otherwise the term itself."""
        if len(term) < _SHORTEST or not term.isalpha():
            return term
        from rapidfuzz.distance import OSA
        from rapidfuzz.process import extract

        edits = 2 if len(term) >= _LONG else 1
        near = sorted(
            (distance, candidate)
            for length in range(len(term) - edits, len(term) + edits + 1)
            for candidate, distance, _ in extract(
                term,
                self._by_initial_and_length.get((term[0], length), []),
                scorer=OSA.distance,
                score_cutoff=edits,
            )
            if not _changes_meaning(term, candidate)
        )
        is_clear = len(near) == 1 or (len(near) > 1 and near[0][0] < near[1][0])
        return near[0][1] if is_clear else term


def _changes_meaning(one: str, other: str) -> bool:
    prefixes = {prefix for prefix in _PREFIXES for term in (one, other) if term.startswith(prefix)}
    endings = {ending for ending in _ENDINGS for term in (one, other) if term.endswith(ending)}
    return len(prefixes) > 1 or len(endings) > 1
