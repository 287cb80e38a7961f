"""How sure it is that two names with no known relation are different diseases."""

from hoofbeats.grading.diagnosis.meaning import Meanings
from hoofbeats.grading.diagnosis.verdict import Relation, Verdict
from hoofbeats.vocabulary import Vocabulary
from hoofbeats.vocabulary.diagnoses import Diagnosis
from hoofbeats.vocabulary.lexicon import VAGUE, is_designator
from hoofbeats.vocabulary.mentions import Mention


class Strangers:
    def __init__(self, vocabulary: Vocabulary, meanings: Meanings) -> None:
        self._vocabulary = vocabulary
        self._meanings = meanings

    def verdict(self, truth: Diagnosis, answer: Diagnosis) -> Verdict:
        gold, prediction = truth.main, answer.main
        v = self._vocabulary
        def words(m): return m.terms.union(*self._meanings.wordings(m))
        def state(m): return "L" if m.concepts else "P" if m.senses else "N"
        own = gold.terms & prediction.terms
        cross = (gold.terms & words(prediction)) | (prediction.terms & words(gold))
        def f(s, m=gold):
            s={t for t in s if not is_designator(t)}
            if not s: return "-"
            if s <= VAGUE: return "v"
            return "r" if min(v.usage(t) or 0 for t in s-VAGUE)<=25 else "c"
        def lin(m): return {a for c,_ in m.senses for a in (c,*v.ancestor_ids(c))}
        b=min((v.concepts[c].breadth for c in lin(gold)&lin(prediction) if c.startswith("MONDO")),default=9999)
        inh=(gold.terms & self._meanings.inherited_terms(prediction)) | (prediction.terms & self._meanings.inherited_terms(gold))
        x = ('near' if b<=30 else 'far') if cross or b<=30 else 'far'+('L' if len(gold.terms)>=4 else '')+f(inh)
        return Verdict(Relation.DIFFERENT, False, f"U {state(gold)}{state(prediction)} {f(own)}{f(cross)} {x}")
