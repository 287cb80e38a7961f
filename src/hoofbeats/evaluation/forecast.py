"""`run --dry-run`: the calls that a run would make, found by playing its episodes against stand-in replies."""

import tempfile
from collections.abc import Sequence
from contextlib import ExitStack

import msgspec
from msgspec import Struct
from rich.console import Group, RenderableType

from hoofbeats.digests import digest
from hoofbeats.engine import Engine, Progress, replay
from hoofbeats.evaluation.orders import Orders
from hoofbeats.evaluation.plan import Plan, jobs_of
from hoofbeats.grading.graders import Graders
from hoofbeats.grading.judge import Judge, Question, V
from hoofbeats.models import Backend, Call
from hoofbeats.models.hosted.batches import batch_api
from hoofbeats.models.prices import likely_input
from hoofbeats.records import Generate, Likelihood, Message, Reply, Usage
from hoofbeats.results import LeftOut, dollars
from hoofbeats.study import Study
from hoofbeats.study.replies import ReplyKey
from hoofbeats.terminal import as_text, new_table, plain

_OUTPUT_FOR_A_CHOICE, _OUTPUT_FOR_TEXT = 20, 200
_STAND_IN = Reply("(the model's reply)")


class Estimate(Struct, frozen=True):
    task: str
    model: str
    calls: int
    """Those that would be made. Replies that the study has are not asked for again."""
    saved: int
    input_tokens: int
    output_tokens: int
    cost: float | None
    """In US dollars; None where the price is unknown."""


class Forecast(Struct, frozen=True):
    first_prompt: str
    estimates: list[Estimate]
    calls: int
    cost: float | None
    left_out: list[LeftOut]
    notes: list[str]

    def to_json(self) -> str:
        return msgspec.json.encode(self).decode()

    def __rich__(self) -> RenderableType:
        table = new_table("task", "model", "calls", "already saved", "input tokens", "output tokens", "cost")
        for one in self.estimates:
            counts = (f"{count:,}" for count in (one.calls, one.saved, one.input_tokens, one.output_tokens))
            table.add_row(*map(plain, (one.task, one.model, *counts, dollars(one.cost))))
        known = sum(one.cost or 0 for one in self.estimates)
        total = f"about {dollars(known)}" if self.cost is not None else "cost unknown"
        total += f" (about {dollars(known)} for the rest)" if self.cost is None and known else ""
        return Group(
            plain("The first prompt", "bold"),
            *map(plain, self.first_prompt.split("\n")),
            "",
            table,
            plain(f"{self.calls:,} calls, {total}. Nothing was sent.", "bold"),
            *(plain(f"- {note}") for note in self.notes),
            *(plain(f"Left out {entry.task}: {entry.reason}", "dim") for entry in self.left_out),
        )

    def __repr__(self) -> str:
        return as_text(self)


class _Meter:
    """Counts one model's calls on one task."""

    def __init__(self, backend: Backend, study: Study, *, batch: bool) -> None:
        self._backend, self._log = backend, study.replies
        self._batched = batch and batch_api(backend) is not None
        self._model = digest(backend.identity)
        self._new: dict[ReplyKey, Usage] = {}
        self._saved: list[int] = []
        self.first_prompt = ""

    def respond(self, call: Call) -> Reply:
        request = call.request
        self.first_prompt = self.first_prompt or (
            request.prompt if isinstance(request, Generate) else request.contexts[0]
        )
        key = self._log.key(self._model, request, call.repeat)
        if saved := self._log.find(key):
            self._saved.append(saved.usage.output_tokens)
            return saved
        if isinstance(request, Likelihood):
            self._new[key] = Usage(likely_input(request))
            return Reply(logliks=((0.0,) * len(request.continuations),) * len(request.contexts))
        usual = _OUTPUT_FOR_A_CHOICE if request.options else _OUTPUT_FOR_TEXT
        self._new[key] = Usage(likely_input(request), min(usual, self._backend.output_limit(request) or usual))
        return _STAND_IN

    def estimate(self, task: str) -> Estimate:
        usages = list(self._new.values())
        if any(self._saved):
            usages = [Usage(usage.input_tokens, sum(self._saved) // len(self._saved)) for usage in usages]
        tokens = sum(usage.input_tokens for usage in usages), sum(usage.output_tokens for usage in usages)
        cost: float | None = 0.0
        if usages and (tariff := self._backend.tariff):
            # Priced as one call of the mean size, since a price list may have a dearer tier for long prompts.
            each = tariff.cost(Usage(*(-(-total // len(usages)) for total in tokens)), batched=self._batched)
            cost = None if each is None else each * len(usages)
        return Estimate(task, self._backend.label, len(usages), len(self._saved), *tokens, cost)


class _CountingJudge(Judge):
    meter: _Meter

    def check(self) -> None:
        pass

    def ask(self, questions: Sequence[Question[V]], title: str = "") -> list[V | None]:
        for question in questions:
            self.meter.respond(Call(Generate((Message("user", question.prompt),), temperature=question.temperature), 0))
        return [None] * len(questions)


def forecast(orders: Orders, backends: Sequence[Backend], judging: Backend | None) -> Forecast:
    plan = Plan.load(orders.benchmark)
    estimates, prompts = [], []
    with ExitStack() as stack:
        folder = orders.study if Study.exists(orders.study) else stack.enter_context(tempfile.TemporaryDirectory())
        study = stack.enter_context(Study(folder, create=True))
        judge = _CountingJudge(judging, Engine(study, Progress(quiet=True))) if judging else None
        graders = Graders(judge, bertscore_model=orders.bertscore)
        plan.prepare(graders, orders.allow_host)
        for backend, tasks in plan.assign(backends, orders.allow_host):
            for task in tasks:
                meter = _Meter(backend, study, batch=orders.batch)
                answers = [answer for job in jobs_of(task) for answer in replay(job, meter.respond)]
                estimates.append(meter.estimate(task.title))
                prompts.append(meter.first_prompt)
                if judge and "bertscore" not in task.featured:
                    judge.meter = _Meter(judge.backend, study, batch=orders.batch)
                    task.grade(answers, graders.under(task.setup.protocol))
                    estimates += filter(lambda one: one.calls, [judge.meter.estimate(f"judging {task.title}")])
    costs = [one.cost for one in estimates]
    notes = [
        f"Tokens are estimates. Until a model has saved replies, each is taken as {_OUTPUT_FOR_A_CHOICE} tokens for a "
        f"choice and {_OUTPUT_FOR_TEXT} otherwise; a reasoning model uses many more. Try --limit 20 first."
    ]
    notes += ["How many diagnoses go to the judge depends on the replies, so it may get more."] * bool(judging)
    notes += ["Give an unknown price after the spec, as in ,price_in=2.5,price_out=10."] * (None in costs)
    total = None if None in costs else sum(filter(None, costs), 0.0)
    return Forecast(prompts[0], estimates, sum(one.calls for one in estimates), total, plan.left_out, notes)
