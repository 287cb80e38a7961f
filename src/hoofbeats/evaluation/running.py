"""`run`: put benchmarks to models."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from hoofbeats.benchmarks.setup import Setup
from hoofbeats.engine import Engine, Job, Progress
from hoofbeats.errors import InputError
from hoofbeats.evaluation.plan import AnyTask, Plan
from hoofbeats.evaluation.scorer import Scorer
from hoofbeats.grading.graders import Graders
from hoofbeats.grading.judge import Judge
from hoofbeats.models import Backend, ModelLike, make_backend
from hoofbeats.models.baselines import Baseline
from hoofbeats.records import Finish, Protocol
from hoofbeats.results import Result, Results
from hoofbeats.study import DEFAULT_FOLDER, Study

REDOABLE = {"truncated": Finish.LENGTH, "too_long": Finish.TOO_LONG, "filtered": Finish.FILTERED}


def run(
    benchmark: str | Sequence[str],
    model: ModelLike | Sequence[ModelLike],
    *,
    data: str | Path | None = None,
    columns: Mapping[str, str] | None = None,
    limit: int | None = None,
    where: str | Sequence[str] = (),
    by: str | Sequence[str] = (),
    protocol: Protocol = "fair",
    prompt: str | Path | None = None,
    reveal: int | str | Sequence[int] | None = None,
    reveal_tokenizer: str | None = None,
    control: str | None = None,
    repeats: int = 1,
    seed: int = 0,
    judge: ModelLike | None = None,
    bertscore: str | None = None,
    concurrency: int | None = None,
    dtype: str | None = None,
    api_key_env: str | None = None,
    allow_host: str | Sequence[str] = (),
    redo: str | Sequence[str] = (),
    study: str | Path = DEFAULT_FOLDER,
    quiet: bool = False,
) -> Results:
    """Run one or more `BENCHMARK[:TASK]` on one or more models. The options are those of `hoofbeats run`.

    Every reply is saved in the study as it arrives, so calling this again resumes.
    """
    setup = Setup.checked(
        protocol=protocol,
        data=data,
        columns=columns,
        limit=limit,
        where=where,
        by=by,
        seed=seed,
        repeats=repeats,
        reveal=reveal,
        reveal_tokenizer=reveal_tokenizer,
        control=control,
        prompt=prompt,
    )
    defaults = {"concurrency": concurrency, "dtype": dtype, "api_key_env": api_key_env}
    backends = [make_backend(one, **defaults) for one in _listed(model)]
    if not backends:
        raise InputError("Name a model with --model, such as openai:gpt-5 or baseline:random.")
    judging = make_backend(judge, **defaults) if judge else None
    finishes = _finishes(_listed(redo))
    plan = Plan.load(_listed(benchmark), setup)
    with Study(study, create=True) as opened:
        engine = Engine(opened.replies, Progress(quiet=quiet), finishes)
        graders = Graders(
            Judge(judging, engine) if judging else None,
            bertscore_model=bertscore,
            judge_all=protocol == "paper",
            labels=opened.labels,
        )
        plan.prepare(graders, _listed(allow_host))
        work = plan.assign(backends, _listed(allow_host))
        # A wrong key for the last model should not wait for the first to finish.
        for backend in backends[1:]:
            engine.check(backend)
        scorer = Scorer(opened, graders)
        results: list[Result] = []
        for backend, tasks in work:
            for task in tasks:
                informed = (
                    backend.knowing(task.priors(), task.baseline_reply) if isinstance(backend, Baseline) else backend
                )
                results += scorer.results(task, _answers(engine, informed, task), backend.label, informed.identity)
            backend.release()
        for task in dict.fromkeys(task for _, tasks in work for task in tasks):
            results += scorer.references(task, [backend.label for backend in backends])
    return Results(results, plan.left_out)


def _answers(engine: Engine, backend: Backend, task: AnyTask) -> list[Any]:
    repeats = range(task.setup.repeats)
    jobs = (Job(task.ask(case, repeat), repeat) for repeat in repeats for case in task.cases)
    episodes = engine.run(backend, jobs, len(task.cases) * len(repeats), f"{task.title} {backend.label}")
    return [answer for answers in episodes for answer in answers]


def _listed(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Sequence) and not isinstance(given, str) else [given]


def _finishes(outcomes: Iterable[str]) -> set[Finish]:
    try:
        return {REDOABLE[outcome] for outcome in outcomes}
    except KeyError as error:
        raise InputError(f"--redo takes one of: {', '.join(REDOABLE)}.") from error
