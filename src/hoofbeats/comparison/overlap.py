"""Which of a result's cases a training file holds."""

from collections.abc import Sequence

from hoofbeats.auditing.training import seen_ids
from hoofbeats.benchmarks.catalogue import BENCHMARKS
from hoofbeats.benchmarks.setup import Setup
from hoofbeats.errors import InputError
from hoofbeats.records import Generate, Likelihood
from hoofbeats.results import Result
from hoofbeats.study import Study


class Training:
    def __init__(self, study: Study, files: Sequence[str], data: str | None) -> None:
        self._study, self._files, self._data = study, files, data

    def holds(self, result: Result) -> set[str]:
        texts = self._from_data(result) if self._data else self._from_prompts(result)
        if not any(texts.values()):
            raise InputError(
                f"--train needs the text of {result.benchmark}:{result.task}'s cases. Name it with --data."
            )
        return {name for file in self._files for name in seen_ids(texts, file)}

    def _from_data(self, result: Result) -> dict[str, str]:
        task = BENCHMARKS[result.benchmark].load(Setup(data=self._data)).tasks(result.task)[0]
        return {case.id: case.text for case in task.published}

    def _from_prompts(self, result: Result) -> dict[str, str]:
        """Each prompt without its options and the template's own words, which no training file would share."""
        before, _, after = result.provenance.prompt["text"].partition("{case}")
        texts = {}
        for item in self._study.scores.items(result):
            request = self._study.replies.exchange(item.reply_id)[0] if item.reply_id else None
            if isinstance(request, Generate | Likelihood):
                text = request.prompt if isinstance(request, Generate) else request.contexts[item.part]
                for option in request.options.values() if isinstance(request, Generate) else ():
                    text = "".join(text.rsplit(f". {option}", 1))
                for wording in (*before.split("{options}"), *after.split("{options}")):
                    text = text.replace(wording.strip(), "", 1)
                texts[item.id] = text
        return texts
