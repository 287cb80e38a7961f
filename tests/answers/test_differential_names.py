"""What is kept of one entry: the whole name, and only one."""

import gzip
import json
from functools import cache

import pytest

from hoofbeats.answers.differential import first_disease, read_diagnosis, read_differential

WHOLE = [
    "22q11.2 deletion syndrome",
    "3-methylcrotonyl-CoA carboxylase deficiency",
    "46,XX testicular disorder",
    "47, XXY syndrome",
    "E. coli sepsis",
    "C. Difficile Colitis",
    "St. Louis encephalitis",
    "Hand, foot and mouth disease",
    "Hand, Foot, and Mouth Disease",
    "Diabetes mellitus, type 2",
    "Ehlers-Danlos Syndrome, Vascular Type",
    "Peripheral T-cell lymphoma, NOS",
    "Sarcoma, not otherwise specified",
    "Heart failure due to amyloidosis",
    "Granulomatosis with polyangiitis",
    "Cleft lip with or without cleft palate",
    "NK/T-cell lymphoma",
    "Adult T-cell leukemia/lymphoma",
    "Attention-deficit/hyperactivity disorder",
    "Graft versus host disease",
    "Giant cell arteritis (GCA)",
    "Acute myeloid leukemia with t(8;21)(q22;q22.1)",
    "Mitochondrial Encephalomyopathy, Lactic Acidosis, and Stroke-like Episodes (MELAS)",
    "Hereditary Leiomyomatosis and Renal Cell Cancer",
    "Tubulointerstitial nephritis and uveitis syndrome",
    "Succinyl-CoA:3-oxoacid CoA transferase deficiency",
    "Curly hair - acral keratoderma - caries syndrome",
    "Henoch–Schönlein purpura",
    "May-Thurner syndrome",
    "I-cell disease",
    "Contact dermatitis",
    "Cancer of unknown primary",
    "Graves' disease",
    "Hemophilia A",
    "Kuru",
    "His bundle tachycardia",
    "Limb shortening with dysmorphic features",
    "α-mannosidosis",
    "法布里病",
]


@pytest.mark.parametrize("name", WHOLE)
def test_a_name_stays_whole(name):
    assert first_disease(name) == name
    assert read_diagnosis(name) == name
    assert read_diagnosis(f"The most likely diagnosis is {name}. It explains the rash.") == name
    assert read_differential(f"1. {name}\n2. **{name}**: it fits.") == [name, name]


@pytest.mark.parametrize(
    "joined",
    ["{} or {}", "{} / {}", "{}/{}", "{} vs {}", "{} vs. {}", "{} versus {}", "{}; {}", "{}, {}",
     "{} and/or {}", "{}, {}, or gout", "{}, {}, and gout", "{} (or {})", "{} (vs. {})", "{}, possibly {}"],
)  # fmt: skip
@pytest.mark.parametrize(
    ("first", "second"),
    [("Fabry disease", "Pompe disease"), ("sarcoidosis", "tuberculosis"), ("SLE", "Still disease")],
)
def test_a_hedge_is_read_as_its_first_disease(joined, first, second):
    line = joined.format(first, second)
    assert first_disease(line) == first
    assert read_diagnosis(line) == first
    assert read_differential(f"1. {line}\n2. Asthma") == [first, "Asthma"]


@pytest.mark.parametrize(
    ("line", "first"),
    [
        ("Viral or bacterial pneumonia", "Viral pneumonia"),
        ("Type 1 or type 2 diabetes", "Type 1 diabetes"),
        ("Fabry or Pompe disease", "Fabry disease"),
        ("Gaucher disease type 1 or 3", "Gaucher disease type 1"),
        ("Gout or Lyme disease", "Gout"),
        ("Kuru or scrapie", "Kuru"),
        ("Diabetes mellitus, type 2, or Cushing syndrome", "Diabetes mellitus, type 2"),
        ("Migraine with aura or epilepsy", "Migraine with aura"),
        ("Fabry disease and Pompe disease", "Fabry disease"),
        ("Gout [sarcoidosis/tuberculosis]", "Gout"),
        ("Storage disorder (Fabry or Pompe disease)", "Storage disorder"),
        ("Storage disorder (Fabry disease, Pompe disease, Krabbe disease)", "Storage disorder"),
    ],
)
def test_the_first_disease_keeps_what_belongs_to_it(line, first):
    assert first_disease(line) == first


@pytest.mark.parametrize(
    "entry",
    [
        "{}: the rash fits",
        "{} – the rash fits",
        "{}—the rash fits",
        "{} (most likely)",
        "{} (70%)",
        "{} [high confidence]",
        "{} (OMIM 301500)",
        "{} (e.g., the cardiac variant)",
        "{} (given the rash, pain and",
        "{} because of the rash",
        "{} due to the presence of a rash",
        "{}, which explains the rash",
        "{}, a lysosomal disorder",
        "{} is the best fit.",
        "**{}** The rash fits.",
        "*{}*",
        "[{}](https://example.org/page)",
        "Possible {}",
        "{}?",
        "✅ {}",
    ],
)
def test_remarks_are_cut(entry):
    assert read_differential("1. " + entry.format("Fabry disease")) == ["Fabry disease"]


@pytest.mark.parametrize("vocabulary", ["mondo", "orphanet"])
@pytest.mark.parametrize(
    "layout",
    [
        "1. {};\n2. Gout;",
        "Differential:\n1. **{}**: it fits.\n2. **Gout**: it fits less.",
        "- {}\n- Gout",
        '["{}", "Gout"]',
        "| # | Diagnosis |\n|-|-|\n| 1 | {} |\n| 2 | Gout |",
        "{}",
        "The most likely diagnosis is {}.",
    ],
)
def test_real_names_survive(real_data, vocabulary, layout):
    names = _sample_of_names(real_data / "ontology" / f"{vocabulary}.jsonl.gz")
    kept = sum(read_differential(layout.format(name))[:1] == [name] for name in names)
    assert kept / len(names) > 0.98


@cache
def _sample_of_names(path):
    with gzip.open(path, "rt", encoding="utf-8") as rows:
        return [term["name"] for term in map(json.loads, rows) if not term.get("obsolete")][::8]
