"""Finds a diagnosis in a case's text: by its own name, a synonym or an abbreviation."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from hoofbeats.vocabulary import Concept, Vocabulary
from hoofbeats.vocabulary.lexicon import ABBREVIATIONS, GENERIC, VAGUE, term_set
from hoofbeats.vocabulary.mentions import Mention
from hoofbeats.vocabulary.naming import is_abbreviation
from hoofbeats.vocabulary.phrases import LONGEST_NAME
from hoofbeats.vocabulary.spelling import fold, stem

Kind = Literal["name", "synonym", "abbreviation", "part"]
"""A `part` is the main disease of a longer diagnosis: the lymphoma in "lymphoma with pleural effusion"."""

_WORD = re.compile(r"(?<![^\W_]['’])[^\W_]+|(?!s\b)[^\W_]+")
_ASIDE = re.compile(r"\s*[(\[]([^()\[\]]*)[)\]]")
_BREAK = re.compile(r"[.,;:()\n]")
_LINKING = frozenset({"of", "the", "in"})
_SPELT_TWO_WAYS = re.compile(r"e|(?<=o)r|(?<=i)z|(?<=leu)k|(?<=sul)f|[^a-z0-9]")
_UNSPACED_SCRIPT = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]")
_SHORTEST_LISTED_ABBREVIATION = 3
_WINDOW_MARGIN = 24
_LOWER_WITHOUT_ACCENTS = bytes(
    ord(base) if (base := unicodedata.normalize("NFD", chr(code).lower())[0]).isascii() else ord(" ")
    for code in range(256)
)


class Leak(NamedTuple):
    start: int
    end: int
    kind: Kind


class Name(NamedTuple):
    """One way to write a diagnosis."""

    text: str
    kind: Kind
    stems: tuple[str, ...]
    """Empty where only these very characters count, as in an abbreviation."""
    probes: tuple[bytes, ...]
    """What every spelling of each word holds, longest first. They rule out most texts at the speed of a search."""


def find_leaks(text: str, diagnosis: str, vocabulary: Vocabulary | None = None) -> list[Leak]:
    """Every place where the text names the diagnosis, in order and without overlaps.

    Case, accents, punctuation, plurals, British spelling and word order do not matter. With no vocabulary, the only
    abbreviations are those that the diagnosis itself gives in brackets, and there are no synonyms.
    """
    return find_names(text, names_of(diagnosis, vocabulary))


def find_names(text: str, names: Sequence[Name]) -> list[Leak]:
    # One byte for each character, so that a place here is the same place in the text.
    searchable = text.encode("latin-1", "replace").translate(_LOWER_WITHOUT_ACCENTS)
    found = [leak for name in names for leak in _occurrences(name, text, searchable)]
    kept: list[Leak] = []
    for leak in sorted(found, key=lambda leak: (leak.start, -leak.end)):
        if not kept or leak.start >= kept[-1].end:
            kept.append(leak)
    return kept


@lru_cache(maxsize=1 << 14)
def names_of(diagnosis: str, vocabulary: Vocabulary | None = None) -> tuple[Name, ...]:
    """The diagnosis without its bracketed parts, then its other names."""
    diagnosis = diagnosis[:LONGEST_NAME]
    main = _ASIDE.sub("", diagnosis).strip(" .")
    names = [_name(main, "name")]
    for aside in map(str.strip, _ASIDE.findall(diagnosis)):
        if is_abbreviation(main):
            names.append(_name(aside, "name"))
        elif is_abbreviation(aside):
            names.append(_name(aside, "abbreviation"))
    if vocabulary:
        names += _listed_names(diagnosis, vocabulary)
    distinct: dict[object, Name] = {}
    for name in filter(None, names):
        distinct.setdefault(name.stems or name.text, name)
    return tuple(distinct.values())


def _listed_names(diagnosis: str, vocabulary: Vocabulary) -> Iterator[Name | None]:
    read = vocabulary.read(diagnosis)
    yield from _names_of_mention(read.whole, "synonym", vocabulary)
    # The main disease keeps its cause: "meningitis" does not give away "meningitis due to Listeria".
    if read.main is not read.whole and not read.whole.concepts and not read.main.terms <= VAGUE:
        yield _name(read.main.text, "part")
        yield from _names_of_mention(read.main, "part", vocabulary)


def _names_of_mention(mention: Mention, kind: Kind, vocabulary: Vocabulary) -> Iterator[Name | None]:
    if mention.concepts and not mention.doubt:
        concept = vocabulary.concepts[mention.concepts[0]]
        for listed in (concept.name, *concept.synonyms):
            if is_abbreviation(listed):
                yield _listed_abbreviation(listed)
            elif not term_set(listed) <= VAGUE and not _is_part_of(listed, concept):
                yield _name(listed, kind)
    yield from map(_listed_abbreviation, _usual_abbreviations().get(mention.terms, ()))


def _is_part_of(synonym: str, concept: Concept) -> bool:
    """Whether it may as well be the start of another name or a person: "lupus", "Wilson"."""
    return " " not in synonym and term_set(synonym) < term_set(concept.name)


def _listed_abbreviation(short: str) -> Name | None:
    return _name(short, "abbreviation") if len(short) >= _SHORTEST_LISTED_ABBREVIATION else None


@lru_cache(maxsize=1)
def _usual_abbreviations() -> dict[frozenset[str], list[str]]:
    by_meaning: dict[frozenset[str], list[str]] = {}
    for short, meanings in ABBREVIATIONS.items():
        for meaning in filter(str.strip, meanings.split("|")):
            by_meaning.setdefault(term_set(meaning) - GENERIC, []).append(short.upper())
    return by_meaning


def _name(text: str, kind: Kind) -> Name | None:
    if kind == "abbreviation" or _UNSPACED_SCRIPT.search(text) or (len(text) < 5 and text.isupper()):
        return Name(text, kind, (), ())
    stems = tuple(filter(None, map(_stem, _WORD.findall(text))))
    return Name(text, kind, stems, tuple(sorted(map(_probe, stems), key=len, reverse=True))) if stems else None


@lru_cache(maxsize=1 << 17)
def _stem(word: str) -> str:
    folded = fold(word)
    return "" if folded in _LINKING else stem(folded)


@lru_cache(maxsize=1 << 15)
def _probe(word_stem: str) -> bytes:
    if word_stem in ("alpha", "alph", "beta", "bet", "gamma", "gamm", "delta", "delt"):
        return b""  # The text may have the Greek letter.
    return max(_SPELT_TWO_WAYS.split(word_stem[: max(3, len(word_stem) - 3)]), key=len).encode()


def _occurrences(name: Name, text: str, searchable: bytes) -> Iterable[Leak]:
    if not name.stems:
        return _exact(name, text) if name.text in text else ()
    for probe in name.probes:
        if probe not in searchable:
            return ()
    if not name.probes[0]:
        return _in_window(name, text, 0, len(text))
    return _near_probe(name, text, searchable)


def _exact(name: Name, text: str) -> Iterator[Leak]:
    start = text.find(name.text)
    while start >= 0:
        end = start + len(name.text)
        end += text.startswith("s", end)
        if not any(letter.isascii() and letter.isalnum() for letter in (text[start - 1 : start], text[end : end + 1])):
            yield Leak(start, end, name.kind)
        start = text.find(name.text, end)


def _near_probe(name: Name, text: str, searchable: bytes) -> Iterator[Leak]:
    reach = len(name.text) + _WINDOW_MARGIN
    at = searchable.find(name.probes[0])
    while at >= 0:
        start, end = max(0, at - reach), at + reach
        if all(searchable.find(probe, start, end) >= 0 for probe in name.probes[1:]):
            # A word that the window's edge cuts is not that word.
            yield from (leak for leak in _in_window(name, text, start, end) if _is_whole(leak, text))
        at = searchable.find(name.probes[0], at + len(name.probes[0]))


def _is_whole(leak: Leak, text: str) -> bool:
    return not (text[leak.start - 1 : leak.start].isalnum() or text[leak.end : leak.end + 1].isalnum())


def _in_window(name: Name, text: str, start: int, end: int) -> Iterator[Leak]:
    words = [(root, found) for found in _WORD.finditer(text, start, end) if (root := _stem(found[0]))]
    stems = [root for root, _ in words]
    for first in range(len(stems) - len(name.stems) + 1):
        if stems[first] in name.stems:
            run = tuple(stems[first : first + len(name.stems)])
            span = words[first][1].start(), words[first + len(run) - 1][1].end()
            if run == name.stems or (sorted(run) == sorted(name.stems) and not _BREAK.search(text, *span)):
                yield Leak(*span, name.kind)
