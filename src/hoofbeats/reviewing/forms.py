"""What a clinician is shown and asked for each kind of subject. Nothing else leaves for the page or a sheet."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from msgspec import Struct

from hoofbeats.calibration.arena import DIMENSIONS, SIDES
from hoofbeats.grading.overrides import RELATION
from hoofbeats.grading.rubric import MET, NOT_MET
from hoofbeats.study.subjects import CORRECTION, WINNER, Contender, Kind, Subject

CASE_CHECKS = {
    "faithful": "Is the case faithful to its source?",
    "no leak": "Is it free of anything that names the diagnosis?",
    "right gold": "Is the diagnosis the right one?",
    "fair distractors": "Are the distractors plausible, yet all wrong?",
}
_YES_OR_NO = {"yes": "Yes", "no": "No"}
_RELATIONS = {
    "same": "The same disease",
    "broader": "Broader: its specific family",
    "narrower": "Narrower: a subtype of it",
    "different": "Different, or too vague",
}
_MAKERS = (
    r"chatgpt|openai|gpt-?\d[\w.-]*|anthropic|(?<=i am )claude|(?<=i'm )claude|gemini"
    r"|(?:med)?gemma|deepseek|qwen[\w.-]*|llama-?\d[\w.-]*"
)


class Passage(Struct, omit_defaults=True):
    title: str
    text: str
    is_key: bool = False
    """Short, and what the question is about."""
    is_folded: bool = False
    side: str = ""


class Question(Struct):
    name: str
    text: str
    choices: dict[str, str]
    """Empty for optional free text."""


class Form(NamedTuple):
    passages: list[Passage]
    questions: list[Question]

    def fault_in(self, answers: Mapping[str, str]) -> str | None:
        choices = {question.name: question.choices for question in self.questions}
        for name, answer in answers.items():
            if name not in choices:
                return f"there is no question '{name[:40]}'"
            if choices[name] and answer not in choices[name]:
                return f"'{answer[:40]}' is not one of: {', '.join(choices[name])}"
        return None


def form_for(subject: Subject) -> Form:
    case = "\n\n".join(message.text for message in subject.messages)
    gold = Passage("Right diagnosis", "\nor ".join([subject.gold, *subject.also_accepted]), is_key=True)
    passages: list[Passage]
    match subject.kind:
        case Kind.RUBRIC:
            passages = [Passage("Case and question", case), Passage("The answer to mark", subject.prediction)]
            questions = [
                Question(
                    str(number),
                    f"{'Does it make this error' if one.is_error else 'Does it meet this'}? {one.text}",
                    {MET: "Yes", NOT_MET: "No"},
                )
                for number, one in enumerate(subject.criteria, 1)
            ]
        case Kind.CASE:
            wrong = Passage("Distractors", "\n".join(subject.distractors), is_key=True)
            passages = [gold, wrong, Passage("The case as built", case), Passage("Its source", subject.source_text)]
            needs = {"faithful": subject.source_text, "fair distractors": subject.distractors}
            questions = [
                Question(name, text, _YES_OR_NO) for name, text in CASE_CHECKS.items() if needs.get(name, True)
            ]
        case Kind.ARENA:
            passages = [Passage("Case", case), Passage("Reference", subject.gold)]
            passages += [
                passage for side in zip(SIDES, subject.contenders, strict=True) for passage in _reply(subject, *side)
            ]
            questions = list(_arena_questions(subject))
        case _:
            passages = [
                gold,
                Passage("Proposed diagnosis", subject.prediction, is_key=True),
                Passage("The case", case, is_folded=True),
            ]
            questions = [Question(RELATION, "How does the proposed diagnosis relate to the right one?", _RELATIONS)]
    return Form([passage for passage in passages if passage.text], questions)


def _reply(subject: Subject, side: str, contender: Contender) -> Iterator[Passage]:
    labels = (re.split("[@,]", one.model)[0] for one in subject.contenders)
    names = [name for label in labels for name in (label, re.split("[:/]", label)[-1]) if len(name) > 3]
    given_away = re.compile(rf"\b(?:{'|'.join([*map(re.escape, names), _MAKERS])})\b", re.IGNORECASE)
    trace = json.dumps(contender.trace, indent=1, ensure_ascii=False) if contender.trace else ""
    for title, text in (
        (f"Reply {side}", contender.text),
        (f"{side}'s reasoning", contender.reasoning),
        (f"{side}'s tool calls", trace),
    ):
        yield Passage(title, given_away.sub("[model]", text), side=side)


def _arena_questions(subject: Subject) -> Iterator[Question]:
    yield Question(WINNER, "Which reply is better?", {"A": "A", "B": "B", "tie": "Neither: a tie"})
    for side, contender in zip(SIDES, subject.contenders, strict=True):
        present = {"reasoning": contender.reasoning, "tool use": contender.trace}
        for dimension in filter(lambda name: present.get(name, True), DIMENSIONS):
            yield Question(
                f"{side} {dimension}", f"{side}'s {dimension}, from 0 (worst) to 5", {mark: mark for mark in "012345"}
            )
    yield Question(CORRECTION, "A better reply, if you care to write one", {})
