"""Whatever would give a diagnosis away. It is stricter than the audit, since cutting early costs little."""

import re
from collections import Counter
from functools import cache

from hoofbeats.auditing.leaks import find_names, names_of
from hoofbeats.vocabulary import Vocabulary
from hoofbeats.vocabulary.lexicon import VAGUE, is_adjective, is_noun, term_set
from hoofbeats.vocabulary.spelling import fold

_TELLING_USAGE, _EPONYM_USAGE = 40, 3
"""A root in the names of no more diseases than this points to one of them."""
_ROOT = 6
_GENERIC_ENDING = re.compile(r" (?:syndrome|disease|disorder)$", re.I)
_DEFINED = re.compile(r"\s*\(([A-Z][A-Za-z0-9-]{1,7})\)")
_LONG_WORD = re.compile(rf"[^\W\d_]{{{_ROOT},}}")


class Giveaways:
    """The name, its synonyms, head disease, cause and rare words, and abbreviations that the source defines."""

    def __init__(self, diagnosis: str, vocabulary: Vocabulary, source: str = "") -> None:
        read, concept = vocabulary.read(diagnosis), vocabulary.link(diagnosis)
        parts = [
            part.text
            for part in (read.head, read.cause)
            if part and (part.concepts or is_noun(part.noun or "")) and not part.terms <= VAGUE
        ]
        listed = [concept.name] if concept and not term_set(concept.name) <= VAGUE else []
        # "Apical ballooning" says as much as "apical ballooning syndrome".
        bare = (_GENERIC_ENDING.sub("", name) for name in (concept.synonyms if concept and listed else ()))
        listed += [name for name in bare if len(term_set(name) - VAGUE) > 1]
        self._names = [
            name for one in dict.fromkeys([diagnosis, *parts, *listed]) for name in names_of(one, vocabulary)
        ]
        defined = (_DEFINED.match(source, leak.end) for leak in find_names(source, self._names))
        self._names += [name for short in filter(None, defined) for name in names_of(f"{diagnosis} ({short[1]})")]
        # A shared root catches the organism or the adjective: "Sporothrix", "tuberculous".
        self._roots = {
            word[:_ROOT] for word in _LONG_WORD.findall(fold(read.main.text)) if _is_telling(word, vocabulary)
        }
        self._nouns = {
            part.noun
            for part in (read.head, read.cause)
            if part and part.noun and is_noun(part.noun) and part.noun not in VAGUE
            if not is_a_symptom(part.quote({part.noun}).strip("“”"), vocabulary)
        }

    def any_in(self, text: str) -> bool:
        has_root = any(word[:_ROOT] in self._roots for word in _LONG_WORD.findall(fold(text)))
        return has_root or not self._nouns.isdisjoint(term_set(text)) or bool(find_names(text, self._names))


def _is_telling(word: str, vocabulary: Vocabulary) -> bool:
    """A kind of disease, an organism or an eponym; not a site or a quality, which the story must be free to name."""
    own = term_set(word) - VAGUE
    most = _TELLING_USAGE if any(map(is_noun, own)) else _EPONYM_USAGE
    is_rare = _root_usage(vocabulary)[word[:_ROOT]] <= most
    return bool(own) and is_rare and not is_adjective(word) and not is_a_symptom(word, vocabulary)


def is_a_symptom(name: str, vocabulary: Vocabulary) -> bool:
    concepts = (vocabulary.concepts[curie] for curie in vocabulary.read(name).whole.concepts)
    return any(curie.startswith("ICD10CM:R") for concept in concepts for curie in (concept.id, *concept.equivalents))


@cache
def _root_usage(vocabulary: Vocabulary) -> Counter[str]:
    names = (concept.name.lower() for concept in vocabulary.concepts.values())
    return Counter(root for name in names for root in {word[:_ROOT] for word in _LONG_WORD.findall(name)})
