import pytest

from hoofbeats.grading.diagnosis import Relation


@pytest.mark.parametrize(
    ("gold", "prediction", "evidence"),
    [
        ("Pompe disease", "Acid maltase deficiency", "both are names of glycogen storage disease II (MONDO:"),
        ("Type 1 diabetes", "Type II diabetes", "the gold says “1” where the prediction says “ii”"),
        ("Hyperkalaemia", "Hypokalemia", "the gold says “hyperkalaemia” where the prediction says “hypokalemia”"),
        ("Torsion of the left ovary", "Ovarian torsion", "the gold adds only “left”"),
        ("Gaucher disease type 1", "Gaucher disease", "the gold adds “1” to “gaucher disease”"),
        ("Crohn disease", "Inflammatory bowel disease", "is a kind of “inflammatory bowel disease” (MONDO:"),
        ("Marfan syndrome", "Rare disease", "names no particular disease"),
        ("Osteosarcoma", "Cancer", "gives only an organ or a mechanism"),
        ("Sarcoidosis", "Sarcoidosis (ruled out)", "the prediction denies a diagnosis"),
        ("Pulmonary hypertension", "Hypertension", "is not a form of"),
        ("Gout", "Asthma", "the gold is gout (MONDO:0005393) and the prediction is asthma (MONDO:0004979)"),
        ("Gout", " ", "the prediction is empty"),
    ],
)
def test_a_certain_verdict_gives_its_evidence(grade, gold, prediction, evidence):
    verdict = grade(gold, prediction)
    assert verdict.certain
    assert evidence in verdict.reason


@pytest.mark.parametrize(
    ("gold", "prediction", "relation", "doubt"),
    [
        ("Mitral stenosis", "MS", "same", "“MS” has other meanings"),
        ("Pulmonary embolism", "Massive PE", "same", "only if “PE” stands for “pulmonary embolism”"),
        ("Kawasaki disease with coronary aneurysms", "Kawasaki disease", "same", "also has “coronary aneurysms”"),
        ("Hypoglycemia due to insulinoma", "Insulinoma", "different", "fits the gold's “insulinoma”"),
        ("Zorblatt syndrome", "Marfan syndrome", "different", "the gold is not a name that the vocabulary knows"),
        ("Marfan syndrome", "Zorblatt disease", "different", "the prediction is not a name"),
        ("Glove dermatitis", "Contact dermatitis", "different", "both say “dermatitis”"),
        ("Fracture of the left patella", "Right patellar fracture", "different", "only the side differs"),
        ("Splenic hematoma", "Splenic hemorrhage", "same", "if “hemorrhage” stands for “hematoma”"),
    ],
)
def test_an_uncertain_verdict_gives_its_doubt(grade, gold, prediction, relation, doubt):
    verdict = grade(gold, prediction)
    assert (verdict.relation, verdict.certain) == (Relation(relation), False)
    assert doubt in verdict.reason


def test_an_abbreviation_that_the_gold_defines_is_certain(grade):
    verdict = grade("Zorblatt syndrome (ZS)", "ZS")
    assert (verdict.relation, verdict.certain) == (Relation.SAME, True)
