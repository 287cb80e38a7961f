"""The model sees the options and names one."""

import json
from string import ascii_uppercase
from typing import ClassVar

from msgspec.structs import replace

from hoofbeats.answers.choice import read_choice, read_cut_off_choice
from hoofbeats.benchmarks.options import comparable
from hoofbeats.benchmarks.tasks.single_case import WrittenTask
from hoofbeats.benchmarks.tasks.with_options import WithOptions, is_right
from hoofbeats.benchmarks.visible import Visible
from hoofbeats.inputs.tables import Columns, Row
from hoofbeats.models import Call
from hoofbeats.models.baselines import Baseline, Priors
from hoofbeats.records import Case, Generate, Grade, Item, PlainStyle, Reply

_DIGITS = "123456789"
_RIGHT = Grade({"accuracy": 1.0})


class Choice(WithOptions, WrittenTask[Item]):
    """Fair: lettered options, read as a careful person would. Paper: numbered, and the first character decides."""

    featured = ("accuracy",)
    needs = frozenset()
    baselines = ("random", "majority", "blind")
    prompt_fields = ("case", "options")
    extra_columns: ClassVar[Columns] = {"options": ("choices",)}

    def prompt_name(self) -> str:
        return "choice-paper" if self.as_in_paper else "choice"

    @property
    def labels(self) -> str:
        return _DIGITS if self.as_in_paper else ascii_uppercase

    @property
    def most_options(self) -> int:
        return len(self.labels)

    def priors(self) -> Priors:
        return Priors((), self.labels[self.commonest_position()])

    def baseline_answers(self, baseline: Baseline) -> list[Item]:
        """A baseline reads no prompt, so none is written."""
        answers = []
        for case in self.cases:
            reply = baseline.guess(Call(Generate((), dict(zip(self.labels, case.options, strict=False))), 0))
            answers += [self.read(case, reply, self.blank_item(case, reply, step)) for step in self.setup.reveal]
        return answers

    def request(self, case: Case, text: str) -> Generate:
        options = dict(zip(self.labels, case.options, strict=False))
        listed = "\n".join(f"{label}. {option}" for label, option in options.items())
        return Generate(
            self.question(case, self.template.fill(case=text, options=listed)),
            options,
            temperature=0.0 if self.as_in_paper else None,
            plain=PlainStyle(stop="\n"),
        )

    def read(self, case: Case, reply: Reply, item: Item) -> Item:
        visible = Visible.of(reply)
        chosen = self._by_first_character(visible.text, case) if self.as_in_paper else self._carefully(visible, case)
        return replace(
            item,
            outcome=visible.outcome(answered=chosen is not None),
            answer=None if chosen is None else self.labels[chosen],
            grade=_RIGHT if chosen is not None and is_right(case, chosen) else item.grade,
        )

    def _carefully(self, visible: Visible, case: Case) -> int | None:
        read = read_cut_off_choice if visible.ended else read_choice
        return read(visible.text, case.options, self.labels[: len(case.options)])

    def _by_first_character(self, text: str, case: Case) -> int | None:
        position = _DIGITS.find(text[:1]) if text else -1
        if position < 0 and text and not self.setup.asking and not text[1:2].isalpha():
            position = ascii_uppercase.find(text[0])  # Replies made elsewhere may have been shown letters.
        return position if 0 <= position < len(case.options) else None

    def as_shown_elsewhere(self, case: Case, row: Row) -> Case:
        options = row.cells["options"]
        if isinstance(options, str) and options.lstrip().startswith(("[", "{")):
            try:
                options = json.loads(options)
            except (ValueError, RecursionError):
                options = None
        options = list(options.values()) if isinstance(options, dict) else options
        if not isinstance(options, list) or not 2 <= len(options) <= len(self.labels):
            raise row.error("'options' must be a JSON list of the options' texts, in the order shown.")
        shown = tuple(str(option or "") for option in options)
        for spelling in (str, comparable):
            if spelling(case.gold) in (spelled := [*map(spelling, shown)]):
                return replace(case, options=shown, gold_index=spelled.index(spelling(case.gold)))
        raise row.error(f"none of the 'options' is this case's diagnosis, '{case.gold}'. Check the id and --data.")
