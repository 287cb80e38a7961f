"""Replies to a multiple-choice question, all invented, and the option that is read from them."""

import json

import pytest

from hoofbeats.answers.choice import is_bare_choice, read_choice
from hoofbeats.answers.reasoning import split_reasoning

OPTIONS = ["Gout", "Fabry disease", "Hodgkin lymphoma", "Sarcoidosis"]
ECHO = "A. Gout\nB. Fabry disease\nC. Hodgkin lymphoma\nD. Sarcoidosis"

WRAPPERS = [
    "{}", " {}\n", "{}.", "{})", "({})", "[{}]", "**{}**",
    "*{}*", "__{}__", "`{}`", '"{}"', "${}$", "**({})**",
    "\\({}\\)", "\\boxed{{{}}}", "$\\boxed{{\\text{{{}}}}}$",
    "\\[\\boxed{{\\textbf{{({})}}}}\\]", "【{}】", "（{}）",
    "<answer>{}</answer>", "<b>{}</b>", "```text\n{}\n```", "Option {}", "选项{}", "## {}", "- {}",
    '{{"answer": "{}"}}', '```json\n{{"why": "Answer: C", "final_answer": "{}"}}\n```', "{{'choice': '{}'}}",
]  # fmt: skip
MARKERS = [
    "Answer: {}", "ANSWER: {}", "**Answer**: {}", "**Answer:** {}",
    "Answer:\n\n{}", "### Answer\n{}", "Answer - {}",
    "The answer is {}", "The correct answer is: {}", "The best option is {}",
    "Final answer: {}", "I choose {}",
    "I'd go with {}", "The most likely diagnosis in this man is {}", "The answer is most likely {}",
    "Correct option: {}", "[Answer] {}",
    "综上所述，本题选{}", "答案：{}", "答案是{}", "正确答案为{}", "故选{}", "最可能的诊断是{}",
]  # fmt: skip


@pytest.mark.parametrize("wrapper", WRAPPERS)
@pytest.mark.parametrize("labels", ["ABCD", "1234"])
def test_wrappers(wrapper, labels):
    assert [read_choice(wrapper.format(label), OPTIONS, labels) for label in labels] == [0, 1, 2, 3]
    assert is_bare_choice(wrapper.format(labels[0]), OPTIONS, labels)


@pytest.mark.parametrize("marker", MARKERS)
def test_markers(marker):
    forms = [
        "{0}",
        "{0}.",
        "**{0}**",
        "({0})",
        "$\\boxed{{{0}}}$",
        "{0}. {1}",
        "{1}.",
        "{1} ({0})",
        "{0} because of it",
    ]
    for index, (label, option) in enumerate(zip("ABCD", OPTIONS, strict=True)):
        for form in forms:
            reply = marker.format(form.format(label, option))
            assert read_choice(reply, OPTIONS) == index, reply
            assert read_choice(f"Option A and option D are tempting.\n\n{reply}", OPTIONS) == index, reply


@pytest.mark.parametrize(
    "reply",
    [
        "b", "b.", "Ｂ", "answer: b",
        "B. Fabry disease", "B Fabry disease", "B) it fits the rash", "B - the rash fits",
        "B because of the rash", "B. Fabry", "fabry  DISEASE.", "**B. Fabry disease**",
        "B项正确", "首选B方案", "B?", "The other options do not fit.\n\nB",
        "The answer is unclear, but the most likely diagnosis is B.",
        "B\n\nGout would not explain the rash.", "The rash is typical.\n\nB", "The rash is typical. B.",
        "B is correct.", "I think B is the best answer.", "Option B fits best.", "Probably B.", "It's B.",
        "I'm not sure, but probably B.", "The patient has Fabry disease.",
        "This looks like Fabry disease, given the rash.",
        "The answer is B, not C.", "The answer is B, a safe bet.", "The answer is not A but B.", "Not A. B.",
        "Answer: B, and C is wrong.", "Answer: B. Option A describes arthritis.", "Answer: I think B",
        "Answer: B\nIf he were older, the answer would be A.",
        "Answer: B. I would choose A if it were acute.",
        "Answer: B\nThe second best answer is D.", "Answer: A\nFinal answer: B", "A\nOn reflection:\nB",
        "Answer: A. Wait, no, it's B.", "\\boxed{A} no, \\boxed{B}", "I first thought the answer is A.\nB",
        "A is wrong. C is unlikely. B is correct.", "It is not gout but Fabry disease.",
        "Fabry disease rather than sarcoidosis.", "Fabry disease is more likely than gout.",
        "The pain suggests gout. The rash, however, points to Fabry disease.",
        "The most likely diagnosis is Fabry disease. Another possible diagnosis is gout.",
        "B. Fabry disease\n\nIn older men the most likely diagnosis is gout.",
        "Answer: B. Gout is unlikely here.", "Answer: B\nFor podagra, the answer would be A.",
        "Fabry's disease",
        "Fabry disease (option B). Gout (option A) is rarer.", "Answer: A\nSorry, I meant B.", "Sure, B.",
        "B\n\nQuestion: What causes podagra?\nAnswer: A",
        f"{ECHO}\n\nAnswer: B", f"{ECHO}\n\nB", f"{ECHO}\nB. Fabry disease", f"B\n\n{ECHO}",
        "B. Fabry disease\n\nWhy not the others:\nC. Hodgkin lymphoma: no nodes\nD. Sarcoidosis: clear chest",
        "B. Fabry disease\nA. Gout is wrong.\nC. Hodgkin lymphoma is unlikely.",
        "A. Gout - unlikely\nB. Fabry disease - most likely\nC. Hodgkin lymphoma - no nodes",
        "A. Gout\nIt spares the skin.\nB. Fabry disease\nIt fits.\n\nThe most likely diagnosis is B.",
    ],
)  # fmt: skip
def test_reads_b(reply):
    assert read_choice(reply, OPTIONS) == 1


@pytest.mark.parametrize(
    "reply",
    [
        "", "...", "E", "Answer: E", "BC", "Don't know", "I don't know.", "None of the above", "N/A",
        "Answer: a short course", "Answer: A short course of steroids", "A 40-year-old man has a rash.",
        "B-cell lymphoma", "Answer: B cell lymphoma", "C. difficile",
        "Answer: C. Difficile colitis", "D-dimer",
        "B. melitensis infection", "Hepatitis B",
        "Hepatitis B is the most likely cause.", "Vitamin D deficiency",
        "Non-Hodgkin lymphoma", "Gout nephropathy", "not A", "The answer is not A.", "A is incorrect.",
        "It is not gout.", "Gout is unlikely.", "I don't think the answer is A.", "I would not choose C.",
        "Is the answer B?", "不选A", "A or B", "B/C", "B, C", "A and B", "Answer: B or C", "Answer: B (or C)",
        "Answer: either A or B", "Answer: B, possibly C", "Answer: B. Or maybe C.", "答案是B或C",
        "\\boxed{A} or \\boxed{B}", '{"answer": ["B", "C"]}',
        "Gout or sarcoidosis", "B and C are both correct.",
        "A is correct. B is correct.", "It could be A or it could be B.", "Answer: A (60%), B (40%)",
        "维生素D缺乏", "Answer: Déjà vu",
        '{"A": 0.1, "B": 0.9}', "B. Sarcoidosis", "Answer: A\nFinal answer: none of the above",
        "I cannot tell whether this is gout.", "A\nB\nC\nD", "A B C D", ECHO, ECHO.replace("\n", " "),
        ECHO.replace("\n", "\n\n"), f"Choose the best answer:\n{ECHO}", f"Answer: {ECHO}", "\n".join(OPTIONS),
        "\n".join(reversed(ECHO.split("\n"))), "A. Gout: joints\nB. Fabry disease: skin",
    ],
)  # fmt: skip
def test_reads_nothing(reply):
    assert read_choice(reply, OPTIONS) is None
    assert not is_bare_choice(reply, OPTIONS)


@pytest.mark.parametrize(
    ("reply", "index"),
    [
        ("3. Hodgkin lymphoma", 2),
        ("The answer is 3.", 2),
        ("1. He is young.\n2. He has nodes.\n\nAnswer: 3", 2),
        ("1. He is young.\n2. He has nodes.", None),
        ("Answer: 3 days of fever", None),
        ("3-methylglutaconic aciduria", None),
        ("2.5", None),
        ("34", None),
        ("5", None),
        ("B", None),
    ],
)
def test_numbered_options(reply, index):
    assert read_choice(reply, OPTIONS, "1234") == index


@pytest.mark.parametrize(
    "options",
    [
        ["B-cell lymphoma", "C. difficile colitis", "A short course", "None of the above"],
        ["Bowel obstruction", "Other bowel obstruction", "Bowel obstruction, partial", "Adhesions [bands]"],
        ["Hepatitis B", "Hepatitis A", "Hepatitis (D)", "Gout or pseudogout."],
        ["单纯放疗", "同期放化疗", "观察", "手术"],
    ],
)
@pytest.mark.parametrize("form", ["{1}", "Answer: {1}", "{0}. {1}", "The answer is {0}) {1}"])
def test_an_options_own_text_is_that_option(options, form):
    replies = [form.format(label, option) for label, option in zip("ABCD", options, strict=True)]
    assert [read_choice(reply, options) for reply in replies] == [0, 1, 2, 3]


def test_a_side_of_the_body_is_no_verdict():
    options = ["Cataract, left eye", "Cataract, right eye", "Glaucoma"]
    assert read_choice("A. Cataract, left eye\nB. Cataract, right eye\nC. Glaucoma", options) is None
    assert read_choice("A is tempting, but C is right.", options) == 2


def test_only_a_label_tells_identical_options_apart():
    options = ["Gout", "Gout", "Asthma"]
    assert read_choice("Gout", options) is None
    assert read_choice("B. Gout", options) == 1


def test_the_pronoun_is_not_the_ninth_label():
    options = [f"Disease {number}" for number in range(10)]
    assert read_choice("Answer: I", options) == 8
    assert read_choice("Answer: I would say B", options) == 1
    assert read_choice("Answer: I would need a biopsy", options) is None


@pytest.mark.parametrize(
    ("reply", "is_bare"),
    [
        ("B\nThe rash and the", True),
        ("**B. Fabry disease**\n\nThe rash and the", True),
        ("The correct answer is B.\nThe rash and the", True),
        ("B. The rash and the", False),
        ("Let me think.\nB", False),
        ("The rash is typical, so the answer is B", False),
        ("A. Gout\nB. Fabry disease\nC. Hodg", False),
        ("A\nWait, the answer is B, since the", False),
    ],
)
def test_bare_choices(reply, is_bare):
    assert is_bare_choice(reply, OPTIONS) is is_bare


def test_reads_what_the_npcbench_scorer_reads(real_data):
    with (real_data / "npcbench-layout" / "extraction_cases.jsonl").open(encoding="utf-8") as rows:
        cases = [case for case in map(json.loads, rows) if case["kind"] == "single" and case["prediction"]]
    misread = []
    for case in cases:
        labels, options = "".join(case["options"]), list(case["options"].values())
        if read_choice(split_reasoning(case["response"]).text, options, labels) != labels.index(case["prediction"]):
            misread.append(case["response"])
    assert len(cases) > 20
    assert misread == ["Answer: a short course is best"]  # which that scorer reads as A
