"""The controls' names, and those controls that change what a pathway shows before any of it is asked."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Self

from msgspec.structs import replace

from hoofbeats.benchmarks.pathways.form import Part, Pathway, Role, Step
from hoofbeats.benchmarks.pathways.keys import OneOption
from hoofbeats.benchmarks.pathways.thinning import recounted
from hoofbeats.benchmarks.pathways.wording import joined, request_for
from hoofbeats.benchmarks.pathways.written import ShortAnswer
from hoofbeats.digests import seeded_number
from hoofbeats.errors import InputError
from hoofbeats.records import Image

NO_IMAGES = "no-images"
OTHER_IMAGES = "other-images"
GROUNDED = "grounded"
SNAPSHOT = "snapshot"
SHUFFLED = "shuffled"
GOLD_DIAGNOSIS = "gold-diagnosis"
OWN_HISTORY = "own-history"
NO_OPTIONS = "no-options"
WITHHOLD = "withhold"
STATE = "state"

ON_IMAGES = (NO_IMAGES, OTHER_IMAGES, WITHHOLD)
"""These take evidence away."""

_WITHHELD_BY_DEFAULT = 50
_TIME_MARKS = re.compile(r"\A- (?:\[[^\]\n]*\] ?)+")
_ABOUT_THE_OPTIONS = re.compile(
    r"\b(?:(?:all|none|both|neither) of the above|of the following|of these|except|which statement)\b"
    r"|以上|上述[都均]|下列|以下|下面|除外|哪[一]?项",
    re.I,
)


class Control(NamedTuple):
    name: str | None
    percent: int = _WITHHELD_BY_DEFAULT

    @classmethod
    def parse(cls, text: str | None) -> Self:
        """From a name, or `withhold=PERCENT`."""
        name, equals, percent = (text or "").partition("=")
        if name != WITHHOLD or not equals:
            return cls(text)
        if not re.fullmatch(r"(?:[1-9][0-9]?|100)%?", percent):
            raise InputError(f"--control {text}: give a whole percentage from 1 to 100, as in {WITHHOLD}=30.")
        return cls(name, int(percent.removesuffix("%")))


def each_step(pathway: Pathway, change: Callable[[Step], Step]) -> Pathway:
    return replace(pathway, steps=tuple(map(change, pathway.steps)))


def has(role: Role, step: Step) -> bool:
    return any(part.role is role for part in step.parts)


def as_snapshot(step: Step) -> Step:
    """The history without its times."""
    parts = (
        part._replace(text=_TIME_MARKS.sub("- ", part.text)) if part.role is Role.HISTORY else part
        for part in step.parts
    )
    return replace(step, parts=tuple(parts))


def shuffled(step: Step, seed: int) -> Step:
    """The history in another order. Each entry keeps its time."""
    entries = [part for part in step.parts if part.role is Role.HISTORY]
    order = sorted(entries, key=lambda entry: seeded_number(seed, step.id, entry.text))
    moved = iter(order[1:] + order[:1] if order == entries else order)
    return replace(step, parts=tuple(next(moved) if part.role is Role.HISTORY else part for part in step.parts))


def can_lose_options(step: Step) -> bool:
    """Whether a question with one answer still makes sense without its options."""
    if not isinstance(step.key, OneOption) or not has(Role.OPTIONS, step):
        return False
    question = joined([part for part in step.parts if part.role is Role.QUESTION])
    return not any(map(_ABOUT_THE_OPTIONS.search, [question, *map(step.key.in_words, step.key.accepted)]))


def without_options(step: Step) -> Step:
    if not can_lose_options(step):
        return step
    key = step.key
    wrong = [text for label, text in key.options.items() if label not in key.accepted]
    parts = (*(part for part in step.parts if part.role is not Role.OPTIONS), Part(Role.QUESTION, request_for("short")))
    return replace(step, key=ShortAnswer([*map(key.in_words, key.accepted)], wrong), parts=parts)


def with_share_withheld(pathway: Pathway, percent: int, seed: int) -> Pathway:
    """A fact or an image that is withheld from one step is withheld from all."""
    facts = (Role.HISTORY, Role.EVIDENCE)
    pieces = {part.text for step in pathway.steps for part in step.parts if part.role in facts}
    pieces |= {_piece(step, at) for step in pathway.steps for at in range(len(step.images))}
    # Rounding up or down by lot keeps the share right over patients who have few pieces.
    count = (percent * len(pieces) + seeded_number(seed, pathway.id) % 100) // 100
    withheld = set(sorted(pieces, key=lambda piece: seeded_number(seed, pathway.id, piece))[:count])

    def reduced(step: Step) -> Step:
        parts = tuple(part for part in step.parts if part.role not in facts or part.text not in withheld)
        images = [image for at, image in enumerate(step.images) if _piece(step, at) not in withheld]
        return with_images(replace(step, parts=parts), images)

    return each_step(pathway, reduced)


def _piece(step: Step, position: int) -> str:
    return f"{step.id} image {position}"


def with_images(step: Step, images: Sequence[Image]) -> Step:
    if tuple(images) == step.images:
        return step
    parts = tuple(part._replace(text=recounted(part.text, images)) for part in step.parts)
    return replace(step, parts=parts, images=tuple(images))


class Donors:
    """For each step with images, the same kind of step in another patient."""

    def __init__(self, pathways: Iterable[Pathway], seed: int) -> None:
        self._seed = seed
        self._steps: dict[object, list[tuple[str, Step]]] = defaultdict(list)
        for pathway in pathways:
            for step in filter(lambda step: step.pictures, pathway.steps):
                for likeness in self._likenesses(step):
                    self._steps[likeness].append((pathway.cluster, step))

    def of(self, pathway: Pathway, step: Step) -> Step | None:
        """The most alike that has other images, drawn by the seed."""
        for likeness in self._likenesses(step):
            steps = self._steps[likeness]
            first = seeded_number(self._seed, step.id)
            for offset in range(len(steps)):
                patient, other = steps[(first + offset) % len(steps)]
                if patient != pathway.cluster and other.pictures != step.pictures:
                    return other
        return None

    @staticmethod
    def _likenesses(step: Step) -> tuple[object, ...]:
        # A prompt that describes one layout of images should get the same layout.
        return (step.name, re.sub(r"\d+", "", joined(step.parts))), (step.name, step.kind), step.kind, None
