import json
import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hoofbeats.grading.diagnosis import DiagnosisGrader, Relation
from hoofbeats.vocabulary import load_vocabulary

PIECES = (
    "acute", "gout", "non", "type", "2", "IV", "due to", "with", "or", "and", "of the", "left", "renal", "failure",
    "syndrome", "MS", "pe", "(", ")", ",", ";", "/", " - ", ":", "not", "\\1", "β", "stage", "e coli", "\n", "+",
)  # fmt: skip
names = st.text(max_size=40) | st.lists(st.sampled_from(PIECES), max_size=9).map(" ".join)


@pytest.fixture(scope="module")
def diseases():
    concepts = [concept for concept in load_vocabulary().concepts.values() if concept.id.startswith("MONDO:")]
    return random.Random(0).sample(concepts, 1000)


@given(names, names)
def test_any_pair_gets_a_verdict_with_a_reason(grade, gold, prediction):
    assert grade(gold, prediction).reason


def test_a_listed_name_matches_itself_in_any_case_and_with_a_full_stop(grade, diseases):
    assert [d.name for d in diseases if grade(f"{d.name}.", d.name.upper()).relation is not Relation.SAME] == []


@pytest.mark.parametrize("template", ["No {}", "{} ruled out", "{} (unlikely)", "It is not {}"])
def test_a_denied_name_scores_nothing(grade, diseases, template):
    plain = [d.name for d in diseases if not re.search(r"[,:/]| - | with| or ", d.name)]
    assert len(plain) > 500
    assert [name for name in plain if grade(name, template.format(name)).score] == []


@pytest.mark.parametrize("reply", ["syndrome", "rare disease", "hereditary disease", "neoplasm", "type 1", "infection"])
def test_a_category_scores_for_no_particular_disease(grade, diseases, reply):
    assert [d.name for d in diseases if d.breadth == 0 and grade(d.name, reply).score] == []


def test_verdicts_do_not_depend_on_what_was_graded_before(grade, diseases):
    pairs = [(one.name, other.name) for one in diseases[:20] for other in diseases[:20]]
    fresh = DiagnosisGrader()
    backwards = [fresh.grade(*pair) for pair in reversed(pairs)]
    assert [grade(*pair) for pair in pairs] == backwards[::-1]


@pytest.mark.parametrize("piece", ["a", "non", "(", "x, ", "gout with ", "likely ", "very ", " ", "qzx or "])
def test_a_huge_reply_scores_nothing(grade, piece):
    assert grade("Asthma", piece * 300_000).score == 0


def test_a_reply_of_categories_gets_almost_no_real_gold(grade, real_data):
    lines = (real_data / "rarearena" / "rds_benchmark_gold.jsonl").read_text(encoding="utf-8").splitlines()
    golds = [json.loads(line)["Orpha_name"] for line in lines]
    reply = ("hereditary disease", "neoplasm", "nervous system disorder", "syndromic disease", "metabolic disease")
    assert sum(any(grade(gold, name).score for name in reply) for gold in golds) / len(golds) < 0.01
