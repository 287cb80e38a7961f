"""What can be seen of an option without reading the case."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import combinations
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz

from hoofbeats.auditing.screening import FILLER_WORDS
from hoofbeats.benchmarks.options import comparable
from hoofbeats.vocabulary import icd10cm_codes, load_vocabulary

_WORD = re.compile(r"\w+")
_ABBREVIATION = re.compile(r"[A-Z]\w?[A-Z]")
_CAPITALISED = re.compile(r" [A-Z][a-z]")
_DIGIT = re.compile(r"\d")


class Feature(NamedTuple):
    family: str
    more: str
    """Completes "the gold ..." where a high value marks it."""
    less: str


_TRAITS: dict[Feature, Callable[[str], object]] = {
    Feature("punctuation", "ends in a full stop", "has no final full stop"): lambda text: text.endswith("."),
    Feature("punctuation", "has a comma", "has no comma"): lambda text: "," in text,
    Feature("punctuation", "has brackets", "has no brackets"): lambda text: "(" in text or "[" in text,
    Feature("punctuation", "has a hyphen", "has no hyphen"): lambda text: "-" in text,
    Feature("punctuation", "has accents or typographic marks", "is plain ASCII"): lambda text: not text.isascii(),
    Feature("letter_case", "starts in lower case", "starts with a capital"): lambda text: text[:1].islower(),
    Feature("letter_case", "capitalises later words", "capitalises no later word"): _CAPITALISED.search,
    Feature("letter_case", "has an abbreviation", "has no abbreviation"): _ABBREVIATION.search,
    Feature("filler_words", "has a filler word", "has no filler word (such as 'unspecified' or 'other')"): (
        lambda text: not FILLER_WORDS.isdisjoint(_WORD.findall(text.lower()))
    ),
    Feature("digits", "has a digit", "has no digit"): _DIGIT.search,
}
_MEASURES = (
    Feature("vocabulary", "is an ICD-10-CM description", "is not an ICD-10-CM description"),
    Feature("vocabulary", "is a disease's preferred name", "is not a disease's preferred name"),
    Feature("vocabulary", "is a listed name of a disease", "is not a listed name of a disease"),
    Feature("length", "is the longest", "is the shortest"),
    Feature("length", "has the most words", "has the fewest words"),
    Feature("recurrence", "recurs in many other rows", "recurs in few other rows"),
)
_RELATIONS = (
    Feature("similarity", "shares the most words with the others", "shares the fewest words with the others"),
    Feature("similarity", "is spelt most like the others", "is spelt least like the others"),
    Feature("similarity", "has the closest neighbour among the others", "has no close neighbour among the others"),
)
FEATURES = (*_TRAITS, *_MEASURES, *_RELATIONS)


def feature_table(questions: Sequence[Sequence[str]]) -> NDArray[np.float32]:
    """A row for each option of each question, in order, and a column for each of `FEATURES`."""
    texts = [option.strip() for options in questions for option in options]
    plain = {text: comparable(text) for text in set(texts)}
    counts = Counter(plain[text] for text in texts)
    words = {name: frozenset(_WORD.findall(name)) for name in counts}
    own = {
        text: (
            *(bool(has(text)) for has in _TRAITS.values()),
            *(name in listed for listed in _listed_names()),
            log(1 + len(name)),
            log(1 + len(name.split())),
            log(counts[name]),
        )
        for text, name in plain.items()
    }
    relations = [row for options in questions for row in _relations([plain[one.strip()] for one in options], words)]
    return np.hstack([np.array([own[text] for text in texts], np.float32), np.array(relations, np.float32)])


def _relations(names: list[str], words: dict[str, frozenset[str]]) -> list[tuple[float, float, float]]:
    shared, spelt, closest = ([0.0] * len(names) for _ in range(3))
    for pair in combinations(range(len(names)), 2):
        first, second = names[pair[0]], names[pair[1]]
        overlap = len(words[first] & words[second]) / (len(words[first] | words[second]) or 1)
        likeness = fuzz.ratio(first, second) / 100
        for at in pair:
            shared[at] += overlap / (len(names) - 1)
            spelt[at] += likeness / (len(names) - 1)
            closest[at] = max(closest[at], likeness)
    return list(zip(shared, spelt, closest, strict=True))


@lru_cache(maxsize=1)
def _listed_names() -> tuple[frozenset[str], ...]:
    concepts = load_vocabulary().concepts.values()
    described = frozenset(entry.name.casefold() for entry in icd10cm_codes())
    preferred = frozenset(concept.name.casefold() for concept in concepts)
    return described, preferred, preferred.union(name.casefold() for concept in concepts for name in concept.synonyms)
