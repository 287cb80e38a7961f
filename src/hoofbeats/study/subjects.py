"""What clinicians are asked about, what they answer, and what their answers come to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Self

import msgspec

from hoofbeats.records import Message, Record

WINNER, CORRECTION, MATCH = "winner", "correction", "match"


class Kind(StrEnum):
    DIAGNOSIS = "diagnosis"
    RUBRIC = "rubric"
    CASE = "case"
    ARENA = "arena"
    MATCH = "match"
    """A diagnosis that was labelled elsewhere with only a yes or a no."""


class Role(StrEnum):
    RATER = "rater"
    ADJUDICATOR = "adjudicator"


class Rater(Record, frozen=True):
    name: str
    role: Role = Role.RATER


class Criterion(Record, frozen=True):
    text: str
    is_error: bool = False


class Contender(Record, frozen=True):
    """One side in the arena."""

    model: str
    text: str
    reasoning: str = ""
    trace: tuple[dict[str, object], ...] = ()


class Subject(Record, frozen=True):
    """One thing to be labelled. It holds its own copy of the material, so a label outlives any regrading."""

    id: str
    kind: Kind
    private: bool = False
    origin: str = ""
    """The benchmark, the folder of a built set, or the name of an imported file."""
    case_id: str = ""
    cluster: str = ""
    messages: tuple[Message, ...] = ()
    gold: str = ""
    also_accepted: tuple[str, ...] = ()
    prediction: str = ""
    """A diagnosis, or a consultation's answer."""
    scale: str = ""
    """What a yes means, for a match."""
    criteria: tuple[Criterion, ...] = ()
    distractors: tuple[str, ...] = ()
    source_text: str = ""
    contenders: tuple[Contender, ...] = ()
    categories: tuple[str, ...] = ()


class Marking(Record, frozen=True):
    """A clinician's answers about one subject, by question. With none, they could not tell."""

    answers: dict[str, str] = msgspec.field(default_factory=dict)
    borderline: bool = False
    comment: str = ""


class Label(Record, frozen=True):
    id: int
    subject: str
    rater: Rater
    given: float
    via: str
    """`web`, or the name of the imported file."""
    marking: Marking | None
    """None withdraws the label before it."""


@dataclass
class Opinions:
    """The labels that now stand on one subject."""

    subject: Subject
    raters: dict[str, Marking] = field(default_factory=dict)
    adjudication: Marking | None = None

    @classmethod
    def gather(cls, subjects: Mapping[str, Subject], standing: Sequence[Label]) -> dict[str, Self]:
        gathered: dict[str, Self] = {}
        for label in standing:
            assert label.marking
            opinions = gathered.setdefault(label.subject, cls(subjects[label.subject]))
            if label.rater.role is Role.RATER:
                opinions.raters[label.rater.name] = label.marking
            elif label.marking.answers:
                opinions.adjudication = label.marking
        return gathered

    @property
    def markings(self) -> list[Marking]:
        """The adjudicator's first."""
        return [*filter(None, [self.adjudication]), *self.raters.values()]

    def given(self, question: str) -> dict[str, str]:
        """Each rater's answer, before any adjudication."""
        return {name: marking.answers[question] for name, marking in self.raters.items() if question in marking.answers}

    def votes(self, question: str) -> list[str]:
        """The adjudicator's answer, or else every rater's."""
        if self.adjudication and question in self.adjudication.answers:
            return [self.adjudication.answers[question]]
        return list(self.given(question).values())

    def answer(self, question: str) -> str | None:
        """The answer that nobody contests, even if only one rater gave it."""
        votes = set(self.votes(question))
        return votes.pop() if len(votes) == 1 else None

    def settled(self, question: str) -> str | None:
        """The adjudicator's answer, or one that two or more raters gave and none contests."""
        adjudicated = self.adjudication is not None and question in self.adjudication.answers
        return self.answer(question) if adjudicated or len(self.votes(question)) > 1 else None

    @property
    def disputed(self) -> list[str]:
        """The questions on which raters differ. In the arena only the winner is worth a third opinion."""
        asked = dict.fromkeys(question for marking in self.raters.values() for question in marking.answers)
        contested = [WINNER] if self.subject.kind is Kind.ARENA else asked
        return [question for question in contested if len(set(self.given(question).values())) > 1]

    @property
    def is_waiting(self) -> bool:
        return any(self.answer(question) is None for question in self.disputed)
