"""Every reader of replies takes any text. `bench/reader_speed.py` shows how their time grows."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hoofbeats.answers.differential import read_diagnosis, read_differential
from hoofbeats.benchmarks.npcbench.keys import CarePathStage, MriSequence, Slide, Stage, Structure
from hoofbeats.benchmarks.pathways.keys import OneOption, SeveralOptions
from hoofbeats.benchmarks.pathways.written import ShortAnswer
from hoofbeats.benchmarks.visible import Visible
from hoofbeats.grading.judge import read_object
from hoofbeats.grading.rubric import Verdict
from hoofbeats.records import Reply

OPTIONS = {"A": "Surgery", "B": "Radiotherapy"}
KEYS = [
    OneOption(OPTIONS, ["A"]),
    SeveralOptions(OPTIONS, "AB"),
    Slide("1"),
    MriSequence(OPTIONS, ["平扫", "增强"], "A"),
    Structure(["clivus", "atlas"], "clivus"),
    Stage("N1"),
    CarePathStage("T3", {"斜坡": 1}),
    ShortAnswer(["Surgery"]),
]
UNITS = [
    *"{}[]()\"\\\n ,*#<1", "A, ", "T3 ", "N1",
    "Answer: ", "答案是", "\\boxed{", "<answer>", "<think>", "</think>", "not ",
    '{"T_stage":', '{"a":1}', '{"structure_id":', '"structure_invasion":', "NaN", "斜坡", "carcinoma ", "1. Gout\n",
]  # fmt: skip


def read_every_way(text):
    visible = Visible.of(Reply(text))
    read_differential(visible.text), read_diagnosis(visible.text), read_object(text, Verdict)
    return [reading for key in KEYS for reading in (key.read(visible), key.read_officially(text)) if reading]


@given(st.text() | st.lists(st.sampled_from(UNITS), max_size=30).map("".join))
def test_any_text_gives_an_answer_or_none(text):
    assert all(reading.answer is None or isinstance(reading.answer, str) for reading in read_every_way(text))


@pytest.mark.parametrize("unit", UNITS)
def test_a_looping_reply_gives_an_answer_or_none(unit):
    readings = read_every_way(unit * 2_000)
    assert readings
    assert all(reading.answer is None or isinstance(reading.answer, str) for reading in readings)
