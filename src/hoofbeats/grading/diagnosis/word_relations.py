"""Which terms exclude each other, and which imply others."""

from collections import defaultdict
from functools import lru_cache
from itertools import permutations
from pathlib import Path

from hoofbeats.vocabulary.lexicon import STAGES, is_designator, read_word_list, term_set

_TYPE_LETTERS = frozenset("abcdefghjklmnpqt")


def _read() -> tuple[set[tuple[str, str]], list[list[str]], dict[str, set[str]], tuple[str, ...]]:
    opposed: set[tuple[str, str]] = set(permutations(STAGES, 2))
    opposed = {(one, other) for one, other in opposed if one[:-1] == other[:-1]}
    prefixes = []
    kinds: dict[str, set[str]] = defaultdict(set)
    endings: set[str] = set()
    for left, right in read_word_list(Path(__file__).with_suffix(".txt")):
        if left == "opposed":
            for ones, others in permutations(map(term_set, right.split()), 2):
                opposed |= {(one, other) for one in ones for other in others}
        elif left == "prefixes":
            prefixes.append([prefix.strip("-") for prefix in right.split()])
        elif left == "endings":
            endings |= term_set(right)
        else:
            for term in term_set(right):
                kinds[term] |= term_set(left)
    return opposed, prefixes, dict(kinds), tuple(sorted(endings))


_OPPOSED, _PREFIXES, _KINDS, _ENDINGS = _read()


@lru_cache(maxsize=1 << 15)
def implied_by(term: str) -> frozenset[str]:
    """The term itself and the more general ones that follow from it."""
    found, waiting = {term}, [term]
    while waiting:
        current = waiting.pop()
        new = {*_KINDS.get(current, ()), *(end for end in _ENDINGS if current.endswith(end))} - found
        if current.startswith(("non", "pseudo")):
            continue
        found |= new
        waiting += new
    return frozenset(found)


@lru_cache(maxsize=1 << 15)
def _opposites(term: str) -> frozenset[str]:
    swapped = {
        other + term.removeprefix(prefix)
        for group in _PREFIXES
        for prefix, other in permutations(group, 2)
        if term.startswith(prefix)
    }
    listed = {other for one, other in _OPPOSED if one == term}
    return frozenset({*swapped, *listed, term + "lik", term.removesuffix("lik")} - {term})


def contrast(ones: frozenset[str], others: frozenset[str]) -> tuple[str, str] | None:
    """A term that only the first name has, with one that only the second has and that contradicts it."""
    only_ones, only_others = ones - others, others - ones
    for one in sorted(only_ones):
        if clash := _opposites(one) & only_others:
            return one, min(clash)
    for one in sorted(filter(is_designator, only_ones)):
        for other in sorted(filter(is_designator, only_others)):
            if _are_rival_designators(one, other):
                return one, other
    return None


def _are_rival_designators(one: str, other: str) -> bool:
    """Type 1 and type 2, or two genes. Not 22q11 and 22q11.2, nor type 1 and type A, which may be one."""
    if one.isdigit() or other.isdigit():
        return one.isdigit() and other.isdigit()
    if len(one) == 1 or len(other) == 1:
        return {one, other} <= _TYPE_LETTERS
    return STAGES.isdisjoint((one, other)) and one.partition(".")[0] != other.partition(".")[0]
