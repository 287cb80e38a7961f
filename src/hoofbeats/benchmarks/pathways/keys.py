"""Answer keys. Each knows a right answer, how to read a reply to its question, and how to mark what was read."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Self

from hoofbeats.answers.choice import read_choice, read_cut_off_choice
from hoofbeats.answers.official import parse_option, parse_option_set
from hoofbeats.answers.several import read_choices
from hoofbeats.benchmarks.visible import Visible
from hoofbeats.grading.graders import Graders
from hoofbeats.records import Grade

NO_ANSWER = "(no answer)"


class Reading(NamedTuple):
    answer: str | None
    status: str = ""
    """The official parser's code, where it did the reading."""
    findings: Mapping[str, bool] | None = None
    """What the reply reports beside its answer."""


class Mark(NamedTuple):
    right: bool
    grade: Grade = Grade()
    """Any further scores, doubts and rulings."""
    graded: bool = True
    """False where a judge's verdict is missing."""
    failure: str | None = None
    """The class of failure, where the answer alone settles it."""
    details: Mapping[str, object] = {}


class Sheet(NamedTuple):
    """An answer that is to be marked, with the question that it answers."""

    prompt: str
    reading: Reading


class Key(ABC):
    gold: str
    options: Mapping[str, str] = {}
    """Those that the prompt shows, by label."""
    request: ClassVar[str] = "short"
    """Which built-in wording asks for this kind of answer."""

    @abstractmethod
    def read(self, visible: Visible) -> Reading:
        """As a careful person would."""

    def read_officially(self, reply: str) -> Reading | None:
        """As NPCBench's scorer would; None if it has no rule for this kind of answer."""
        return None

    def mark(self, reading: Reading) -> Mark:
        return Mark(reading.answer in self.accepted)

    @classmethod
    def mark_all(cls, work: Sequence[tuple[Self, Sheet]], graders: Graders) -> list[Mark]:
        """Together, so that a judge can work in bulk."""
        return [key.mark(sheet.reading) for key, sheet in work]

    @classmethod
    def graded_by(cls, graders: Graders) -> dict[str, Any]:
        return {}

    @property
    def accepted(self) -> Sequence[str]:
        """Every right answer."""
        return (self.gold,)

    def truth(self) -> Reading:
        return Reading(self.accepted[0])

    def is_grounded(self, reading: Reading) -> bool:
        """Whether the findings reported with an answer bear it out."""
        return True

    def in_words(self, answer: str) -> str:
        """An answer as it would read without its question."""
        return self.options.get(answer, answer)

    def fills(self, name: str, reading: Reading) -> dict[str, str]:
        """What later prompts' placeholders become, given the answer to this step."""
        return {name: NO_ANSWER if reading.answer is None else self.in_words(reading.answer)}

    def reply_with(self, answer: str) -> str:
        """A reply that every reader takes for this answer."""
        return answer


class OneOption(Key):
    request = "one"

    def __init__(self, options: Mapping[str, str], accepted: Sequence[str]) -> None:
        self.options = options
        self.gold = " or ".join(accepted)
        self._accepted = accepted

    @property
    def accepted(self) -> Sequence[str]:
        return self._accepted

    def read(self, visible: Visible) -> Reading:
        return self.read_among(list(self.options.values()), visible)

    def read_among(self, texts: Sequence[str], visible: Visible) -> Reading:
        labels = "".join(self.options)
        index = (read_cut_off_choice if visible.ended else read_choice)(visible.text, texts, labels)
        return Reading(None if index is None else labels[index])

    def read_officially(self, reply: str) -> Reading | None:
        return Reading(*parse_option(reply, self.options))


class SeveralOptions(Key):
    """Only the exact set is right."""

    request = "several"

    def __init__(self, options: Mapping[str, str], labels: Collection[str]) -> None:
        self.options = options
        self.gold = ",".join(sorted(labels))

    def read(self, visible: Visible) -> Reading:
        labels = "".join(self.options)
        # A list that was cut off may have been about to go on.
        chosen = None if visible.ended else read_choices(visible.text, list(self.options.values()), labels)
        return Reading(",".join(sorted(labels[index] for index in chosen)) if chosen else None)

    def read_officially(self, reply: str) -> Reading | None:
        return Reading(*parse_option_set(reply, self.options))

    def in_words(self, answer: str) -> str:
        return "; ".join(self.options[label] for label in answer.split(","))
