"""`grade`: compare predicted diagnoses with gold ones, outside any benchmark."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct

from hoofbeats.errors import InputError
from hoofbeats.grading.graders import Graders, Pair
from hoofbeats.inputs.tables import read_table
from hoofbeats.study import DEFAULT_FOLDER, Study

if TYPE_CHECKING:
    import polars

    from hoofbeats.models import ModelLike

_COLUMNS = {"gold": ("reference", "correct_diagnosis"), "prediction": ("predicted", "answer", "response")}


class GradedPair(Struct, frozen=True, gc=False):
    gold: str
    prediction: str
    relation: str
    """Of the prediction to the gold: same, broader, too_broad, narrower or different."""
    score: int
    certain: bool
    reason: str
    vocabulary: str
    """The version of the grader's rules and vocabulary."""
    ungraded: bool = False
    """The judge gave no verdict, so the offline grader's uncertain one stands."""


class GradedPairs(list[GradedPair]):
    @property
    def complete(self) -> bool:
        return not any(pair.ungraded for pair in self)

    def to_rows(self) -> list[dict[str, Any]]:
        return [msgspec.structs.asdict(pair) for pair in self]

    def to_polars(self) -> "polars.DataFrame":
        import polars

        return polars.DataFrame(self.to_rows())


def grade(
    pairs: str | Path | Iterable[Pair],
    *,
    judge: "ModelLike | None" = None,
    concurrency: int | None = None,
    api_key_env: str | None = None,
    study: str | Path = DEFAULT_FOLDER,
    quiet: bool = False,
) -> GradedPairs:
    """Grade a table with `gold` and `prediction` columns, or (gold, prediction) tuples, in order.

    With a judge, the pairs that the grader is unsure of go to it, and its replies are saved in the study.
    """
    listed = list(_read_pairs(Path(pairs)) if isinstance(pairs, str | Path) else _checked(pairs))
    with ExitStack() as stack:
        graders = Graders(None)
        if judge:
            from hoofbeats.engine import Engine, Progress
            from hoofbeats.grading.judge import Judge
            from hoofbeats.models import make_backend

            backend = make_backend(judge, concurrency=concurrency, api_key_env=api_key_env)
            opened = stack.enter_context(Study(study, create=True))
            graders.judge = Judge(backend, Engine(opened, Progress(quiet=quiet)))
        verdicts = graders.diagnoses(listed)
    grader = graders.offline()
    graded = GradedPairs()
    for pair in listed:
        verdict = verdicts[pair] or grader.grade(*pair)
        facts = verdict.relation.value, verdict.score, verdict.certain, verdict.reason
        graded.append(GradedPair(pair[0], pair[1], *facts, grader.version, verdicts[pair] is None))
    return graded


def _read_pairs(path: Path) -> Iterator[Pair]:
    for row in read_table(path, _COLUMNS):
        if not row.text("gold").strip():
            raise row.error("the gold is empty. Fill it in, or delete the row.")
        yield row.text("gold"), row.text("prediction")


def _checked(pairs: Iterable[Pair]) -> Iterator[Pair]:
    for number, pair in enumerate(pairs, 1):
        if isinstance(pair, str | dict) or len(pair) != 2 or not all(isinstance(text, str) for text in pair):
            raise InputError(f"Pair {number} is not two texts. Give a list of (gold, prediction) tuples.")
        yield pair[0], pair[1]
