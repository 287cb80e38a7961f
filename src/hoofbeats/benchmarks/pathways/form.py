"""The general form of a pathway: one patient's steps. A single question is a pathway of one step."""

from enum import Enum, auto
from typing import NamedTuple, TypeAlias

from msgspec import field

from hoofbeats.benchmarks.pathways.keys import Key
from hoofbeats.inputs.volumes import Volume
from hoofbeats.records import Image, Record

Picture: TypeAlias = str | Volume
"""An image file as the data names it, or a volume to cut into slices."""


class Role(Enum):
    """What a stretch of a prompt is, which decides what a control may do to it."""

    FRAME = auto()
    """Wording that says nothing of the patient."""
    CONTEXT = auto()
    """About the patient, and always shown."""
    HISTORY = auto()
    """One entry of the record from before this step."""
    EVIDENCE = auto()
    """One fact that is new at this step."""
    QUESTION = auto()
    OPTIONS = auto()
    """The options, and the request to choose among them."""


class Part(NamedTuple):
    role: Role
    text: str


class Step(Record, frozen=True):
    id: str
    key: Key
    """The right answer. It is kept apart from `parts`, which are all that a model reads."""
    parts: tuple[Part, ...] = ()
    """The prompt, in which `{{NAME}}` stands for something that the model answered earlier."""
    name: str = ""
    kind: str = "care"
    """Steps of one kind share an accuracy and a majority answer."""
    is_diagnosis: bool = False
    time: str = ""
    pictures: tuple[Picture, ...] = ()
    images: tuple[Image, ...] = ()
    """The pictures, once they have been found and hashed."""
    refers_to: tuple[str, ...] = ()
    """The earlier steps whose answers the prompt needs."""
    rests_on: tuple[str, ...] = ()
    """The earlier steps that must be right for this answer to count as grounded."""
    care_for: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The answers that each possible diagnosis would call for."""


class Pathway(Record, frozen=True):
    id: str
    steps: tuple[Step, ...]
    patient: str | None = None
    """Set where several pathways may be about one patient."""
    groups: dict[str, tuple[str, ...]] = field(default_factory=dict)

    @property
    def cluster(self) -> str:
        return self.patient or self.id
