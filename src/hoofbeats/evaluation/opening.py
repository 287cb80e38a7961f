"""Opens a study to be read, with clinicians' newest labels in its scores."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hoofbeats.study import Study


@contextmanager
def current_study(folder: str | Path) -> Iterator[Study]:
    with Study(folder) as study:
        if not study.labels.are_applied():
            from hoofbeats.evaluation.regrading import apply_labels

            apply_labels(study)
        with study.scores.snapshot():
            yield study
