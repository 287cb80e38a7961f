"""Words to terms: the units that names are compared by, whatever their spelling, order or part of speech."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from hoofbeats.vocabulary.spelling import fold, stem, words

WORD_LISTS = Path(__file__).with_name("words")

_SUBTYPE = re.compile(r"(\d+|i{2,3}|iv|vi{1,3}|i(?=[abc]$))([a-h]\d?)")
_STAGE = re.compile(r"\b(stage|grade) ([0-5]|iv|i{1,3}|v)(?:[a-c]\d?)?\b")
_TNM = re.compile(r"[ycp]{0,2}t[0-4x][a-d]?n[0-3x][a-c]?(?:m[01x][a-c]?)?")
_ADJECTIVE_ENDINGS = ("ic", "ous", "ive", "al", "ing", "ed")
_SEEMING_ADJECTIVES = ("poisoning", "bleeding", "bleed", "withdrawal")
_NOUN_ENDINGS = (
    "itis", "osis", "iasis", "oma", "emia", "pathi", "plasi", "trophi", "peni", "uri", "ism", "algi", "plegi",
    "megali", "cel", "rrh", "lys", "ectas", "ectasi", "malaci", "cephali", "pares",
)  # fmt: skip


def read_word_list(path: Path) -> Iterator[tuple[str, str]]:
    """The two sides of each `left = right` line."""
    for line in path.read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            left, _, right = line.partition(" = ")
            yield left, right


def _class_words(name: str) -> list[str]:
    lines = read_word_list(WORD_LISTS / "classes.txt")
    return [word for left, right in lines if left == name for word in right.split()]


_FILLERS = frozenset(_class_words("filler"))
_VARIANTS = [
    (variant, canonical.split())
    for canonical, variants in read_word_list(WORD_LISTS / "equivalents.txt")
    for variant in variants.split()
]
_EQUIVALENTS = {stem(word): tuple(map(stem, meaning)) for word, meaning in _VARIANTS if "_" not in word}
_PHRASES = {phrase.replace("_", " "): meaning for phrase, meaning in _VARIANTS if "_" in phrase}
_PHRASE = re.compile("|".join(rf"{phrase}\b" for phrase in _PHRASES) + rf"|{_STAGE.pattern}|\S+")
_PHRASE_STARTS = frozenset(phrase.split()[0] for phrase in _PHRASES) | {"stage", "grade"}
ABBREVIATIONS = dict(read_word_list(WORD_LISTS / "abbreviations.txt"))


@lru_cache(maxsize=1 << 16)
def word_terms(word: str) -> tuple[str, ...]:
    """No term for a filler, several for a compound or an abbreviation, and otherwise one."""
    if word in _FILLERS or _TNM.fullmatch(word):
        return ()
    if word in _PHRASES:
        return tuple(term for part in _PHRASES[word] for term in word_terms(part))
    # A stage or grade is one term, lest its number pass for a type.
    if stage := _STAGE.fullmatch(word):
        return (stage[1] + word_terms(stage[2])[0],)
    if "|" not in (meaning := ABBREVIATIONS.get(word, "|")):
        return terms(fold(meaning))
    if subtype := _SUBTYPE.fullmatch(word):
        return (*word_terms(subtype[1]), subtype[2])
    if word.startswith("non") and (denied := word_terms(word[3:])):
        return ("non" + denied[0], *denied[1:])
    root = stem(word)
    return _EQUIVALENTS.get(root, (root,))


def units(folded: str) -> list[str]:
    """The words of a text, with each set phrase as one."""
    found = words(folded)
    if _PHRASE_STARTS.isdisjoint(found):
        return found
    return [match[0] for match in _PHRASE.finditer(" ".join(found))]


@lru_cache(maxsize=1 << 12)
def terms(folded: str) -> tuple[str, ...]:
    """The terms of a text, in its order."""
    return tuple([term for unit in units(folded) for term in word_terms(unit)])


def name_key(name: str) -> str:
    return key(terms(fold(name)))


def key(found: Iterable[str]) -> str:
    """What all orderings of a name have in common."""
    return " ".join(sorted(set(found)))


@lru_cache(maxsize=1 << 12)
def term_set(text: str) -> frozenset[str]:
    return frozenset(terms(fold(text)))


def _class_terms(name: str) -> frozenset[str]:
    return frozenset(term for word in _class_words(name) for term in word_terms(word))


GENERIC = _class_terms("generic")
STAGES = frozenset(f"{scale}{step}" for scale in ("stage", "grade") for step in range(6))
INCIDENTAL = _class_terms("incidental") | STAGES
COURSE = _class_terms("course")
SITES = _class_terms("site")
UNIVERSAL = _class_terms("universal") | GENERIC | INCIDENTAL
VAGUE = _class_terms("vague") | SITES | UNIVERSAL
_NOUNS = _class_terms("noun")


@lru_cache(maxsize=1 << 15)
def is_noun(term: str) -> bool:
    """Whether the term names a kind of lesion or illness."""
    return term in _NOUNS or term.endswith(_NOUN_ENDINGS)


def is_adjective(word: str) -> bool:
    return word.endswith(_ADJECTIVE_ENDINGS) and word not in _SEEMING_ADJECTIVES


def is_designator(term: str) -> bool:
    """Whether the term picks out a numbered or lettered type, a gene or a locus."""
    return len(term) == 1 or not term.isalpha()
