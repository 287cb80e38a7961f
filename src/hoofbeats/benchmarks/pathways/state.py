"""The structured-state mode: the model keeps a typed record of the patient, and answers from that alone."""

from collections.abc import Sequence
from typing import Literal

import msgspec
from msgspec import Struct

from hoofbeats.benchmarks import prompts
from hoofbeats.benchmarks.pathways.form import Part, Role
from hoofbeats.benchmarks.pathways.wording import joined
from hoofbeats.benchmarks.visible import Visible
from hoofbeats.grading.judge import read_object
from hoofbeats.records import Reply

STATE_VERSION = 1
_ABOUT_THE_PATIENT = (Role.CONTEXT, Role.HISTORY, Role.EVIDENCE)


class Hypothesis(Struct):
    name: str
    status: Literal["leading", "possible", "excluded"] = "possible"
    evidence: list[str] = []


class Finding(Struct):
    text: str
    time: str | None = None
    evidence: list[str] = []


class Revision(Struct):
    was: str
    now: str
    time: str | None = None
    evidence: list[str] = []


class PatientState(Struct):
    hypotheses: list[Hypothesis]
    findings: list[Finding]
    revisions: list[Revision] = []


class StateKeeper:
    """One patient's state, and the evidence that it has taken in."""

    def __init__(self) -> None:
        self._update, self._answer = prompts.built_in("state-update"), prompts.built_in("state-answer")
        self._state = PatientState([], [])
        self._labels: dict[str, str] = {}
        self._pending: list[str] = []

    def update_prompt(self, parts: Sequence[Part], name: str, *, has_images: bool) -> str:
        """Each piece of evidence is shown once, unless the state that should have taken it in could not be read."""
        pieces = [part.text.strip().removeprefix("- ") for part in parts if part.role in _ABOUT_THE_PATIENT]
        images = [f"The images above ({name})."] if has_images else []
        new = [piece for piece in dict.fromkeys([*pieces, *images]) if piece and piece not in self._labels]
        self._labels |= {piece: f"E{number}" for number, piece in enumerate(new, len(self._labels) + 1)}
        self._pending += [piece for piece in new if piece not in images]
        evidence = "\n".join(f"{self._labels[piece]}: {piece}" for piece in [*self._pending, *images])
        question = joined([part for part in parts if part.role is Role.QUESTION]).strip()
        return self._update.fill(state=self._as_text(), evidence=evidence or "(none)", question=question)

    def take(self, reply: Reply) -> dict[str, object]:
        """Adopt the state in a reply, or keep the last one. Returns what is saved with the step."""
        state = read_object(Visible.of(reply).text, PatientState)
        if state:
            self._state, self._pending = state, []
        cited = [*self._state.hypotheses, *self._state.findings, *self._state.revisions]
        unknown = {label for entry in cited for label in getattr(entry, "evidence", ())} - {*self._labels.values()}
        saved = {
            "version": STATE_VERSION,
            **msgspec.to_builtins(self._state),
            "evidence": {label: piece for piece, label in self._labels.items()},
            "unknown_evidence": sorted(unknown),
        }
        return {"state": saved} if state else {"state": saved, "state_unread": True}

    def answer_prompt(self, parts: Sequence[Part]) -> str:
        question = joined([part for part in parts if part.role in (Role.QUESTION, Role.OPTIONS)]).strip()
        return self._answer.fill(state=self._as_text(), question=question)

    def _as_text(self) -> str:
        return msgspec.json.encode(self._state).decode()
