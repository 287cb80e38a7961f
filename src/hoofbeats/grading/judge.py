"""A model that grades. Its calls go through the engine, so they are saved, retried and resumed like any other."""

import json
from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

import msgspec

from hoofbeats.answers.reasoning import split_reasoning
from hoofbeats.engine import Engine, Job
from hoofbeats.errors import InputError
from hoofbeats.models import Backend
from hoofbeats.models.baselines import Baseline
from hoofbeats.records import Episode, Finish, Generate, Message

V = TypeVar("V")
ATTEMPTS = 3
"""New calls that one run spends on a question whose verdicts cannot be read."""
_REMINDER = "\n\nAn earlier reply could not be read. Reply with the one JSON object and nothing else."


class Question(NamedTuple, Generic[V]):
    prompt: str
    read: Callable[[str], V | None]
    """The verdict in a reply's visible text, or None if it holds no clear one."""
    temperature: float | None = None


class Judge:
    def __init__(self, backend: Backend, engine: Engine) -> None:
        if isinstance(backend, Baseline):
            raise InputError(f"{backend.label} reads nothing, so it cannot judge. Name a model.")
        self.backend = backend
        self._engine = engine
        self._last_earlier_reply = engine.last_reply_id()

    @property
    def description(self) -> dict[str, object]:
        return {"label": self.backend.label, **self.backend.identity}

    def check(self) -> None:
        self._engine.check(self.backend)

    def ask(self, questions: Sequence[Question[V]], title: str = "Judge") -> list[V | None]:
        """A verdict for each question; None where the judge gave none."""
        if not questions:
            return []
        jobs = (Job(self._episode(question)) for question in questions)
        return self._engine.run(self.backend, jobs, len(questions), f"{title} {self.backend.label}")

    def _episode(self, question: Question[V]) -> Episode[V | None]:
        attempt = spent = 0
        while spent < ATTEMPTS:
            message = Message("user", question.prompt + (_REMINDER if attempt else ""))
            (reply,) = yield [Generate((message,), temperature=question.temperature, attempt=attempt)]
            if reply.finish is Finish.FAILED:
                break
            if reply.finish is Finish.STOP and (verdict := question.read(split_reasoning(reply.text).text)) is not None:
                return verdict
            attempt += 1
            # Attempts saved by earlier runs cost nothing, so each run gets its own.
            spent += reply.id > self._last_earlier_reply
        return None


def read_object(text: str, shape: type[V]) -> V | None:
    """The one JSON object in a reply, fenced or not. Two objects, or a repeated key, are no verdict."""

    def without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
        fields = {key.lower(): value for key, value in pairs}
        if len(fields) < len(pairs):
            raise ValueError("repeated key")
        return fields

    try:
        found = json.loads(text[text.find("{") : text.rfind("}") + 1], object_pairs_hook=without_repeats)
        return msgspec.convert(found, shape)
    except (ValueError, RecursionError, msgspec.ValidationError):
        return None
