"""How sure it is that two names with no known relation are different diseases."""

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
            gold.doubt
            or prediction.doubt
            or self._overlap(gold, prediction)
            or self._ignorance(gold, prediction)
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
            shared = {term for term in shared - VAGUE if (self._vocabulary.usage(term) or 0) <= _RARE_TERM}
        elif not shared:
            for one, other in ((gold, prediction), (prediction, gold)):
                if found := _telling(one.terms - VAGUE).intersection(self._meanings.all_terms(other)):
                    return f"{one.quote(found)} is in another name of “{other.text}”"
        return f"both say {gold.quote(shared)}" if shared else ""

    def _ignorance(self, gold: Mention, prediction: Mention) -> str:
        """An unknown eponym could be any disease, and a finding or an organism could point to any."""
        if not gold.senses and (gold.noun is None or len(gold.terms) > _LONGEST_PLAIN_NAME):
            return "the gold is not a name that the vocabulary knows"
        if (
            prediction.senses
            or prediction.noun
            or None not in map(self._vocabulary.usage, prediction.terms - VAGUE)
        ):
            return ""
        return "the prediction is not a name that the vocabulary knows"


def _telling(terms: frozenset[str]) -> set[str]:
    return {term for term in terms - UNIVERSAL if not is_designator(term)}
