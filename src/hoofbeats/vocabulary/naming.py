"""Tables from names and abbreviations to ids."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from hoofbeats.vocabulary.lexicon import ABBREVIATIONS, GENERIC, is_designator, key, name_key, terms
from hoofbeats.vocabulary.records import Concept, Entry
from hoofbeats.vocabulary.spelling import fold, words

_ABBREVIATION = re.compile(r"(?=.*[A-Z].*[A-Z0-9])(?!.*[a-z]{3})[\w-]{2,10}")
_LONGEST_LONE_DESIGNATOR = 3

NameTable = dict[str, tuple[str, ...]]


def is_abbreviation(name: str) -> bool:
    return bool(_ABBREVIATION.fullmatch(name))


def abbreviation_key(folded: str) -> str:
    return "".join(words(folded))


def grouped(pairs: Iterable[tuple[str, str]]) -> NameTable:
    """Each left side, with its distinct right sides in order."""
    groups: dict[str, dict[str, None]] = defaultdict(dict)
    for left, right in pairs:
        groups[left][right] = None
    return {left: tuple(rights) for left, rights in groups.items() if left}


def name_table(named: Sequence[Concept] | Sequence[Entry]) -> NameTable:
    """A preferred name outranks another concept's synonym.

    Last come names whose key hides a repeat: "Noonan syndrome and Noonan-related syndrome" is not Noonan syndrome.
    """
    repeating: list[tuple[str, str]] = []
    synonyms: list[tuple[str, str]] = []
    preferred: list[tuple[str, str]] = []
    for item in named:
        for name in (item.name, *(name for name in item.synonyms if not is_abbreviation(name))):
            found = terms(fold(name))
            content = [term for term in found if term not in GENERIC]
            rank = preferred if name == item.name else synonyms
            (rank if len(set(content)) == len(content) else repeating).append((key(found), item.id))
    names = grouped(repeating) | grouped(synonyms) | grouped(preferred)
    return {name: ids for name, ids in names.items() if _is_distinctive(name)}


def abbreviation_table(concepts: Sequence[Concept], names: NameTable) -> NameTable:
    def meanings() -> Iterator[tuple[str, str]]:
        for short, long in ABBREVIATIONS.items():
            for meaning in long.split("|"):
                yield from ((short, owner) for owner in names.get(name_key(meaning), ()))
        for concept in concepts:
            for name in filter(is_abbreviation, concept.synonyms):
                yield abbreviation_key(fold(name)), concept.id

    return grouped(meanings())


def _is_distinctive(name: str) -> bool:
    return " " in name or len(name) > _LONGEST_LONE_DESIGNATOR or not is_designator(name)
