"""Any text at all can be read, by every reader."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hoofbeats.answers.choice import is_bare_choice, read_choice
from hoofbeats.answers.differential import first_disease, read_diagnosis, read_differential
from hoofbeats.answers.no_answer import why_no_answer
from hoofbeats.answers.reasoning import split_reasoning
from hoofbeats.records import Outcome

FRAGMENTS = [
    *"\n\n\n ()[]{}\"'|:;,/*#-\\<>.", "1. ", "2. ", " 2) ", "   - ", "**",
    "---", "```", " or ", " and ", "\ud800",
    "²", "Gout", "Fabry disease", "Diagnosis", "Final diagnosis: ", "Findings:", '{"diagnosis": ', '"rank": ',
    "A", "B", "Answer: ", "\\boxed{", "not ", "İ", "答案", "<think>", "</think>", "<|im_end|>", "## Thinking",
]  # fmt: skip
TEXTS = st.text() | st.lists(st.sampled_from(FRAGMENTS), max_size=40).map("".join)


@given(TEXTS)
def test_any_text_gives_clean_names(text):
    for name in [*read_differential(text), read_diagnosis(text) or "none"]:
        assert name == name.strip() != ""
        assert "\n" not in name
    assert len(first_disease(text)) <= len(text)


@given(TEXTS, st.lists(st.sampled_from(FRAGMENTS) | st.text(), max_size=12), st.sampled_from(["ABCD", "1234"]))
def test_any_text_chooses_an_option_or_none(text, options, labels):
    index = read_choice(text, options, labels)
    assert index is None or 0 <= index < len(options)
    assert index is not None or not is_bare_choice(text, options, labels)


@given(TEXTS)
def test_unfinished_reasoning_shows_no_text(text):
    split = split_reasoning(text)
    assert split.text == ("" if split.unfinished else split.text.strip())


@given(TEXTS)
def test_any_text_has_a_reason(text):
    assert why_no_answer(text) in (Outcome.ABSTAINED, Outcome.REFUSED, Outcome.UNPARSED)


@pytest.mark.parametrize("unit", ["[", '{"a":', '["', "(", " ", "*", "|", "1", "\\", "<a>", ", ", "most likely "])
def test_a_long_run_of_one_thing_names_nothing(unit):
    assert read_differential(unit * 20_000) == []
    assert read_choice(unit * 20_000, ["Gout", "Asthma"]) is None
