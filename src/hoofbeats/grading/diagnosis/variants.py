"""Ways of writing one name that need no hierarchy to be recognised."""

from hoofbeats.grading.diagnosis.verdict import Relation, Verdict
from hoofbeats.grading.diagnosis.word_relations import are_kindred
from hoofbeats.vocabulary.lexicon import INCIDENTAL, SITES, VAGUE, is_designator, is_noun, term_set, terms
from hoofbeats.vocabulary.mentions import Mention

_CANCER_OR_CARCINOMA = term_set("cancer carcinoma")
_SPACING = str.maketrans("", "", " -'")


def by_spacing(gold: Mention, prediction: Mention) -> Verdict | None:
    if gold.text[:1] == prediction.text[:1] and gold.text.translate(_SPACING) == prediction.text.translate(_SPACING):
        detail = "" if gold.text == prediction.text else ", apart from spacing"
        return Verdict(Relation.SAME, True, f"both say “{gold.text}”{detail}")
    return None


def by_spelling(gold: Mention, prediction: Mention) -> Verdict | None:
    if gold.terms ^ prediction.terms == _CANCER_OR_CARCINOMA and not gold.terms.isdisjoint(prediction.terms):
        return Verdict(Relation.SAME, True, "the same name, with “cancer” for “carcinoma”")
    if gold.terms != prediction.terms or (gold.is_curated and prediction.is_curated):
        return None
    if _swaps_sites(gold, prediction):
        return Verdict(Relation.DIFFERENT, False, "the same words, but with the sites exchanged")
    return Verdict(Relation.SAME, True, "the same name, apart from spelling and word order")


def by_resemblance(gold: Mention, prediction: Mention) -> Verdict | None:
    if gold.is_curated and prediction.is_curated:
        return None
    ours, theirs = gold.terms - prediction.terms - INCIDENTAL, prediction.terms - gold.terms - INCIDENTAL
    if ours and theirs and are_kindred(ours | theirs) and (gold.terms & prediction.terms) - INCIDENTAL:
        reason = f"the same name, if {prediction.quote(theirs)} stands for {gold.quote(ours)}"
        return Verdict(Relation.SAME, False, reason)
    for short, long in ((gold, prediction), (prediction, gold)):
        if _is_clipped(short, long) or _is_eponym_of(short, long):
            return Verdict(Relation.SAME, False, f"“{short.text}” looks like another name for “{long.text}”")
    return None


def _swaps_sites(one: Mention, other: Mention) -> bool:
    """A liver metastasis of colon cancer has the words of a colon metastasis of liver cancer."""
    sites = [[term for term in terms(name.text) if term in SITES] for name in (one, other)]
    nouns = [[term for term in terms(name.text) if is_noun(term)] for name in (one, other)]
    return len(nouns[0]) > 1 and nouns[0] == nouns[1] and sites[0] != sites[1]


def _is_clipped(short: Mention, long: Mention) -> bool:
    """A Latin name often loses its last word, as discoid lupus loses "erythematosus"."""
    if short.concepts or len(short.terms) < 2 or long.text.rpartition(" ")[0] != short.text:
        return False
    return not any(term in VAGUE or is_noun(term) or is_designator(term) for term in long.terms - short.terms)


def _is_eponym_of(short: Mention, long: Mention) -> bool:
    """The lesion may stand in for "disease" or "syndrome", as in Kawasaki vasculitis."""
    if short.noun or not short.concepts or long.concepts or not short.ends_generically:
        return False
    return short.terms.isdisjoint(VAGUE) and long.terms == short.terms | {long.noun}
