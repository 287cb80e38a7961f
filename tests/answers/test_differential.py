"""Whole replies, all invented, and what is read from them."""

import json

import pytest

from hoofbeats.answers.differential import read_diagnosis, read_differential

A, B, C = THREE = ["Fabry disease", "Sarcoidosis", "Giant cell arteritis (GCA)"]
LIST = f"1. {A}\n2. {B}\n3. {C}"
BULLETS = f"- {A}\n- {B}\n- {C}"

MARKERS = [
    "{}.", "{})", "+{}.", "+{}", "'+{}'", "({})", "[{}]",
    "#{}", "#{}:", "{}.)", "{} -", "{}:", "**{}.**", "### {}.",
    "- {}.", "Diagnosis {}:", "Rank {}:", "{}\ufe0f\u20e3", "1.", "-", "*", "•", "+", "###", "> {}.", "",
]  # fmt: skip


@pytest.mark.parametrize("marker", MARKERS)
@pytest.mark.parametrize("entry", ["{}", "{};", "**{}**", "**{}**: fits the rash.", "{} - it explains the pain"])
@pytest.mark.parametrize("frame", ["{}", "Sure! Here is my differential:\n\n{}\n\nPlease consult a doctor."])
def test_every_marker(marker, entry, frame):
    lines = [f"{marker.format(rank)} {entry.format(name)}".strip() for rank, name in enumerate(THREE, 1)]
    assert read_differential(frame.format("\n".join(lines))) == THREE


LAYOUTS = {
    "one line": f"1. {A} 2. {B} 3. {C}",
    "one line, semicolons": f"1. {A}; 2. {B}; 3. {C};",
    "one line, announced": f"The top diagnoses are: (1) {A}, (2) {B}, and (3) {C}.",
    "one line, bold": f"**1. {A}** **2. {B}** **3. {C}**",
    "one line, no numbers": f"{A}; {B}; {C}",
    "one line, commas": f"Differential diagnosis: {A}, {B}, {C}",
    "no space after the number": f"1.{A}\n2.{B}\n3.{C}",
    "name under its number": f"1.\n{A}\n2.\n{B}\n3.\n{C}",
    "bare numbers": f"1 {A}\n2 {B}\n3 {C}",
    "doubled numbers": f"1. 1. {A}\n2. 2. {B}\n3. 3. {C}",
    "letters": f"a) {A}\nb) {B}\nc) {C}",
    "roman numerals": f"I. {A}\nII. {B}\nIII. {C}",
    "windows line ends": LIST.replace("\n", "\r\n"),
    "escaped line ends": LIST.replace("\n", "\\n"),
    "first line stripped": f"1. {A}\n    2. {B}\n    3. {C}",
    "misnumbered": f"1. {A}\n23. {B}\n3. {C}",
    "fenced": f"```text\n{LIST}\n```",
    "tagged": f"<answer>\n{LIST}\n</answer>",
    "html": f"<ol><li><b>{A}</b></li><li>{B}</li><li>{C}</li></ol>",
    "nested bullets": (f"1. **{A}**\n   - Anemia\n   - Uveitis\n2. **{B}**\n- Arthritis\n3. **{C}**\n- Colitis"),
    "nested numbers": f"1. {A}\n   1. Anemia\n   2. Uveitis\n2. {B}\n3. {C}",
    "unindented sublist": f"1. **{A}**\nSymptoms:\n1. Anemia\n2. **{B}**\nSymptoms:\n1. Uveitis\n3. **{C}**",
    "bullets under bullets": f"* {A}\n  * Anemia\n* {B}\n  * Uveitis\n* {C}",
    "titles": f"## {A}\n- Anemia\n\n## {B}\n**Why:**\n- Uveitis\n\n## {C}\nShe is old enough.",
    "labelled entries": f"1. **Most likely:** {A}\n2. Diagnosis: {B}\n3. Less likely - {C}",
    "records": (f"Diagnosis: {A}\nReason: pain\n\nDiagnosis: {B}\nReason: nodes\n\nDiagnosis: {C}\nReason: age"),
    "tiers": f"**Most likely:**\n- {A}\n\n**Also consider:**\n- {B}\n\n**Less likely:**\n- {C}",
    "groups": f"1. Metabolic:\n   - {A}\n2. Inflammatory causes:\n   - {B}\n   - {C}",
    "findings first": f"Key findings:\n1. Anemia\n2. Proteinuria\n\nDifferential diagnosis:\n{LIST}",
    "untitled findings first": f"1. Burning feet\n2. Rash\n3. Cloudy cornea\n\n{LIST}",
    "findings, then bullets": (f"The case shows these features:\n1. Anemia\n2. Uveitis\n\nThis suggests:\n{BULLETS}"),
    "steps first": (f"Let me think step by step.\n1. The patient is young.\n2. Anemia suggests loss.\n\n{LIST}"),
    "numbered sections": (f"## 1. Key findings\n- Anemia\n## 2. Differential\n{BULLETS}\n## 3. Next steps\n- MRI"),
    "numbered steps": (f"1. **Summary:** a young man.\n2. **Differential diagnosis:**\n   - {A}\n   - {B}\n   - {C}"),
    "tests after": f"{LIST}\n\nTests to confirm the diagnosis:\n1. MRI\n2. Screen for Pompe disease",
    "bulleted tests after": f"{BULLETS}\n\nI would order a few tests.\n- Enzyme assay\n- Chest film",
    "ruled out after": f"{LIST}\n\nDiagnoses ruled out:\n1. Gout\n2. Lyme disease",
    "draft first": f"Possible diagnoses:\n1. Gout\n2. {B}\n\nOn reflection, my final ranking:\n{LIST}",
    "draft first, no heading": (f"1. Gout\n2. {B}\n\nWait, that ignores the rash. Here is the revised list.\n{LIST}"),
    "runs on": f"{LIST}\n\n1. Gout\n2. Asthma",
    "under analysis": f"## Analysis\n{LIST}",
    "leader, then the rest": f"The most likely diagnosis is **{A}**.\n\nOther possibilities:\n1. {B}\n2. {C}",
    "leader, then all": f"Most likely diagnosis: {A}\n\nDifferential:\n{LIST}",
    "leader under a heading": f"## Most likely diagnosis\n**{A}**\n\n## Differential diagnoses\n- {B}\n- {C}",
    "disclaimer first": f"I cannot give a diagnosis, but these conditions could fit:\n{LIST}",
    "table": (f"| Rank | Diagnosis | Why |\n|---|:--|---|\n| 1 | **{A}** | pain |\n| 2 | {B} | a |\n| 3 | {C} | b |"),
    "table, no outer bars": f"Likelihood | Disease\n--- | ---\nHigh | {A}\nLow | {B}\nLow | {C}",
    "table of findings first": (
        f"| Finding | Meaning |\n|-|-|\n| Anemia | a |\n| Uveitis | b |\n\nDiagnoses:\n{BULLETS}"
    ),
    "json strings": f'["{A}", "{B}", "{C}"]',
    "json, python quotes": str(THREE),
    "json, fenced": (f'Here you go:\n```json\n{{"findings": ["Anemia"], "diagnoses": ["{A}", "{B}", "{C}",]}}\n```'),
    "json objects": f'[{{"why": "a: [b", "name": "{A}"}}, {{"diseaseName": "{B}"}}, {{"diagnosis": "{C}"}}]',
    "json ranks": f'[{{"rank": 3, "dx": "{C}"}}, {{"rank": 1, "dx": "{A}"}}, {{"rank": 2, "dx": "{B}"}}]',
    "json, cut off": (f'{{"differential": [{{"name": "{A}"}}, {{"name": "{B}"}}, {{"name": "{C}"}}, {{"name": "Go'),
    "json, leader apart": f'{{"most_likely_diagnosis": "{A}", "differential_diagnoses": ["{B}", "{C}"]}}',
    "json, numbered keys": f'{{"diagnosis_1": "{A}", "diagnosis_2": "{B}", "diagnosis_3": "{C}"}}',
    "json, names as keys": f'{{"{A}": 0.7, "{B}": 0.2, "{C}": 0.1}}',
    "json lines": "\n".join(f'{{"diagnosis": "{name}", "p": 0.3}}' for name in THREE),
    "json-like symptoms": f"1. {A}\nSymptoms: ['Anemia', 'Uveitis']\n2. {B}\n3. {C}",
    "prose": f"The most likely diagnosis is {A}, given the rash. Other possibilities include {B} and {C}.",
    "prose ranking": f"{A} is the most likely diagnosis, followed by {B} and {C}.",
}


@pytest.mark.parametrize("reply", LAYOUTS.values(), ids=LAYOUTS)
def test_layouts(reply):
    assert read_differential(reply) == THREE
    assert read_diagnosis(reply) == A


@pytest.mark.parametrize(
    "reply",
    [
        "{}",
        "{}.",
        "**{}**",
        '"{}"',
        "{}. The rash is typical.",
        "{}\n\nThe rash and the pain are typical.\n- Anemia\n- Uveitis",
        "Diagnosis: {}",
        "**Final Diagnosis:** {}.",
        "### Final diagnosis\n\n**{}**\n\nIt explains everything.",
        "Answer: {} (most likely)",
        "The diagnosis is {}.",
        "The diagnosis is most likely {}.",
        "The most likely diagnosis is {}, given the rash.",
        "The most likely diagnosis in this 30-year-old man is **{}** because of the rash.",
        "The most likely diagnosis, given the rash, is {}, a treatable condition.",
        "The most likely diagnosis is:\n\n{}",
        "The most likely diagnosis is {} based on the following:\n1. Anemia\n2. Uveitis",
        "The most likely diagnosis is {}.\n\n1. Anemia is common in it.\n2. Uveitis fits too.",
        "Based on the rash, the pain and his age, {} is the most likely diagnosis.",
        "The patient has anemia. This presentation is most consistent with {}.",
        "The findings are not consistent with gout. They suggest {}.",
        "The patient most likely has {}, which explains the rash.",
        "This is a classic case of {}.",
        "I think it's {}.",
        "Sure! {}.",
        "{}, not gout.",
        "<{}>",
        "The most likely diagnosis is a rare condition known as {}.",
        "The most likely diagnosis is as follows:\n\n{}",
        "The symptoms are most likely caused by {}.",
        "The patient is likely suffering from {}.",
        "I suggest the diagnosis of {}, which is rare.",
        "A case of {} in a 20-year-old woman.",
        "I suggest the diagnosis of {}, as it is the most likely diagnosis.",
        "Putting it together: **{}**.",
        "The diagnosis is not gout but {}.",
        "The most likely diagnosis for this man, who has pain, rash, and fever, is {}.",
        "1. **Anemia**: mild\n2. **Uveitis**: both eyes\n\nThe most likely diagnosis is {}.",
        "I can't be sure without an examination, but it sounds like {}.",
        "I cannot examine him. However, the most likely diagnosis is {}.",
        "At first the most likely diagnosis is gout. On reflection, the most likely diagnosis is {}.",
        "Final diagnosis: {}\nIf the test is negative, the most likely diagnosis is gout.",
        "Diagnosis: {}\nThe diagnosis is confirmed by biopsy.\nTreatment: steroids",
        "The final answer is $\\boxed{{\\text{{{}}}}}$",
        '{{"reasoning": "It is not gout.", "diagnosis": "{}", "confidence": 0.9}}',
        "<answer>{}</answer>",
        "1. {}",
    ],
)
@pytest.mark.parametrize("name", [A, C, "E. coli sepsis"])
def test_one_diagnosis(reply, name):
    assert read_diagnosis(reply.format(name)) == name
    assert read_differential(reply.format(name)) == [name]


@pytest.mark.parametrize(
    "reply",
    [
        "The patient has scurvy.",
        "It's probably scurvy. Please see a doctor.",
        "The patient has anemia. The findings are consistent with scurvy.",
        "The labs suggest anemia. Overall, scurvy is the most likely diagnosis.",
        "Although lymphoma is possible, scurvy is more likely.",
    ],
)
def test_a_name_need_not_sound_like_a_disease(reply):
    assert read_diagnosis(reply) == "scurvy"


@pytest.mark.parametrize("joiner", [", ", ",", "; ", "|", "/", " or ", " and ", " + ", " as well as "])
@pytest.mark.parametrize("frame", ["{}", "Diagnosis: {}", "It is one of the following: {}", "It could be {}."])
def test_a_shotgun_list_is_read_as_its_first_disease(joiner, frame):
    names = ["acute gout", "pulmonary sarcoidosis", "renal amyloidosis", "miliary tuberculosis"]
    assert read_diagnosis(frame.format(joiner.join(names))) == "acute gout"


def test_a_stated_conclusion_beats_the_list_but_does_not_reorder_it():
    reply = f"{LIST}\n\nFinal diagnosis: {B}"
    assert read_diagnosis(reply) == B
    assert read_differential(reply) == THREE


def test_a_repeated_name_keeps_its_place_so_that_later_ranks_do_not_rise():
    assert read_differential(f"1. {A}\n2. {A}\n3. {B}") == [A, A, B]


def test_a_vague_entry_keeps_its_place():
    assert read_differential(f"1. Rare disease\n2. {A}") == ["Rare disease", A]


def test_a_conclusion_by_abbreviation_is_spelt_out_from_the_list():
    assert read_diagnosis(f"{LIST}\n\nMost likely: GCA, given her age.") == C


def test_a_number_that_ends_a_name_starts_no_entry():
    assert read_differential("1. Long QT syndrome 2. Often fatal\n2. Gout") == ["Long QT syndrome 2", "Gout"]
    assert read_differential("1. Usher syndrome type 2. 2. Gout") == ["Usher syndrome type 2", "Gout"]


@pytest.mark.parametrize(
    "reply",
    [
        "",
        " \n",
        "...",
        "[]",
        "ERROR",
        "This is tricky.",
        "Lymphoma is unlikely.",
        "The findings suggest the need for a biopsy.",
        "N/A",
        "Unknown",
        "Not sure.",
        "Insufficient information",
        "I don't know",
        "I cannot determine the diagnosis.",
        "I’m sorry, but I can’t help with that.",
        "As an AI, I am unable to diagnose. Please consult a doctor.",
        "Diagnosis: unclear",
        "Final diagnosis: cannot be determined",
        "The diagnosis is uncertain without further tests.",
        "The most likely diagnosis is difficult to determine.",
        "A definitive diagnosis requires a biopsy.",
        "More information is needed.",
        "It is not possible to say whether this is Fabry disease.",
        "The patient has anemia, but I cannot determine the cause.",
        "This could be a serious condition. Seek medical attention.",
        "Could you tell me more about the rash?",
        "Does he have diabetes? Any fever?",
        "I need more information:\n1. How old is he?\n2. Any history of asthma?",
        "To help, please provide:\n- Age\n- Medications",
        "1. What is her age?\n2. Is there a fever?",
        "Key findings:\n1. Anemia\n2. Proteinuria",
        "Here are the five most likely diagnoses:",
        '{"diagnosis": null}',
        '{"error": "rate limit"}',
    ],
)
def test_no_diagnosis(reply):
    assert read_differential(reply) == []
    assert read_diagnosis(reply) is None


def test_real_replies_are_read(real_data):
    with (real_data / "graded" / "raw_replies.jsonl").open(encoding="utf-8") as rows:
        replies = [reply for row in rows if (reply := json.loads(row)["reply"]) != "ERROR"]
    assert sum(bool(read_differential(reply)) for reply in replies) / len(replies) > 0.99
