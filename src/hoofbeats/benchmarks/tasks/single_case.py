"""What the tasks on single cases share: the prompt, the cuts, and rows that must be set aside."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from hoofbeats.benchmarks import prompts
from hoofbeats.benchmarks.base import A, Adopt, Source, Task
from hoofbeats.benchmarks.options import is_real_diagnosis
from hoofbeats.benchmarks.predictions import read_predictions
from hoofbeats.benchmarks.reveal import Revealer
from hoofbeats.benchmarks.setup import WHOLE_CASE, Setup
from hoofbeats.benchmarks.visible import NO_REPLY
from hoofbeats.errors import InputError
from hoofbeats.inputs.tables import Columns, Row
from hoofbeats.models import Ability
from hoofbeats.records import Case, Episode, Generate, Item, Message, Outcome, Reply

NO_CASE = "no-case"
NO_IMAGES = "no-images"
_NO_DETAILS: dict[str, object] = {}
_WITHHELD = "(not shown)"


class CaseTask(Task[Case, A]):
    can_reveal = True
    has_diagnoses = True
    prompt_fields: tuple[str, ...] = ("case",)

    def __init__(self, name: str, source: Source, cases: Sequence[Case], setup: Setup) -> None:
        self.as_in_paper = setup.protocol == "paper"
        self._published = cases
        if any(case.images for case in cases):
            self.controls = (*self.controls, NO_IMAGES)
        super().__init__(name, source, cases, setup)
        self.shows_images = setup.control not in (NO_CASE, NO_IMAGES) and any(case.images for case in self.cases)
        if self.shows_images:
            self.needs |= {Ability.IMAGES}
        self.template = self.choose_prompt()
        self.prompt = self.template.record()
        self._revealer = Revealer(setup)

    @property
    def published(self) -> Sequence[Case]:
        return self._published

    @abstractmethod
    def prompt_name(self) -> str: ...

    def choose_prompt(self) -> prompts.Prompt:
        if self.setup.prompt:
            return prompts.from_file(self.setup.prompt, self.prompt_fields)
        return prompts.built_in(self.prompt_name())

    def usable(self, cases: Sequence[Case]) -> Sequence[Case]:
        kept = []
        for case in cases:
            if fault := self.obstacle(case) or (not self.as_in_paper and self.fault(case)):
                self.set_aside.setdefault(fault, []).append(case.id)
            else:
                kept.append(case)
        return kept

    def obstacle(self, case: Case) -> str | None:
        """Why no protocol can ask this row."""
        return None

    def fault(self, case: Case) -> str | None:
        """Why the fair protocol does not ask this row."""
        if not is_real_diagnosis(case.gold):
            return "no real gold"
        return "empty case" if self.setup.asking and not (case.text.strip() or case.images) else None

    def shown(self, case: Case) -> list[str]:
        """The case's text at each reveal step."""
        return [_WITHHELD] if self.setup.control == NO_CASE else self._revealer.cuts(case.text)

    @staticmethod
    def blank_item(case: Case, reply: Reply, reveal: int = WHOLE_CASE, repeat: int = 0) -> Item:
        """An item that says which case and reply it is about, and has yet to be filled in."""
        return Item(
            case.id,
            Outcome.UNPARSED,
            case.gold,
            reply.id,
            reveal=reveal,
            repeat=repeat,
            details={"also_accepted": case.also_accepted} if case.also_accepted else _NO_DETAILS,
            cluster=case.cluster,
            groups=case.groups,
        )


class WrittenTask(CaseTask[A]):
    """One question for each reveal step, answered in text."""

    extra_columns: ClassVar[Columns] = {}

    @abstractmethod
    def request(self, case: Case, text: str) -> Generate: ...

    @abstractmethod
    def read(self, case: Case, reply: Reply, item: Item) -> A: ...

    def question(self, case: Case, prompt: str) -> tuple[Message, ...]:
        return (Message("user", prompt, case.images if self.shows_images else ()),)

    def ask(self, case: Case, repeat: int) -> Episode[list[A]]:
        replies = yield [self.request(case, text) for text in self.shown(case)]
        return [
            self.read(case, reply, self.blank_item(case, reply, step, repeat))
            for step, reply in zip(self.setup.reveal, replies, strict=True)
        ]

    def as_shown_elsewhere(self, case: Case, row: Row) -> Case:
        """The case as an imported reply's row says that it was put."""
        return case

    def read_file(self, predictions: Path, judgments: Path | None, adopt: Adopt) -> list[A]:
        """A case with no reply in the file has failed: it stays in the denominator."""
        if judgments:
            raise InputError(f"{self.title} has no use for --judgments.")
        known = dict.fromkeys(case.id for case in self.all_cases)
        known.update((name, None) for names in self.set_aside.values() for name in names)
        rows = read_predictions(predictions, known, self.extra_columns)
        cases = [self.as_shown_elsewhere(case, rows[case.id]) if case.id in rows else case for case in self.cases]
        replies = adopt({case.id: Reply(rows[case.id].text("response")) for case in cases if case.id in rows})
        return [
            self.read(case, reply := replies.get(case.id, NO_REPLY), self.blank_item(case, reply)) for case in cases
        ]
