"""Ways of writing one name that need no vocabulary to be recognised."""

from hoofbeats.grading.diagnosis.verdict import Relation, Verdict
from hoofbeats.vocabulary.lexicon import VAGUE, is_designator, is_noun, term_set
from hoofbeats.vocabulary.mentions import Mention
from hoofbeats.vocabulary.spelling import words

_CANCER_OR_CARCINOMA = term_set("cancer carcinoma")
_SPACING = str.maketrans("", "", " -'")
_LINKING_WORDS = frozenset({"of", "the", "and", "with", "in", "to"})


def by_spelling(gold: Mention, prediction: Mention) -> Verdict | None:
    if gold.terms ^ prediction.terms == _CANCER_OR_CARCINOMA and not gold.terms.isdisjoint(prediction.terms):
        return Verdict(Relation.SAME, True, "the same name, with “cancer” for “carcinoma”")
    if gold.concepts and prediction.concepts:
        return None
    if gold.terms == prediction.terms or gold.text.translate(_SPACING) == prediction.text.translate(_SPACING):
        return Verdict(Relation.SAME, True, "the same name, apart from spelling and word order")
    return None


def by_resemblance(gold: Mention, prediction: Mention) -> Verdict | None:
    if gold.concepts and prediction.concepts and not (gold.is_short_form or prediction.is_short_form):
        return None
    for short, long in ((gold, prediction), (prediction, gold)):
        if _is_initials(short, long):
            return Verdict(Relation.SAME, False, f"“{short.text.upper()}” may stand for “{long.text}”")
        if not (short.concepts and long.concepts) and (_is_clipped(short, long) or _is_eponym_of(short, long)):
            return Verdict(Relation.SAME, False, f"“{short.text}” looks like another name for “{long.text}”")
    return None


def _is_initials(short: Mention, long: Mention) -> bool:
    if not short.is_short_form or len(short.text) < 2 or short.text[0] != long.text[:1]:
        return False
    return short.text == "".join(word[0] for word in words(long.text) if word not in _LINKING_WORDS)


def _is_clipped(short: Mention, long: Mention) -> bool:
    """A Latin name often loses its last word, as discoid lupus loses "erythematosus"."""
    if short.concepts or len(short.terms) < 2 or long.text.rpartition(" ")[0] != short.text:
        return False
    return not any(term in VAGUE or is_noun(term) or is_designator(term) for term in long.terms - short.terms)


def _is_eponym_of(short: Mention, long: Mention) -> bool:
    """The lesion may stand in for "disease" or "syndrome", as in Kawasaki vasculitis."""
    if short.noun or not short.concepts or not short.text.endswith((" disease", " syndrome")):
        return False
    return short.terms.isdisjoint(VAGUE) and long.terms == short.terms | {long.noun}
