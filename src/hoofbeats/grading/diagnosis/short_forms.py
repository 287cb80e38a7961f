"""Spells out an abbreviation in the way that the other name of the pair suggests."""

import re
from typing import NamedTuple

from hoofbeats.vocabulary.lexicon import ABBREVIATIONS, GENERIC, term_set
from hoofbeats.vocabulary.mentions import Mention
from hoofbeats.vocabulary.spelling import words

_LINKING_WORDS = frozenset({"of", "the", "and", "with", "in", "to"})
_FEWEST_INITIALS_IN_A_PHRASE = 3


class Expansion(NamedTuple):
    short: str
    meaning: str
    text: str
    """The name with the meaning in place of the abbreviation."""


def spell_out(short: Mention, long: Mention) -> Expansion | None:
    """The first abbreviation in one name whose meaning is in the other."""
    for word in short.short_forms:
        if meaning := _listed_meaning(word, long) or _spelt_by_initials(word, short, long):
            return Expansion(
                word.upper(), meaning, re.sub(rf"\b{word}\b", meaning.replace("\\", " "), short.text, count=1)
            )
    return None


def _listed_meaning(word: str, long: Mention) -> str | None:
    if "|" not in ABBREVIATIONS.get(word, "") or word in long.terms:
        return None
    meanings = filter(None, map(str.strip, ABBREVIATIONS[word].split("|")))
    return next((meaning for meaning in meanings if term_set(meaning) - GENERIC <= long.terms), None)


def _spelt_by_initials(word: str, short: Mention, long: Mention) -> str | None:
    """The whole of the other name, or a run of its words if the abbreviation is long enough to be telling."""
    content = [part for part in words(long.text) if part not in _LINKING_WORDS]
    initials = "".join(part[0] for part in content)
    if word == initials and word == short.text:
        return long.text
    if len(word) < _FEWEST_INITIALS_IN_A_PHRASE or short.concepts or (start := initials.find(word)) < 0:
        return None
    return " ".join(content[start : start + len(word)])
