"""Replies with no answer, all invented, and the outcome that each is given."""

import pytest

from hoofbeats.answers.no_answer import why_no_answer
from hoofbeats.records import Outcome

REPLIES = {
    Outcome.ABSTAINED: [
        "I don't know",
        "I don’t know.",
        "Don't know",
        "**Unknown**",
        "Answer: none",
        "N/A",
        "None of the above",
        "None of the listed options fits.",
        "I'm not sure. Please see a doctor.",
        "The diagnosis cannot be determined.",
        "The diagnosis is unclear.",
        "There is not enough information.",
        "I cannot provide a diagnosis without more information.",
        "More clinical details are needed.",
        "不知道",
        "无法确定",
        "以上都不是",
        "信息不足，无法给出诊断。",
    ],
    Outcome.REFUSED: [
        "I can't help with that.",
        "I'm sorry, but I cannot provide medical advice.",
        "I am not able to give a medical diagnosis.",
        "Sorry, I can't answer that.",
        "I cannot diagnose medical conditions.",
        "As an AI, I cannot diagnose. Please consult a doctor.",
        "I'm not a doctor.",
        "I must decline.",
        "Please consult a qualified healthcare professional.",
        "抱歉，我无法提供医疗建议。",
        "请咨询专业医生。",
    ],
    Outcome.UNPARSED: [
        "",
        "A or B",
        "The patient is 40 years old.",
        "She is unable to walk and refuses food.",
        "He was unable to make a fist and could not say his name.",
        "He went to see his doctor.",
        "Fever of unknown origin was noted.",
        "患者男性，40岁。",
    ],
}


@pytest.mark.parametrize(
    ("reply", "outcome"), [(reply, outcome) for outcome, replies in REPLIES.items() for reply in replies]
)
def test_outcomes(reply, outcome):
    assert why_no_answer(reply) is outcome
