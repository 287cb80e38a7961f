"""`run`: put benchmarks to models."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hoofbeats.engine import Engine, Progress, Work
from hoofbeats.evaluation.orders import Orders
from hoofbeats.evaluation.plan import AnyTask, Plan, jobs_of
from hoofbeats.evaluation.privacy import check_host
from hoofbeats.evaluation.scorer import Scorer
from hoofbeats.grading.graders import Graders
from hoofbeats.grading.judge import Judge
from hoofbeats.models import Backend, CannotSee, ModelLike, make_backend
from hoofbeats.models.baselines import Baseline
from hoofbeats.records import Finish, Protocol
from hoofbeats.results import Result, Results
from hoofbeats.study import Study

if TYPE_CHECKING:
    from hoofbeats.evaluation.forecast import Forecast
    from hoofbeats.neural.cluster import Cluster

Names = str | Sequence[str]
_REDONE = {"truncated": Finish.LENGTH, "too_long": Finish.TOO_LONG, "filtered": Finish.FILTERED}


def run(
    benchmark: Path | Names,
    model: ModelLike | Sequence[ModelLike] = (),
    *,
    data: str | Path | None = None,
    columns: Mapping[str, str] | None = None,
    limit: int | None = None,
    where: Names = (),
    by: Names = (),
    protocol: Protocol | None = None,
    prompt: str | Path | None = None,
    reveal: int | str | Sequence[int] | None = None,
    reveal_tokenizer: str | None = None,
    control: Names = (),
    repeats: int | None = None,
    seed: int | None = None,
    judge: ModelLike | None = None,
    bertscore: str | None = None,
    concurrency: int | None = None,
    dtype: str | None = None,
    api_key_env: str | None = None,
    allow_host: Names = (),
    redo: Names = (),
    budget: float | None = None,
    batch: bool = False,
    ray: str | None = None,
    study: str | Path | None = None,
    quiet: bool = False,
) -> Results:
    """Run `BENCHMARK[:TASK]`s, or a study file, on one or more models. The options are those of `hoofbeats run`.

    Every reply is saved in the study as it arrives, so calling this again resumes.
    """
    options = dict(locals())
    progress = Progress(quiet=options.pop("quiet"))
    orders = Orders.checked(**options)
    backends, judging = _backends(orders, needs_key=True)
    plan = Plan.load(orders.benchmark)
    with Study(orders.study, create=True) as opened, ExitStack() as stack:
        cluster = (
            _join(orders.ray, orders.allow_host, plan, [*backends, *filter(None, [judging])], stack)
            if orders.ray
            else None
        )
        redone = {_REDONE[outcome] for outcome in orders.redo}
        engine = Engine(opened, progress, redo=redone, budget=orders.budget, batch=orders.batch)
        judge_model = Judge(judging, engine) if judging else None
        graders = Graders(judge_model, bertscore_model=orders.bertscore, labels=opened.labels, cluster=cluster)
        plan.prepare(graders, orders.allow_host)
        assigned = plan.assign(backends, orders.allow_host)
        # A wrong key for the last model should not wait for the first to finish.
        for backend in backends[1:]:
            engine.check(backend)
        results = _ask_and_score(engine, Scorer(opened, graders), plan, assigned)
    return Results(results, plan.left_out)


def dry_run(benchmark: Path | Names, model: ModelLike | Sequence[ModelLike] = (), **options: Any) -> "Forecast":
    """What `run` would send and cost, given the same arguments. It needs no key, calls nothing and writes nothing."""
    from hoofbeats.evaluation.forecast import forecast

    options.pop("quiet", None)
    orders = Orders.checked(benchmark=benchmark, model=model, **options)
    return forecast(orders, *_backends(orders, needs_key=False))


def _backends(orders: Orders, *, needs_key: bool) -> tuple[list[Backend], Backend | None]:
    defaults = {"concurrency": orders.concurrency, "dtype": orders.dtype, "api_key_env": orders.api_key_env}
    backends = [make_backend(one, needs_key=needs_key, **defaults) for one in orders.model]
    return backends, make_backend(orders.judge, needs_key=needs_key, **defaults) if orders.judge else None


def _join(address: str, allowed: Sequence[str], plan: Plan, backends: Sequence[Backend], stack: ExitStack) -> "Cluster":
    from hoofbeats.models.local.backend import LocalModel
    from hoofbeats.neural.cluster import Cluster

    is_private = any(task.source.private for task in plan.tasks)
    if is_private and address not in ("auto", "local"):
        check_host(address, "--ray", allowed)
    cluster = stack.enter_context(Cluster(address))
    for host in cluster.other_hosts if is_private else ():
        check_host(host, "--ray", allowed)
    for backend in backends:
        if isinstance(backend, LocalModel):
            backend.move_to(cluster)
            stack.callback(backend.release)
    return cluster


def _ask_and_score(
    engine: Engine, scorer: Scorer, plan: Plan, assigned: Sequence[tuple[Backend, Sequence[AnyTask]]]
) -> list[Result]:
    pairs = [(task, _informed(backend, task)) for backend, tasks in assigned for task in tasks]
    scorer.look_ahead(task for task, _ in pairs)
    answered = engine.run_all([_work(task, backend) for task, backend in pairs])[::-1]
    results: list[Result] = []
    scored: dict[AnyTask, None] = {}
    for task, backend in pairs:
        episodes = answered.pop()
        if isinstance(episodes, CannotSee):
            plan.turned_away(task, backend, str(episodes))
            continue
        answers = [answer for episode in episodes for answer in episode]
        episodes.clear()
        results += scorer.results(task, answers, backend.label, backend.identity)
        scored[task] = None
    labels = [backend.label for backend, _ in assigned]
    return results + [reference for task in scored for reference in scorer.references(task, labels)]


def _informed(backend: Backend, task: AnyTask) -> Backend:
    return backend.knowing(task.priors(), task.baseline_reply) if isinstance(backend, Baseline) else backend


def _work(task: AnyTask, backend: Backend) -> Work[Any]:
    control = f" ({task.setup.control})" if task.setup.control else ""
    return Work(backend, jobs_of(task), len(task.cases) * task.setup.repeats, f"{task.title}{control} {backend.label}")
