import json

import pytest

from hoofbeats.vocabulary import icd10cm_codes, load_vocabulary
from hoofbeats.vocabulary.specialties import CATEGORIES, DISCIPLINES


@pytest.fixture(scope="module")
def vocabulary():
    return load_vocabulary()


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("Wegener's granulomatosis", "granulomatosis with polyangiitis"),
        ("COELIAC DISEASE.", "celiac disease"),
        ("Diabetes mellitus, type II", "type 2 diabetes mellitus"),
        ("Sarcoidossis", "sarcoidosis"),
        ("SLE", "systemic lupus erythematosus"),
        ("Severe gout of the left ankle", "gout"),
        ("Acute pancreatitis due to a scorpion sting", "acute pancreatitis"),
        ("Hairy cell leukaemia", "hairy cell leukemia"),
        ("Hairy cell leukaemia variant", "hairy cell leukemia variant"),
        ("Nephroblastoma", "Wilms tumor"),
    ],
)
def test_a_written_name_links_to_its_concept(vocabulary, written, name):
    assert vocabulary.link(written).name == name


@pytest.mark.parametrize("written", ["", "Zorblatt syndrome", "No gout", "MS", "12345"])
def test_an_unknown_denied_or_ambiguous_name_links_to_nothing(vocabulary, written):
    assert vocabulary.link(written) is None


def test_roman_numerals_stay_apart(vocabulary):
    numerals = ["V", "VII", "VIII", "X", "XI", "XII", "XIII"]
    assert len({vocabulary.read(f"Factor {numeral} deficiency").whole.terms for numeral in numerals}) == len(numerals)


def test_an_id_is_found_in_its_usual_spellings(vocabulary):
    assert vocabulary.by_id("mondo_0007947").name == "Marfan syndrome"
    assert vocabulary.by_id("ICD10:E1010") is vocabulary.by_id("ICD10CM:E10.10") is not None
    assert vocabulary.by_id("ICD10CM:S02.0XXA").name == "Fracture of vault of skull"
    assert vocabulary.by_id("MONDO:9999999") is None


def test_icd_codes_come_after_their_parents():
    seen = set()
    for entry in icd10cm_codes():
        assert seen.issuperset(entry.parents), entry.id
        seen.add(entry.id)
    assert "ICD10CM:S02.0XXA" in seen


@pytest.mark.parametrize(
    ("name", "discipline"),
    [
        ("Osteosarcoma of the left femur", "oncology"),
        ("Follicular lymphoma", "haematology"),
        ("Pulmonary tuberculosis", "infectious diseases"),
        ("Takayasu arteritis", "rheumatology"),
        ("Duchenne muscular dystrophy", "neurology"),
        ("Graves disease", "endocrinology"),
        ("Ulcerative colitis", "gastroenterology"),
        ("Brugada syndrome", "cardiology"),
        ("Pemphigus vulgaris", "dermatology"),
        ("Lithium poisoning", "emergency medicine"),
        ("Placenta previa", "obstetrics and gynaecology"),
    ],
)
def test_a_disease_has_its_discipline(vocabulary, name, discipline):
    assert vocabulary.discipline(vocabulary.link(name)) == discipline


@pytest.mark.parametrize(
    ("name", "cluster"),
    [
        ("Fabry disease", "iem_lysosomal"),
        ("Spinal muscular atrophy", "neuromuscular"),
        ("Marfan syndrome", "connective_tissue"),
        ("Myasthenia gravis", "autoimmune"),
        ("MELAS", "mitochondrial"),
    ],
)
def test_the_foundations_clusters_are_categories(vocabulary, name, cluster):
    assert cluster in vocabulary.categories(vocabulary.link(name))
    assert cluster not in vocabulary.categories(vocabulary.link("Malaria"))


def test_every_top_of_a_discipline_or_category_is_listed(vocabulary):
    tops = [top for _, tops in DISCIPLINES + CATEGORIES for top in tops]
    assert [top for top in tops if not (vocabulary.by_id(top) or vocabulary.read(top).whole.concepts)] == []


@pytest.mark.parametrize(
    ("file", "field", "least"),
    [
        ("rarearena/rds_benchmark_gold.jsonl", "Orpha_name", 0.95),
        ("cupcase/cupcase_test_first250.jsonl", "correct_diagnosis", 0.8),
    ],
)
def test_most_real_golds_get_a_discipline(vocabulary, real_data, file, field, least):
    golds = [json.loads(line)[field] for line in (real_data / file).read_text(encoding="utf-8").splitlines()]
    placed = [gold for gold in golds if (concept := vocabulary.link(gold)) and vocabulary.discipline(concept)]
    assert len(placed) / len(golds) > least
