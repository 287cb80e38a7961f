from pathlib import Path

import pytest

from hoofbeats.grading.diagnosis import DiagnosisGrader, Relation, Verdict
from hoofbeats.vocabulary import load_vocabulary


def written_pairs():
    for line in Path(__file__).with_name("pairs.txt").read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            gold, prediction, relations, *missed = line.split(" | ")
            marks = [pytest.mark.xfail(strict=True, reason="a known miss")] if missed else []
            yield pytest.param(gold, prediction, relations.split(), marks=marks, id=f"{gold} | {prediction}")


@pytest.mark.parametrize(("gold", "prediction", "defensible"), list(written_pairs()))
def test_the_relation_is_one_that_a_clinician_could_defend(grade, gold, prediction, defensible):
    verdict = grade(gold, prediction)
    assert verdict.relation in defensible, verdict.reason


def test_only_the_disease_and_its_family_score():
    scores = {relation.value: Verdict(relation, True, "").score for relation in Relation}
    assert scores == {"same": 2, "broader": 1, "too_broad": 0, "narrower": 0, "different": 0}


@pytest.mark.parametrize(
    ("specific", "general"),
    [
        ("Hurler syndrome", "Mucopolysaccharidosis"),
        ("Listeria meningitis", "Bacterial meningitis"),
        ("Leiomyosarcoma of the renal vein", "Leiomyosarcoma"),
        ("Colon cancer", "Colorectal cancer"),
    ],
)
def test_swapping_the_names_swaps_broader_and_narrower(grade, specific, general):
    assert grade(specific, general).relation is Relation.BROADER
    assert grade(general, specific).relation is Relation.NARROWER


def test_a_family_may_be_larger_when_the_gold_is_named_after_it(grade):
    assert grade("Duchenne muscular dystrophy", "Muscular dystrophy").relation is Relation.BROADER
    assert grade("Duchenne muscular dystrophy", "Myopathy").relation is Relation.TOO_BROAD


def test_the_version_names_the_rules_and_the_vocabulary():
    rules, _, vocabulary = DiagnosisGrader().version.partition("+")
    assert rules.startswith("rules-")
    assert vocabulary == load_vocabulary().version
