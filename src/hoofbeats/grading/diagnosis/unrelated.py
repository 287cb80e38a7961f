"""How sure it is that two names with no known relation are different diseases."""

from itertools import filterfalse

from hoofbeats.grading.diagnosis.meaning import Meanings
from hoofbeats.grading.diagnosis.verdict import Relation, Verdict
from hoofbeats.vocabulary import Vocabulary
from hoofbeats.vocabulary.lexicon import UNIVERSAL, VAGUE, is_designator
from hoofbeats.vocabulary.mentions import Mention

_LONGEST_PLAIN_NAME = 3
_RARE_TERM = 25
"""The most diseases that may have a term in their name for it to be telling."""


class Strangers:
    def __init__(self, vocabulary: Vocabulary, meanings: Meanings) -> None:
        self._vocabulary = vocabulary
        self._meanings = meanings

    def verdict(self, gold: Mention, prediction: Mention) -> Verdict:
        reason = f"the gold is {self._describe(gold)} and the prediction is {self._describe(prediction)}"
        doubt = (
            self._overlap(gold, prediction)
            or self._ignorance("gold", gold)
            or self._ignorance("prediction", prediction)
        )
        return Verdict(Relation.DIFFERENT, True, reason).doubted(doubt)

    def _describe(self, mention: Mention) -> str:
        if len(mention.concepts) == 1:
            return self._vocabulary.label(mention.concepts[0])
        return f"“{mention.text}”"

    def _overlap(self, gold: Mention, prediction: Mention) -> str:
        """Shared words may hide a synonym, the more so where the hierarchy cannot speak for a name."""
        shared = _telling(gold.terms & prediction.terms)
        if gold.is_curated and prediction.is_curated:
            shared = frozenset(t for t in shared - VAGUE if (self._vocabulary.usage(t) or 0) <= _RARE_TERM)
        elif not shared:
            for one, other in ((gold, prediction), (prediction, gold)):
                if self._meanings.has_in_any_name(other, _telling(one.terms - VAGUE)):
                    return f"another name of “{other.text}” shares a word with “{one.text}”"
        return f"both say {gold.quote(shared)}" if shared else ""

    def _ignorance(self, side: str, name: Mention) -> str:
        """An unknown eponym could be any disease, and a long description could be of any."""
        if name.concepts:
            return ""
        has_unknown_word = None in map(self._vocabulary.usage, name.terms - VAGUE)
        is_obscure = not name.senses and (has_unknown_word or len(name.terms) > _LONGEST_PLAIN_NAME)
        if is_obscure or (name.ends_generically and not name.terms <= VAGUE):
            return f"the {side} is not a name that the vocabulary knows"
        return ""


def _telling(terms: frozenset[str]) -> frozenset[str]:
    return frozenset(filterfalse(is_designator, terms - UNIVERSAL)) if terms else terms
