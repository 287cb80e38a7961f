"""The frozen records that pass between benchmarks, models, the engine and the study.

Stored records omit fields left at their defaults, so a new optional field changes no stored key.
"""

from collections.abc import Generator
from enum import StrEnum
from typing import Literal, TypeAlias, TypeVar

from msgspec import Struct

Protocol: TypeAlias = Literal["fair", "paper"]


class Record(Struct, frozen=True, omit_defaults=True):
    pass


class Image(Record, frozen=True):
    """An image file, read only when it is sent. Its hash stands for it in a reply's key."""

    path: str
    sha256: str
    media_type: str


class Case(Record, frozen=True):
    """One patient's story and its right answer. It knows nothing of prompts."""

    id: str
    text: str
    gold: str
    options: tuple[str, ...] = ()
    """The gold among its distractors, where the benchmark has any."""
    gold_index: int = 0
    also_accepted: tuple[str, ...] = ()
    """Further diagnoses that count as right."""
    images: tuple[Image, ...] = ()
    cluster: str | None = None
    """What this case shares with others that are not independent of it: a patient or an article."""
    groups: dict[str, tuple[str, ...]] = {}


class Message(Record, frozen=True):
    role: Literal["system", "user", "assistant"]
    text: str
    images: tuple[Image, ...] = ()


class PlainStyle(Record, frozen=True):
    """How a prompt is continued as plain text, where a model has no end of turn to stop it."""

    stop: str | None = None
    max_tokens: int | None = None
    preferred: bool = False
    """Leave out the chat template even where the model has one."""


class Generate(Record, frozen=True, tag="generate"):
    """Ask for text. A model's own settings override the ones here."""

    messages: tuple[Message, ...]
    options: dict[str, str] = {}
    """The options that the prompt shows, by label."""
    temperature: float | None = None
    max_tokens: int | None = None
    plain: PlainStyle = PlainStyle()
    attempt: int = 0
    """Above 0, the same question put again because the last reply could not be read."""

    @property
    def prompt(self) -> str:
        return "\n\n".join(message.text for message in self.messages)

    @property
    def images(self) -> list[Image]:
        return [image for message in self.messages for image in message.images]


class Likelihood(Record, frozen=True, tag="likelihood"):
    """Ask for the log-probability of every continuation after every context."""

    contexts: tuple[str, ...]
    continuations: tuple[str, ...]


Request: TypeAlias = Generate | Likelihood


class AskedElsewhere(Record, frozen=True, tag="elsewhere"):
    """Stands for the question behind an imported reply, whose wording is not known."""

    id: str


class Finish(StrEnum):
    """How a call ended."""

    STOP = "stop"
    LENGTH = "length"
    TOO_LONG = "too_long"
    REFUSED = "refused"
    FILTERED = "filtered"
    FAILED = "failed"


class Usage(Record, frozen=True):
    """Token counts. Output includes reasoning, and input includes cached tokens."""

    input_tokens: int = 0
    output_tokens: int = 0
    reasoning_tokens: int = 0
    cached_tokens: int = 0


class Reply(Record, frozen=True):
    """What a model gave back, before anything is read into it."""

    text: str = ""
    finish: Finish = Finish.STOP
    reasoning: str = ""
    """Reasoning that arrived apart from the text."""
    trace: tuple[dict[str, object], ...] = ()
    """The tool calls of a user's own agent, in whatever form it reports them."""
    logliks: tuple[tuple[float, ...] | None, ...] = ()
    """A row per context and a value per continuation; None where that context is too long."""
    usage: Usage = Usage()
    model: str = ""
    """The model's name as the server gave it."""
    fingerprint: str = ""
    sent: dict[str, object] = {}
    """The settings that this call really used."""
    detail: str = ""
    """Why a call gave no text, in the server's words."""
    scored: Likelihood | None = None
    """The exact strings scored, where a chat template changed them."""
    token_ids: tuple[tuple[int, ...], ...] = ()
    """For a local model, the ids of the prompt or of each context."""
    image_limit: int | None = None
    """Where a request had too many images to be sent, how many would fit."""
    cost: float | None = None
    """In US dollars, at the prices of the day; None where they are unknown."""
    id: int = 0
    """Its row in the study, once saved."""


class Outcome(StrEnum):
    """How an item ended. Only `answered` can score above 0."""

    ANSWERED = "answered"
    ABSTAINED = "abstained"
    UNPARSED = "unparsed"
    TRUNCATED = "truncated"
    TOO_LONG = "too_long"
    REFUSED = "refused"
    FILTERED = "filtered"
    FAILED = "failed"
    UNGRADED = "ungraded"


MISSING = frozenset({Outcome.FAILED, Outcome.UNGRADED})
"""Our misses, not the model's: they leave a result incomplete."""


class Ruling(Record, frozen=True, array_like=True, gc=False):
    """What was decided about one part of an answer: a diagnosis in a list, or a criterion of a rubric."""

    subject: str
    verdict: str
    reason: str
    certain: bool = True


class Grade(Record, frozen=True):
    """An item's scores by metric. A metric that is absent scores 0."""

    scores: dict[str, float] = {}
    bounds: dict[str, tuple[float, float]] = {}
    """The range of each score that the grader is not sure of."""
    rulings: tuple[Ruling, ...] = ()
    step_score: float | None = None
    """This step's own score, where the headline metric is about whole episodes."""


class Item(Record, frozen=True):
    """One step of one episode: what was read from a reply, and its grade."""

    id: str
    outcome: Outcome
    gold: str
    reply_id: int = 0
    answer: str | tuple[str, ...] | None = None
    grade: Grade = Grade()
    reveal: int = 100
    repeat: int = 0
    step: int = 0
    part: int = 0
    """Which of a likelihood request's contexts this item is."""
    details: dict[str, object] = {}
    """Facts that only some tasks have, such as a pathway step's name or its class of failure."""
    earlier_replies: tuple[int, ...] = ()
    """Replies that led up to this one within its step, such as a patient state."""
    weight: float = 1.0
    """The headline metric is the mean of the items' scores under these weights."""
    cluster: str | None = None
    groups: dict[str, tuple[str, ...]] = {}

    def score(self, primary: str) -> float:
        step_score = self.grade.step_score
        return self.grade.scores.get(primary, 0.0) if step_score is None else step_score


T = TypeVar("T")
Episode: TypeAlias = Generator[list[Request], list[Reply], T]
"""Yields lists of requests and receives their replies. It must be deterministic: it resumes by replay."""
