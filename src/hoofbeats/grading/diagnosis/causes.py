"""Relates diagnoses of which one or both are a disease with its cause: "X due to Y"."""

from collections.abc import Callable

from hoofbeats.grading.diagnosis.families import breadth
from hoofbeats.grading.diagnosis.verdict import Relation, Verdict
from hoofbeats.vocabulary import Vocabulary
from hoofbeats.vocabulary.diagnoses import Diagnosis
from hoofbeats.vocabulary.lexicon import term_set
from hoofbeats.vocabulary.mentions import Mention

Relate = Callable[[Mention, Mention], Verdict | None]

_GENETIC = term_set("mutation gene variant")


def by_disease_and_cause(truth: Diagnosis, answer: Diagnosis, relate: Relate, vocabulary: Vocabulary) -> Verdict | None:
    verdict = relate(truth.main, answer.main)
    cause = truth.cause or answer.cause
    if cause is None or (verdict and truth.main.concepts and answer.main.concepts):
        return verdict
    heads = relate(truth.head, answer.head)
    if heads is None:
        if verdict and verdict.relation is Relation.SAME and not (truth.cause and answer.cause):
            return verdict.doubted("they lead with different parts")
        return verdict if truth.head.noun and truth.head.noun == answer.head.noun else None
    if heads.relation is Relation.DIFFERENT:
        return heads
    if truth.cause and answer.cause:
        return verdict or _by_both_causes(truth.cause, answer.cause, heads, relate)
    side = "gold" if truth.cause else "prediction"
    if heads.relation is Relation.SAME and not _GENETIC.isdisjoint(cause.terms):
        same = Verdict(Relation.SAME, heads.certain, f"{heads.reason}; the {side} adds its genetic cause")
        return same.doubted("that may mark a subtype")
    is_indivisible = truth.head.is_curated and not breadth(truth.head, vocabulary)
    if heads.relation is Relation.SAME and answer.cause and is_indivisible:
        return heads.doubted(f"the prediction adds a cause, “{cause.text}”")
    if verdict or heads.relation is Relation.TOO_BROAD:
        return verdict or heads
    # One side gives the cause, and the other a qualifier that does not fit it.
    if heads.relation is (Relation.NARROWER if truth.cause else Relation.BROADER):
        other = answer.head if truth.cause else truth.head
        return Verdict(Relation.DIFFERENT, False, f"the {side} blames “{cause.text}”, which “{other.text}” does not")
    return heads.doubted(f"only the {side} gives the cause, “{cause.text}”")


def _by_both_causes(gold: Mention, prediction: Mention, heads: Verdict, relate: Relate) -> Verdict:
    causes = relate(gold, prediction)
    if heads.relation is Relation.TOO_BROAD or (causes and causes.relation is Relation.SAME):
        return heads
    if causes and causes.is_match and heads.relation in (Relation.SAME, causes.relation):
        return Verdict(causes.relation, False, f"the same disease and, for its cause, {causes.reason}")
    reason = f"the gold blames “{gold.text}” and the prediction “{prediction.text}”"
    return Verdict(Relation.DIFFERENT, False, reason)
