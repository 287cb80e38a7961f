"""Grades that clinicians have settled replace automatic ones. The reason keeps the grade that was replaced."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from hoofbeats.records import Item, Ruling
from hoofbeats.study.subjects import Kind, Opinions

if TYPE_CHECKING:
    from hoofbeats.grading.diagnosis import Verdict

RELATION = "relation"
"""The one question about a diagnosis. A rubric's questions are its criteria's numbers."""
_OVERRIDDEN = re.compile(r"clinicians, in place of '(?P<verdict>[a-z_ ]+)'(?P<unsure> \(unsure\))?: (?P<why>.*)", re.S)
_PairKey = tuple[str, ...]


def pair_key(gold: str, prediction: str, also_accepted: Iterable[str] = ()) -> _PairKey:
    """One label serves wherever the same names meet, whichever model gave the prediction."""
    return tuple(" ".join(name.casefold().split()).rstrip(".") for name in (gold, prediction, *also_accepted))


def accepted_too(item: Item) -> tuple[str, ...]:
    further = item.details.get("also_accepted", ())
    return tuple(further) if isinstance(further, list | tuple) else ()


def is_rubric(item: Item) -> bool:
    return "criteria" in item.details


def automatic(ruling: Ruling) -> Ruling:
    """The ruling as it was before any override."""
    while ruling.reason.startswith("clinicians") and (found := _OVERRIDDEN.fullmatch(ruling.reason)):
        ruling = Ruling(ruling.subject, found["verdict"], found["why"], not found["unsure"])
    return ruling


def override_notes(items: Iterable[Item]) -> Iterator[str]:
    settled = [ruling for item in items for ruling in item.grade.rulings if ruling.reason.startswith("clinicians")]
    if settled:
        changed = sum(automatic(ruling).verdict != ruling.verdict for ruling in settled)
        yield f"Clinicians' labels override {len(settled):,} automatic grades here, and change {changed:,} of them."


class Overrides:
    def __init__(self, opinions: Iterable[Opinions]) -> None:
        self._relations: dict[_PairKey, str] = {}
        self._criteria: dict[tuple[str, ...], list[str | None]] = {}
        for each in opinions:
            subject = each.subject
            if subject.kind is Kind.DIAGNOSIS and (relation := each.settled(RELATION)):
                self._relations[pair_key(subject.gold, subject.prediction, subject.also_accepted)] = relation
            elif subject.kind is Kind.RUBRIC:
                marks = [each.settled(str(number)) for number in range(1, len(subject.criteria) + 1)]
                self._criteria[subject.prediction, *(criterion.text for criterion in subject.criteria)] = marks

    def relation(self, gold: str, prediction: str, also_accepted: Sequence[str] = ()) -> str | None:
        return self._relations.get(pair_key(gold, prediction, also_accepted)) if self._relations else None

    def diagnosis(self, gold: str, prediction: str, verdict: "Verdict", also_accepted: Sequence[str] = ()) -> "Verdict":
        if not (relation := self.relation(gold, prediction, also_accepted)):
            return verdict
        from hoofbeats.grading.diagnosis import Relation, Verdict

        ruling = _in_place_of(Ruling(prediction, verdict.relation, verdict.reason, verdict.certain), relation)
        return Verdict(Relation(ruling.verdict), ruling.certain, ruling.reason)

    def criteria(self, answer: str, rulings: Sequence[Ruling]) -> tuple[Ruling, ...]:
        marks = self._criteria.get((answer, *(ruling.subject for ruling in rulings)), [None] * len(rulings))
        return tuple(map(_in_place_of, rulings, marks))

    def would_change(self, item: Item) -> bool:
        """Whether a stored item was graded before its labels came to stand as they do now."""
        rulings = item.grade.rulings
        if is_rubric(item):
            return self.criteria(str(item.answer), list(map(automatic, rulings))) != rulings
        further = accepted_too(item)
        return any(
            _in_place_of(automatic(ruling), self.relation(item.gold, ruling.subject, further)) != ruling
            for ruling in rulings
        )


def _in_place_of(ruling: Ruling, verdict: str | None) -> Ruling:
    # Clinicians have no "too broad": they call such an answer different, which scores the same.
    if verdict is None or (ruling.certain and (ruling.verdict, verdict) == ("too_broad", "different")):
        return ruling
    ruling = automatic(ruling)
    replaced = f"'{ruling.verdict}'{'' if ruling.certain else ' (unsure)'}"
    return Ruling(ruling.subject, verdict, f"clinicians, in place of {replaced}: {ruling.reason}")
