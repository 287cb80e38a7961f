"""Turns one model's answers to one task into results, and saves them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import UTC, datetime
from typing import Any

import msgspec
from msgspec.structs import replace

from hoofbeats import __version__
from hoofbeats.auditing.passing import Screening, screen_task
from hoofbeats.benchmarks.selection import find_grouping
from hoofbeats.benchmarks.setup import WHOLE_CASE
from hoofbeats.benchmarks.tally import Tally
from hoofbeats.digests import digest
from hoofbeats.evaluation.notes import outcome_notes
from hoofbeats.evaluation.plan import AnyTask
from hoofbeats.grading.graders import Graders
from hoofbeats.grading.overrides import override_notes
from hoofbeats.models import Model
from hoofbeats.models.baselines import Baseline
from hoofbeats.records import Item, Outcome
from hoofbeats.results import Provenance, Result, Subgroup
from hoofbeats.study import ReplySummary, Study


class Scorer:
    def __init__(self, study: Study, graders: Graders, files: Sequence[str] = (), folder: str = ".") -> None:
        self._files, self._folder = files, folder
        self._screenings: dict[AnyTask, Future[Screening]] = {}
        self._study = study
        self._graders = graders

    def look_ahead(self, tasks: Iterable[AnyTask]) -> None:
        """Start screening the rows, on a thread, so that it is done while the models answer."""
        thread = ThreadPoolExecutor(1)
        for task in (task for task in tasks if task not in self._screenings):
            kept = self._study.scores.screening(_screening_key(task))
            self._screenings[task] = (
                thread.submit(msgspec.json.decode, kept, type=Screening) if kept else thread.submit(screen_task, task)
            )
        thread.shutdown(wait=False)

    def results(
        self,
        task: AnyTask,
        answers: list[Any],
        label: str,
        identity: dict[str, Any],
        *,
        reference: bool = False,
    ) -> list[Result]:
        """One for each reveal step."""
        graders = self._graders.under(task.setup.protocol)
        graders = graders.without_judge() if reference else graders
        by_step = defaultdict(list)
        for item in task.grade(answers, graders):
            by_step[item.reveal].append(item)
        tallies = {step: Tally(items, task.dropped) for step, items in by_step.items()}
        results = []
        for step, tally in tallies.items():
            result = self._summed_up(task, tally, graders, identity)
            result = replace(result, model=label, reveal=step, reference=reference)
            if (
                len(tallies) > 1
                and WHOLE_CASE in tallies
                and (kept := tally.share_of(tallies[WHOLE_CASE], task.primary))
            ):
                result = replace(result, featured=[*result.featured, "kept"], metrics={**result.metrics, "kept": kept})
            results.append(self._beside_uncontrolled(result, task, tally))
            self._study.scores.save(results[-1], tally.items)
            if not reference:
                self._study.labels.remember(results[-1], task.setup, self._files, self._folder)
        return results

    def references(self, task: AnyTask, already_run: Sequence[str]) -> list[Result]:
        """The task's baselines, worked out on the spot: they need no saved replies."""
        results = []
        for label in (f"baseline:{name}" for name in task.baselines):
            if label not in already_run:
                baseline = Baseline(Model(label)).knowing(task.priors(), task.baseline_reply)
                results += self._stored_reference(task, baseline) or self.results(
                    task, task.baseline_answers(baseline), label, baseline.identity, reference=True
                )
        return results

    def _stored_reference(self, task: AnyTask, baseline: Baseline) -> list[Result]:
        """A baseline's results depend on nothing but their provenance, so each model need not work them out again."""
        setup = task.setup
        if setup.by or setup.control or self._study.labels.last_id() or setup.reveal != (WHOLE_CASE,):
            return []
        origin = _provenance(task, self._graders.without_judge(), baseline.identity, ReplySummary())
        return [
            result
            for result in self._study.scores.results()
            if (f"{result.benchmark}:{result.task}", result.model, result.provenance)
            == (task.title, baseline.label, origin)
            and (result.protocol, result.control, result.reveal) == (setup.protocol, None, WHOLE_CASE)
            and not (result.subgroups or "kept" in result.metrics)
        ]

    def _summed_up(self, task: AnyTask, tally: Tally, graders: Graders, identity: dict[str, Any]) -> Result:
        ids = (reply for item in tally.items for reply in (item.reply_id, *item.earlier_replies) if reply)
        replies = self._study.replies.summarise(ids)
        self.look_ahead([task])
        screening = self._screenings[task].result()
        self._study.scores.keep_screening(_screening_key(task), msgspec.json.encode(screening))
        audited = screening.score(task, tally)
        return Result(
            benchmark=task.source.benchmark,
            task=task.name,
            model="",
            protocol=task.setup.protocol,
            reveal=WHOLE_CASE,
            control=task.setup.control,
            n=len(tally.items),
            scored=tally.scored,
            complete=tally.complete,
            outcomes={outcome.value: tally.outcomes[outcome] for outcome in Outcome if tally.outcomes[outcome]},
            primary=task.primary,
            featured=[*task.featured, *(audited if screening.touches(tally) else ())],
            metrics=task.metrics(tally) | audited,
            subgroups={
                (grouping := find_grouping(name, task.all_cases)): _subgroups(task, tally.items, grouping)
                for name in task.setup.by
            },
            reference=False,
            private=task.source.private,
            set_aside=task.set_aside,
            usage=replies.usage,
            notes=[
                *outcome_notes(tally, replies),
                *task.notes(tally, graders),
                *override_notes(tally.items),
                *task.source.notes,
            ],
            audit=screening.warnings,
            cost=replies.cost,
            provenance=_provenance(task, graders, identity, replies),
        )

    def _beside_uncontrolled(self, result: Result, task: AnyTask, tally: Tally) -> Result:
        plain = self._study.scores.uncontrolled(result) if result.control else None
        if plain is None or plain.provenance.model != result.provenance.model:
            return result
        differences = task.differences(tally, Tally(list(self._study.scores.items(plain)), task.dropped))
        featured = [*result.featured, *(differences.keys() & {"difference"})]
        return replace(result, featured=featured, metrics=result.metrics | differences)


def _screening_key(task: AnyTask) -> bytes:
    setup = task.setup
    return digest(
        __version__,
        task.title,
        task.source.origin,
        setup.protocol,
        setup.where,
        setup.limit,
        setup.control,
        setup.asking,
    )


def _subgroups(task: AnyTask, items: Sequence[Item], grouping: str) -> dict[str, Subgroup]:
    members = defaultdict(list)
    for item in items:
        for value in item.groups.get(grouping, ("unknown",)):
            members[value].append(item)
    return {
        value: Subgroup(len(own), task.featured_metrics(Tally(own, task.dropped)))
        for value, own in sorted(members.items())
    }


def _provenance(task: AnyTask, graders: Graders, identity: dict[str, Any], replies: ReplySummary) -> Provenance:
    setup = task.setup
    first, last = (
        None if moment is None else datetime.fromtimestamp(moment, UTC).isoformat(timespec="seconds")
        for moment in (replies.first, replies.last)
    )
    return Provenance(
        version=__version__,
        data=task.source.origin,
        prompt=task.prompt if setup.asking else {"name": "unknown", "version": "", "text": ""},
        model=identity,
        graders=task.graded_by(graders),
        seed=setup.seed,
        repeats=setup.repeats,
        limit=setup.limit,
        cuts=setup.reveal_tokenizer or "words",
        selection=sorted(setup.where),
        returned_models=sorted(filter(None, replies.models)),
        fingerprints=sorted(filter(None, replies.fingerprints)),
        settings_sent=replies.settings,
        first_reply=first,
        last_reply=last,
    )
