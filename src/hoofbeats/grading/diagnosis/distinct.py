"""Diseases that clinicians hold apart, though a name or the hierarchy puts one beneath the other."""

from pathlib import Path

from hoofbeats.grading.diagnosis.meaning import Meanings
from hoofbeats.grading.diagnosis.verdict import Relation, Verdict
from hoofbeats.vocabulary import Vocabulary
from hoofbeats.vocabulary.lexicon import COURSE, INCIDENTAL, read_word_list
from hoofbeats.vocabulary.mentions import Mention

_DETAILS = COURSE | INCIDENTAL


class Distinctions:
    def __init__(self, vocabulary: Vocabulary, meanings: Meanings) -> None:
        self._vocabulary = vocabulary
        self._meanings = meanings
        self._not_beneath: dict[str, list[str]] = {}
        for name, families in read_word_list(Path(__file__).with_suffix(".txt")):
            for family in families.split(" | "):
                for curie in vocabulary.read(family).whole.concepts:
                    self._not_beneath.setdefault(curie, []).extend(vocabulary.read(name).whole.concepts)

    def verdict(self, gold: Mention, prediction: Mention) -> Verdict | None:
        for general, specific in ((gold, prediction), (prediction, gold)):
            for family in (concept for concept, rest in general.senses if rest <= _DETAILS):
                for disease in self._not_beneath.get(family, ()):
                    if self._meanings.descends(specific, disease):
                        one, other = map(self._vocabulary.label, (disease, family))
                        return Verdict(Relation.DIFFERENT, True, f"{one} is not a form of {other}")
        return None
