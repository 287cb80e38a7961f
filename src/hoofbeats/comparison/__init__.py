"""`compare`: which model is better, and how sure that is. It reads stored results and calls no model."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from hoofbeats.comparison.analysis import analyse
from hoofbeats.comparison.findings import Comparison
from hoofbeats.comparison.gate import check_gate, read_tolerance
from hoofbeats.comparison.questions import Questions
from hoofbeats.errors import InputError
from hoofbeats.evaluation.opening import current_study
from hoofbeats.study import DEFAULT_FOLDER

Names = str | Sequence[str]


def compare(
    benchmark: Names = (),
    *,
    model: Names = (),
    metric: str | None = None,
    group: Mapping[str, Names] | None = None,
    by: Names = (),
    cutoff: str | Mapping[str, str] | None = None,
    train: str | Path | Sequence[str | Path] = (),
    data: str | Path | None = None,
    pool: bool = False,
    baseline: str | None = None,
    tolerance: float | str | None = None,
    study: str | Path = DEFAULT_FOLDER,
) -> Comparison:
    """Rank a study's models and test the differences between them. The options are those of `hoofbeats compare`."""
    if tolerance is not None and not baseline:
        raise InputError("--tolerance belongs to the regression gate. Name its model with --baseline.")
    tolerated = read_tolerance(tolerance or 0)
    models = [model] if isinstance(model, str) else list(model)
    questions = Questions.checked(
        benchmark=benchmark,
        model=[*models, baseline] if models and baseline else models,
        metric=metric,
        group=group,
        by=by,
        cutoff=cutoff,
        train=train,
        data=data,
        pool=pool,
    )
    with current_study(study) as opened:
        analyses = analyse(opened, questions)
    boards = [one.board for one in analyses]
    return Comparison(
        boards,
        all(standing.complete for board in boards for standing in board.standings),
        check_gate(analyses, baseline, tolerated) if baseline else None,
    )
