"""The stages between a draft and a finished case. Each keeps some drafts and says why it drops the rest."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from hoofbeats.auditing.duplicates import find_duplicates
from hoofbeats.benchmarks.options import is_real_diagnosis
from hoofbeats.building import questions
from hoofbeats.building.cutting import Cuts, cut, cuts_by_rule
from hoofbeats.building.drafts import Draft, Exclusion, Stage
from hoofbeats.building.filters import broken_rule
from hoofbeats.building.giveaways import Giveaways
from hoofbeats.building.naming import named_diagnosis
from hoofbeats.building.questions import NO_REPLY
from hoofbeats.building.redaction import Redactor
from hoofbeats.building.sentences import sentences
from hoofbeats.grading.judge import Judge, Question
from hoofbeats.vocabulary import load_vocabulary

LONGEST_STORY = 500_000
_FEWEST_WORDS, _FEWEST_IN_A_RECORD = 50, 8


@dataclass
class Pipeline:
    redactor: Redactor
    model: Judge | None
    filters: bool
    rephrases: bool
    excluded: list[Exclusion] = field(default_factory=list)

    def run(self, found: Sequence[Draft]) -> list[Draft]:
        drafts = self._kept(Stage.FOUND, found, self._redact)
        readings = self._asked(
            "Reading cases:",
            drafts,
            lambda one: questions.about_the_case(one) if self.filters or not one.diagnosis else None,
        )
        drafts = self._kept(Stage.FILTERED, drafts, lambda one: self._filter(one, readings))
        drafts = self._kept(Stage.DIAGNOSED, drafts, lambda one: self._diagnose(one, readings))
        cuts = self._asked(
            "Cutting cases:", drafts, lambda one: questions.where_to_cut(one.diagnosis, sentences(one.text))
        )
        drafts = self._kept(Stage.CUT, drafts, lambda one: self._cut(one, cuts))
        if self.rephrases:
            rewritten = self._asked("Rephrasing cases:", drafts, lambda one: questions.in_other_words(one.screening))
            drafts = self._kept(Stage.CUT, drafts, lambda one: self._rephrase(one, rewritten[id(one)]))
        repeats = {
            id(drafts[one.position]): drafts[one.original].id
            for one in find_duplicates([draft.text for draft in drafts])
        }
        return self._kept(
            Stage.DISTINCT, drafts, lambda one: id(one) in repeats and f"a near-duplicate of {repeats[id(one)]}"
        )

    def _kept(self, stage: Stage, drafts: Iterable[Draft], fault: Callable[[Draft], Any]) -> list[Draft]:
        kept = []
        for draft in drafts:
            if reason := fault(draft):
                self.excluded.append(draft.excluded(stage, reason))
            else:
                kept.append(draft)
        return kept

    def _asked(
        self, title: str, drafts: Sequence[Draft], question: Callable[[Draft], Question[Any] | None]
    ) -> dict[int, Any]:
        """What the model says of each draft that it is asked about, by the draft's identity."""
        asked = {id(draft): own for draft in drafts if (own := question(draft))} if self.model else {}
        return dict(zip(asked, self.model.ask([*asked.values()], title), strict=True)) if self.model else {}

    def _redact(self, draft: Draft) -> str | None:
        """First, so that no model is sent what is to be taken out."""
        if not draft.text.strip() or len(draft.text) > LONGEST_STORY:
            return f"over {LONGEST_STORY:,} characters" if draft.text.strip() else "no case text"
        draft.text = self.redactor.redact(draft.text, draft.identifiers)
        draft.captions = {name: self.redactor.redact(text) for name, text in draft.captions.items()}
        return None

    def _filter(self, draft: Draft, readings: dict[int, questions.Reading | None]) -> str | None:
        if not self.filters:
            return None
        if not self.model:
            return broken_rule(draft)
        return reading.broken_rule() if (reading := readings[id(draft)]) else NO_REPLY

    def _diagnose(self, draft: Draft, readings: dict[int, questions.Reading | None]) -> str | None:
        if not draft.diagnosis and self.model:
            if (reading := readings[id(draft)]) is None:
                return NO_REPLY
            draft.diagnosis = " ".join((reading.diagnosis or "").split())
        elif not draft.diagnosis:
            draft.diagnosis = named_diagnosis(draft, load_vocabulary()) or ""
        if is_real_diagnosis(draft.diagnosis):
            return None
        return (
            "no final diagnosis"
            if self.model or draft.diagnosis
            else "no one diagnosis is plainly stated (--model may find it)"
        )

    def _cut(self, draft: Draft, asked: dict[int, Cuts | None]) -> str | None:
        story, giveaways = sentences(draft.text), _giveaways(draft)
        cuts = asked[id(draft)] if self.model else cuts_by_rule(story, giveaways)
        return cut(draft, story, cuts, giveaways, self._fewest_words(draft)) if cuts else NO_REPLY

    def _rephrase(self, draft: Draft, rewritten: str | None) -> str | None:
        if rewritten is None:
            return NO_REPLY
        giveaways = _giveaways(draft)
        draft.screening = "".join(
            sentence for sentence in sentences(rewritten) if not giveaways.any_in(sentence)
        ).strip()
        fewest = self._fewest_words(draft)
        return (
            f"under {fewest} words once rephrased and free of leaks" if len(draft.screening.split()) < fewest else None
        )

    def _fewest_words(self, draft: Draft) -> int:
        return _FEWEST_IN_A_RECORD if draft.private and not self.filters else _FEWEST_WORDS


def _giveaways(draft: Draft) -> Giveaways:
    return Giveaways(draft.diagnosis, load_vocabulary(), f"{draft.abstract}\n{draft.text}")
