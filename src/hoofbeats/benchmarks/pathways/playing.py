"""Takes a model through one pathway. Steps that do not depend on each other are asked together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from hoofbeats.benchmarks.pathways.controls import GOLD_DIAGNOSIS, OWN_HISTORY, STATE
from hoofbeats.benchmarks.pathways.form import Part, Pathway, Role, Step
from hoofbeats.benchmarks.pathways.keys import NO_ANSWER, Reading
from hoofbeats.benchmarks.pathways.state import StateKeeper
from hoofbeats.benchmarks.pathways.thinning import Exchange, exchange
from hoofbeats.benchmarks.pathways.wording import filled, joined
from hoofbeats.benchmarks.visible import NO_REPLY, Visible
from hoofbeats.records import Episode, Finish, Generate, Image, Message, Outcome, Reply


class Rules(NamedTuple):
    control: str | None
    officially: bool
    """Replies are read by NPCBench's own parser."""
    compare_readers: bool
    history_heading: str


@dataclass(slots=True)
class Turn:
    """A step, and what was read from the reply to it."""

    step: Step
    prompt: str
    reply_id: int
    outcome: Outcome
    reading: Reading
    other_reading: Reading | None
    """By the other protocol's reader."""
    details: dict[str, object] = field(default_factory=dict)
    earlier_replies: tuple[int, ...] = ()


class Played(NamedTuple):
    pathway: Pathway
    repeat: int
    turns: list[Turn]
    under_control: "Played | None" = None
    """The same pathway under a control that helps to class its failures."""


class Player:
    def __init__(self, pathway: Pathway, rules: Rules, asked: dict[str, Step]) -> None:
        self._steps = pathway.steps
        self._rules = rules
        self._asked = asked
        self._turns: dict[str, Turn] = {}
        self._fills: dict[str, str] = {}

    def play(self) -> Episode[list[Turn]]:
        keeper = StateKeeper() if self._rules.control == STATE else None
        while waiting := [step for step in self._steps if step.name not in self._turns]:
            ready = [step for step in waiting if self._needs(step) <= self._turns.keys()]
            # A prompt built on a failed call is not the one that the next run will need, so it is not paid for.
            blocked = [step for step in ready if any(map(self._has_failed, self._needs(step)))]
            if blocked:
                for step in blocked:
                    self._take(step, Exchange(NO_REPLY, None))
            elif keeper:
                yield from self._answer_from_state(ready[0], keeper)
            else:
                requests = [self._request(step, joined(self._parts(step)), step.images) for step in ready]
                for step, exchanged in zip(ready, (yield from exchange(requests)), strict=True):
                    self._take(step, exchanged)
        return [self._turns[step.name] for step in self._steps]

    def read(self, replies: Mapping[str, Reply]) -> list[Turn]:
        """The turns for replies made elsewhere, by their steps' ids."""
        return [self._take(step, Exchange(replies.get(step.id, NO_REPLY), None)) for step in self._steps]

    def _answer_from_state(self, step: Step, keeper: StateKeeper) -> Episode[None]:
        parts = self._parts(step)
        prompt = keeper.update_prompt(parts, step.name, has_images=bool(step.images))
        (update,) = yield from exchange(
            [Generate((Message("user", prompt, step.images),), temperature=self._temperature)]
        )
        if update.reply.finish is Finish.FAILED:
            self._take(step, update)
            return
        saved = keeper.take(update.reply)
        (answer,) = yield from exchange([self._request(step, keeper.answer_prompt(parts), ())])
        turn = self._take(step, answer._replace(thinned=update.thinned))
        turn.details |= saved
        turn.earlier_replies = (update.reply.id,) if update.reply.id else ()

    def _needs(self, step: Step) -> set[str]:
        control = self._rules.control
        if control == STATE or (control == OWN_HISTORY and not step.is_diagnosis):
            return {earlier.name for earlier in self._before(step)}
        return set(step.refers_to)

    def _has_failed(self, name: str) -> bool:
        return self._turns[name].outcome is Outcome.FAILED

    def _before(self, step: Step) -> Sequence[Step]:
        return self._steps[: [other.name for other in self._steps].index(step.name)]

    def _parts(self, step: Step) -> list[Part]:
        parts = filled(step.parts, self._fills)
        if self._rules.control == OWN_HISTORY and not step.is_diagnosis:
            earlier = [self._turns[other.name] for other in self._before(step) if other.name not in step.refers_to]
            if earlier:
                lines = "".join(f"- {_in_words(turn)}\n" for turn in earlier)
                at = next((at for at, part in enumerate(parts) if part.role is Role.QUESTION), 0)
                parts.insert(at, Part(Role.CONTEXT, f"{self._rules.history_heading}\n{lines}\n"))
        return parts

    @property
    def _temperature(self) -> float | None:
        return 0.0 if self._rules.officially else None

    def _request(self, step: Step, prompt: str, images: tuple[Image, ...]) -> Generate:
        # Replies made elsewhere come with no prompts, yet the baselines beside them must tell the steps apart.
        prompt = prompt or step.id
        self._asked[prompt] = step
        return Generate((Message("user", prompt, images),), dict(step.key.options), self._temperature)

    def _take(self, step: Step, exchanged: Exchange) -> Turn:
        reply, key, rules = exchanged.reply, step.key, self._rules
        visible = Visible.of(reply)
        reading, other = key.read(visible), None
        if reply.finish in (Finish.STOP, Finish.LENGTH) and (rules.officially or rules.compare_readers):
            other = key.read_officially(reply.text)
        if other and rules.officially:
            reading, other = other, reading
        has_failed = reply.finish is Finish.FAILED
        prompt = "" if has_failed else joined(self._parts(step))
        outcome = visible.outcome(answered=bool(reading.answer))
        turn = Turn(step, prompt, reply.id, outcome, reading, other if rules.compare_readers else None)
        if exchanged.thinned:
            turn.details["thinned"] = exchanged.thinned
        self._turns[step.name] = turn
        self._fills |= key.fills(
            step.name, key.truth() if rules.control == GOLD_DIAGNOSIS and step.is_diagnosis else reading
        )
        return turn


def _in_words(turn: Turn) -> str:
    answer = turn.reading.answer
    return NO_ANSWER if answer is None else " ".join(turn.step.key.in_words(answer).split())
