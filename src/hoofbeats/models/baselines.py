"""Scores that need no model, to read a model's score against."""

import copy
import itertools
import re
from collections.abc import Callable, Sequence
from typing import Self

from hoofbeats.digests import digest, seeded_number
from hoofbeats.errors import InputError
from hoofbeats.models.backend import Ability, Backend, Call
from hoofbeats.models.spec import Model
from hoofbeats.records import Likelihood, Record, Reply, Request

NAMES = ("random", "majority", "blind")
_RULES_VERSION = 1
TaskReply = Callable[[str, Request], Reply | None]
_CODING_WORDS = frozenset({"unspecified", "other", "elsewhere", "encounter", "sequela"})


class Priors(Record, frozen=True):
    """What can be known of a task's right replies without reading any case."""

    possible: tuple[str, ...]
    commonest: str


class Baseline(Backend):
    """`random` and `majority` draw on a task's priors; `blind` sees only the options."""

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        if model.name not in NAMES:
            raise InputError(f"There is no baseline '{model.name}'. Use one of: {', '.join(NAMES)}.")
        self.name = model.name
        self.abilities = frozenset({Ability.LIKELIHOOD} if self.name == "blind" else Ability)
        self._priors = Priors((), "")
        self._from_task: TaskReply = lambda name, request: None

    def knowing(self, priors: Priors, from_task: TaskReply) -> Self:
        informed = copy.copy(self)
        informed._priors, informed._from_task = priors, from_task
        informed.identity = {**self.identity, "rules": _RULES_VERSION, "priors": digest(priors).hex()}
        return informed

    async def reply(self, call: Call) -> Reply:
        return self.guess(call)

    def guess(self, call: Call) -> Reply:
        request = call.request
        if reply := self._from_task(self.name, request):
            return reply
        if isinstance(request, Likelihood):
            # Its options have no labels, so a right reply is an option's position.
            choice = self._pick(call, {str(at): text for at, text in enumerate(request.continuations)})
            row = tuple(0.0 if str(at) == choice else -1.0 for at in range(len(request.continuations)))
            return Reply(logliks=(row,) * len(request.contexts))
        return Reply(self._pick(call, request.options))

    def _pick(self, call: Call, options: dict[str, str]) -> str:
        if self.name == "majority":
            return self._priors.commonest
        if self.name == "blind":
            return list(options)[odd_one_out(list(options.values()))]
        pool = list(options) or self._priors.possible
        return pool[seeded_number(self.settings.seed or 0, call.repeat, options or call.request) % len(pool)]


def odd_one_out(options: Sequence[str]) -> int:
    """The option that looks least like a billing code's description.

    In order: it ends in a full stop; it has no coding words; it shares the fewest words with the others.
    """
    words = [set(re.findall(r"\w+", option.lower())) for option in options]

    overlaps = [0.0] * len(options)
    for one, other in itertools.combinations(range(len(options)), 2):
        if shared := len(words[one] & words[other]):
            overlap = shared / (len(words[one]) + len(words[other]) - shared)
            overlaps[one] += overlap
            overlaps[other] += overlap

    def likeness(at: int) -> tuple[bool, bool, float]:
        return not options[at].rstrip().endswith("."), not words[at].isdisjoint(_CODING_WORDS), round(overlaps[at], 9)

    return min(range(len(options)), key=likeness)
