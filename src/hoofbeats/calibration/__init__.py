"""`calibrate`: how far automatic grades can be trusted, by clinicians' labels, and the scores corrected for it."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from hoofbeats.calibration.findings import Calibration
from hoofbeats.errors import InputError
from hoofbeats.evaluation.opening import current_study
from hoofbeats.results import Result
from hoofbeats.study import DEFAULT_FOLDER, Study

if TYPE_CHECKING:
    from hoofbeats.models import ModelLike


def calibrate(
    *,
    judge: "ModelLike | Sequence[ModelLike]" = (),
    concurrency: int | None = None,
    api_key_env: str | None = None,
    allow_host: str | Sequence[str] = (),
    study: str | Path = DEFAULT_FOLDER,
    quiet: bool = False,
) -> Calibration:
    """Compare graders with clinicians' labels. The options are those of `hoofbeats calibrate`."""
    from hoofbeats.calibration.judges import ask_judge
    from hoofbeats.engine import Engine, Progress
    from hoofbeats.evaluation.orders import listed
    from hoofbeats.grading.judge import Judge
    from hoofbeats.models import make_backend

    backends = [make_backend(one, concurrency=concurrency, api_key_env=api_key_env) for one in listed(judge)]
    with Study(study) as opened:
        subjects = [one.subject for one in opened.labels.opinions().values()]
        if not subjects:
            raise InputError("The study has no labels yet. Gather some with `hoofbeats review`.")
        for backend in backends:
            verdicts = ask_judge(Judge(backend, Engine(opened, Progress(quiet=quiet))), subjects, listed(allow_host))
            opened.labels.save_verdicts(backend.label, verdicts)
    with current_study(study) as opened:
        return calibrate_study(opened, opened.scores.results())


def calibrate_study(study: Study, results: Sequence[Result]) -> Calibration:
    if not study.labels.last_id():
        return Calibration()
    from hoofbeats.calibration.analysis import analyse_labels

    return analyse_labels(study, results)
