"""`score`: grade replies that were made elsewhere."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from hoofbeats.benchmarks.catalogue import BENCHMARKS, parse_name
from hoofbeats.benchmarks.setup import Setup
from hoofbeats.engine import Engine, Progress
from hoofbeats.errors import InputError
from hoofbeats.evaluation.plan import Order, Plan
from hoofbeats.evaluation.scorer import Scorer
from hoofbeats.grading.graders import Graders
from hoofbeats.grading.judge import Judge
from hoofbeats.inputs.tables import file_hash
from hoofbeats.models import ModelLike, make_backend
from hoofbeats.records import Protocol, Reply
from hoofbeats.results import Results
from hoofbeats.study import DEFAULT_FOLDER, Study


def score(
    task: str,
    predictions: str | Path,
    *,
    judgments: str | Path | None = None,
    label: str | None = None,
    data: str | Path | None = None,
    columns: Mapping[str, str] | None = None,
    limit: int | None = None,
    where: str | Sequence[str] = (),
    by: str | Sequence[str] = (),
    protocol: Protocol = "fair",
    judge: ModelLike | None = None,
    bertscore: str | None = None,
    concurrency: int | None = None,
    api_key_env: str | None = None,
    allow_host: str | Sequence[str] = (),
    study: str | Path = DEFAULT_FOLDER,
    quiet: bool = False,
) -> Results:
    """Grade a file of replies to one `BENCHMARK:TASK`. The options are those of `hoofbeats score`."""
    benchmark, name = parse_name(task)
    if name is None:
        raise InputError(
            f"Name the task that the replies answer: {benchmark}:{' or '.join(BENCHMARKS[benchmark].tasks)}."
        )
    path = Path(predictions)
    identity = {"provider": "file", "name": path.name, "sha256": file_hash(path)}
    judging = make_backend(judge, concurrency=concurrency, api_key_env=api_key_env) if judge else None
    setup = Setup.checked(protocol=protocol, data=data, columns=columns, limit=limit, where=where, by=by, asking=False)
    plan = Plan.load([Order([task], setup)])
    with Study(study, create=True) as opened:
        engine = Engine(opened, Progress(quiet=quiet))
        graders = Graders(
            Judge(judging, engine) if judging else None,
            bertscore_model=bertscore,
            labels=opened.labels,
        )
        plan.prepare(graders, [allow_host] if isinstance(allow_host, str) else allow_host)

        def adopt(replies: Mapping[str, Reply]) -> Mapping[str, Reply]:
            return opened.replies.adopt(opened.replies.register(identity), replies)

        (loaded,) = plan.tasks
        scorer = Scorer(opened, graders, files=[str(file) for file in (predictions, judgments) if file])
        judged = Path(judgments) if judgments else None
        results = scorer.results(
            loaded, loaded.read_file(path, judged, adopt), label or f"file:{predictions}", identity
        )
        return Results(results + scorer.references(loaded, ()))
