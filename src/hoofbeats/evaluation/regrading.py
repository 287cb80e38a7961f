"""Grades stored results again, from saved replies alone, when clinicians have settled a grade in them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from hoofbeats.benchmarks.catalogue import BENCHMARKS, parse_name
from hoofbeats.benchmarks.setup import Setup
from hoofbeats.benchmarks.visible import NO_REPLY
from hoofbeats.digests import digest
from hoofbeats.engine import Job, replay
from hoofbeats.errors import HoofbeatsError, InputError
from hoofbeats.evaluation.plan import jobs_of
from hoofbeats.evaluation.scorer import Scorer
from hoofbeats.grading.graders import Graders
from hoofbeats.grading.judge import Judge, Question, V
from hoofbeats.grading.overrides import Overrides
from hoofbeats.records import Episode, T
from hoofbeats.results import Result
from hoofbeats.study import Study

_NOT_APPLIED = "Clinicians' newest labels are not in this score"


class _SavedReplies:
    def __init__(self, study: Study, identity: dict[str, Any]) -> None:
        self._log, self._model = study.replies, digest(identity)

    def play(self, episode: Episode[T], repeat: int = 0) -> T:
        log = self._log
        return replay(
            Job(episode, repeat), lambda call: log.find(log.key(self._model, call.request, repeat)) or NO_REPLY
        )


class _SavedJudge(Judge):
    def __init__(self, study: Study, recorded: dict[str, Any]) -> None:
        self._recorded = {name: fact for name, fact in recorded.items() if name not in ("prompt", "scope")}
        self._saved = _SavedReplies(study, {name: fact for name, fact in self._recorded.items() if name != "label"})
        self._last_earlier_reply = study.replies.last_id()

    @property
    def description(self) -> dict[str, object]:
        return self._recorded

    def check(self) -> None:
        pass

    def ask(self, questions: Sequence[Question[V]], title: str = "") -> list[V | None]:
        return [self._saved.play(self._episode(question)) for question in questions]


def apply_labels(study: Study) -> None:
    last = study.labels.last_id()
    overrides = Overrides(study.labels.opinions().values())
    all_done = True
    for result in study.scores.results():
        if not result.reference and any(map(overrides.would_change, study.scores.items(result))):
            try:
                _regrade(study, result)
            except HoofbeatsError as error:
                all_done = False
                notes = [note for note in result.notes if not note.startswith(_NOT_APPLIED)]
                marked = replace(result, notes=[*notes, f"{_NOT_APPLIED}: {error}"], stale=True)
                study.scores.save(marked, list(study.scores.items(result)))
    if all_done:
        study.labels.mark_applied(last)


def _regrade(study: Study, result: Result) -> None:
    recipe, origin = study.labels.recipes.find(result), result.provenance
    if recipe is None:
        raise InputError("run it again.")
    paths = {name: recipe.setup.get(name) for name in ("data", "prompt")}
    found = {
        name: str(Path(recipe.folder, path))
        for name, path in paths.items()
        if path and Path(recipe.folder, path).exists()
    }
    setup = msgspec.convert(recipe.setup | found, Setup)
    task = BENCHMARKS[parse_name(result.benchmark)[0]].load(setup).tasks(result.task)[-1]
    if task.source.origin["sha256"] != origin.data["sha256"] or (setup.asking and task.prompt != origin.prompt):
        raise InputError("its data or prompt has changed since. Run it again.")
    judge = _SavedJudge(study, origin.graders["judge"]) if "judge" in origin.graders else None
    graders = Graders(judge, bertscore_model=origin.graders.get("bertscore", {}).get("spec"), labels=study.labels)
    task.prepare(graders)
    if recipe.files:
        replies, *judgments = (Path(recipe.folder, file) for file in recipe.files)
        model = digest(origin.model)
        answers = task.read_file(replies, next(iter(judgments), None), lambda said: study.replies.adopt(model, said))
    else:
        task.gather()
        saved = _SavedReplies(study, origin.model)
        answers = [answer for job in jobs_of(task) for answer in saved.play(*job)]
    Scorer(study, graders, recipe.files, recipe.folder).results(task, answers, result.model, origin.model)
