"""Which terms exclude each other, which stand in for each other, and which imply others."""

import re
from collections import defaultdict
from functools import lru_cache
from itertools import permutations
from pathlib import Path

from hoofbeats.vocabulary.lexicon import STAGES, is_designator, read_word_list, term_set

Terms = frozenset[str]

_LINES = list(read_word_list(Path(__file__).with_suffix(".txt")))
_HEADINGS = ("opposed", "prefixes", "kindred", "endings")
_TYPE_LETTERS = frozenset("abcdefghjklmnpqt")
_NEURAL = re.compile(r"neuro(\w{6,})")  # neurosarcoidosis is a sarcoidosis
_LIKE = "lik"  # the stem of -like


def _lines(heading: str) -> list[list[str]]:
    return [right.split() for left, right in _LINES if left == heading]


def _read_opposed() -> dict[str, set[str]]:
    opposed = defaultdict(set)
    for one, other in permutations(STAGES, 2):
        if one[:-1] == other[:-1]:
            opposed[one].add(other)
    for line in _lines("opposed"):
        for ones, others in permutations(map(term_set, line), 2):
            for one in ones:
                opposed[one] |= others
    return dict(opposed)


def _read_implications() -> tuple[dict[str, Terms], dict[str, Terms]]:
    """By whole term, and by ending."""
    by_term: dict[str, Terms] = defaultdict(frozenset)
    by_ending = {term: frozenset({term}) for line in _lines("endings") for term in term_set(" ".join(line))}
    for left, right in _LINES:
        for word in () if left in _HEADINGS else right.split():
            if word.startswith("-"):
                by_ending[word[1:].removesuffix("e")] = term_set(left)
            else:
                (term,) = term_set(word)
                by_term[term] |= term_set(left)
    return dict(by_term), by_ending


_OPPOSED = _read_opposed()
_PREFIX_SWAPS = [
    (one.strip("-"), other.strip("-")) for line in _lines("prefixes") for one, other in permutations(line, 2)
]
_KINDRED = {term_set(" ".join(pair)) for line in _lines("kindred") for pair in permutations(line, 2)}
_IMPLIED_BY_TERM, _IMPLIED_BY_ENDING = _read_implications()
_ENDINGS = tuple(_IMPLIED_BY_ENDING)


@lru_cache(maxsize=1 << 15)
def implied_by(term: str) -> Terms:
    """The term itself and the more general ones that follow from it."""
    found, waiting = {term}, [term]
    while waiting:
        current = waiting.pop()
        new = set(_IMPLIED_BY_TERM.get(current, ()))
        if current.endswith(_ENDINGS) and not current.startswith(("non", "pseudo")):
            new.update(*(_IMPLIED_BY_ENDING[ending] for ending in _ENDINGS if current.endswith(ending)))
        if neural := _NEURAL.fullmatch(current):
            new.add(neural[1])
        waiting += new - found
        found |= new
    return frozenset(found)


@lru_cache(maxsize=1 << 12)
def with_implied(terms: Terms) -> Terms:
    return terms.union(*map(implied_by, terms))


def are_kindred(pair: Terms) -> bool:
    return pair in _KINDRED


@lru_cache(maxsize=1 << 13)
def negations(term: str) -> Terms:
    """The terms that are this one with its sense turned: hypo- for hyper-, non-, pseudo- and -like."""
    swapped = {other + term.removeprefix(one) for one, other in _PREFIX_SWAPS if term.startswith(one)}
    return frozenset({*swapped, term + _LIKE, term.removesuffix(_LIKE)} - {term})


def is_turned(ones: Terms, others: Terms) -> bool:
    """Whether one name has a term of the other with its sense turned."""
    return not all(map(others.isdisjoint, map(negations, ones)))


def contrast(ones: Terms, others: Terms) -> tuple[str, str] | None:
    """A term that only the first name has, with one that only the second has and that contradicts it."""
    only_ones, only_others = sorted(ones - others), others - ones
    for one in only_ones:
        if clash := (only_others & negations(one)) or only_others.intersection(_OPPOSED.get(one, ())):
            return one, min(clash)
    for one in filter(is_designator, only_ones):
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
    is_alike = one[0].isdigit() == other[0].isdigit() and STAGES.isdisjoint((one, other))
    shorter, longer = sorted((one, other), key=len)
    is_part = longer.startswith(shorter) and not longer[len(shorter)].isdigit()
    return is_alike and not is_part
