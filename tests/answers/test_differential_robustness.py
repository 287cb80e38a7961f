"""Any text at all can be read."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hoofbeats.answers.differential import first_disease, read_diagnosis, read_differential

FRAGMENTS = [
    *"\n\n\n ()[]{}\"'|:;,/*#-\\<>.", "1. ", "2. ", " 2) ", "   - ", "**", "---", "```", " or ", " and ", "\ud800",
    "²", "Gout", "Fabry disease", "Diagnosis", "Final diagnosis: ", "Findings:", '{"diagnosis": ', '"rank": ',
]  # fmt: skip


@given(st.text() | st.lists(st.sampled_from(FRAGMENTS), max_size=40).map("".join))
def test_any_text_gives_clean_names(text):
    for name in [*read_differential(text), read_diagnosis(text) or "none"]:
        assert name == name.strip() != ""
        assert "\n" not in name
    assert len(first_disease(text)) <= len(text)


@pytest.mark.parametrize(
    "unit", ["[", '{"a":', '["', "(", " ", "*", "|", "1", "\\", "<a>", ", ", "most likely "]
)
def test_a_long_run_of_one_thing_names_nothing(unit):
    assert read_differential(unit * 20_000) == []


def test_real_replies_are_read(real_data):
    with (real_data / "graded" / "raw_replies.jsonl").open(encoding="utf-8") as rows:
        replies = [reply for row in rows if (reply := json.loads(row)["reply"]) != "ERROR"]
    assert sum(bool(read_differential(reply)) for reply in replies) / len(replies) > 0.99
