"""The task that also scores each patient's pathway as a whole."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from msgspec.structs import replace

from hoofbeats.benchmarks.pathways.marking import NO_ANSWER
from hoofbeats.benchmarks.pathways.playing import Played
from hoofbeats.benchmarks.pathways.remarks import share
from hoofbeats.benchmarks.pathways.steps import StepTask
from hoofbeats.benchmarks.pathways.written import ACCURACY
from hoofbeats.benchmarks.tally import Tally, numbered
from hoofbeats.grading.graders import Graders
from hoofbeats.grading.rubric import SCORE
from hoofbeats.records import MISSING, Grade, Item
from hoofbeats.results import Metric

STRICT = "strict_success"
STEP_ACCURACY = "step_accuracy"
GAP = "composition_gap"
IF_INDEPENDENT = "success_if_independent"
_RESAMPLES = 1000


class PathwayTask(StepTask):
    featured: tuple[str, ...] = (STRICT, STEP_ACCURACY, GAP, IF_INDEPENDENT)
    gates: tuple[str, ...] = ()
    """Kinds of step that strict success needs and that step accuracy leaves out."""

    def weighted(self, episodes: list[list[Item]], played: Sequence[Played]) -> list[Item]:
        items = []
        for own, (pathway, *_) in zip(episodes, played, strict=True):
            whole = _as_whole(own)
            first_error = next((item for item in own if item.outcome in MISSING or not _is_right(item)), None)
            for item, step in zip(own, pathway.steps, strict=True):
                item.details.update(name=step.name, kind=step.kind, **({"time": step.time} if step.time else {}))
                if item is first_error and item.outcome not in MISSING:
                    item.details["first_error"] = True
                # One step of each patient carries its strict success.
                source, weight = (whole, float(item.step == whole.step)) if self.primary == STRICT else (item, 1.0)
                items.append(self.with_headline(item, source.grade, weight))
        return items

    def featured_metrics(self, tally: Tally) -> dict[str, Metric]:
        scores = self.main_scores(tally) | _composition(tally.items, self.gates)
        return {name: scores[name] for name in self.featured}

    def main_scores(self, tally: Tally) -> dict[str, Metric]:
        return {name: own.mean(ACCURACY) for name, own in self._views(tally).items()}

    def metrics(self, tally: Tally) -> dict[str, Metric]:
        metrics = super().metrics(tally)
        steps = self._views(tally)[STEP_ACCURACY]
        metrics["patient_accuracy"] = steps.mean_over(steps.clusters, ACCURACY)
        for kind, own in _by_kind(tally.items).items():
            metrics |= {f"{kind}_accuracy": own.mean(ACCURACY), f"{kind}_{NO_ANSWER}": own.mean(NO_ANSWER)}
        if under_rubric := [item for item in tally.items if SCORE in item.grade.scores]:
            metrics["rubric_score"] = Tally(under_rubric).mean(SCORE)
        # Each patient is stood for by the step at which it first went wrong, if it did.
        patients = Tally([max(own, key=lambda item: "first_error" in item.details) for own in _episodes(tally.items)])

        def first_wrong_at(position: int) -> Metric:
            return share(patients, lambda item: item.step == position and "first_error" in item.details)

        positions = sorted({item.step for item in tally.items if "first_error" in item.details})
        return metrics | {f"first_error_step_{position + 1}": first_wrong_at(position) for position in positions}

    def differences(self, tally: Tally, plain: Tally) -> dict[str, Metric]:
        own, others = self._views(tally) | _by_kind(tally.items), self._views(plain) | _by_kind(plain.items)
        names = {name: f"{name}_difference" for name in (STRICT, STEP_ACCURACY) if name != self.primary}
        names |= {kind: f"{kind}_accuracy_difference" for kind in self.gates}
        paired = {title: own[name].difference_from(others[name], ACCURACY) for name, title in names.items()}
        return super().differences(tally, plain) | {title: metric for title, metric in paired.items() if metric}

    def notes(self, tally: Tally, graders: Graders) -> list[str]:
        firsts = Counter(
            (item.step, str(item.details["kind"])) for item in tally.items if "first_error" in item.details
        )
        places = ", ".join(f"{count:,} at step {step + 1} ({kind})" for (step, kind), count in sorted(firsts.items()))
        patients = len(_episodes(tally.items))
        return [
            *([f"First errors among {patients:,} pathways: {places}."] if firsts else []),
            *super().notes(tally, graders),
        ]

    def _views(self, tally: Tally) -> dict[str, Tally]:
        steps = [replace(item, weight=1.0) for item in tally.items if item.details["kind"] not in self.gates]
        return {STRICT: as_wholes(tally.items), STEP_ACCURACY: Tally(steps)}


def as_wholes(items: Iterable[Item]) -> Tally:
    """An item for each patient, which is right if all the given steps are."""
    return Tally([replace(_as_whole(own), id=own[0].id, step=0) for own in _episodes(items)])


def _as_whole(steps: Sequence[Item]) -> Item:
    """The last step, or else the first that is missing, with the score of the whole pathway."""
    carrier = next((item for item in steps if item.outcome in MISSING), steps[-1])
    ranges = [item.grade.bounds.get(ACCURACY, (item.grade.scores[ACCURACY],) * 2) for item in steps]
    low, high = min(low for low, _ in ranges), min(high for _, high in ranges)
    bounds = {ACCURACY: (low, high)} if low < high and carrier.outcome not in MISSING else {}
    return replace(carrier, grade=Grade({ACCURACY: float(all(map(_is_right, steps)))}, bounds), weight=1.0)


def _is_right(item: Item) -> bool:
    return item.grade.scores[ACCURACY] == 1


def _episodes(items: Iterable[Item]) -> list[list[Item]]:
    """Items come in the order of their steps, so a step that is no later than the last starts another pathway."""
    episodes: list[list[Item]] = []
    for item in items:
        last = episodes[-1][-1] if episodes else None
        if last is None or item.step <= last.step or (item.cluster, item.repeat) != (last.cluster, last.repeat):
            episodes.append([])
        episodes[-1].append(item)
    return episodes


def _by_kind(items: Iterable[Item]) -> dict[str, Tally]:
    """Empty where all steps are of one kind."""
    kinds = defaultdict(list)
    for item in items:
        kinds[str(item.details["kind"])].append(replace(item, weight=1.0))
    return {kind: Tally(own) for kind, own in kinds.items()} if len(kinds) > 1 else {}


def _composition(items: Sequence[Item], gates: Sequence[str]) -> dict[str, Metric]:
    """The gap, and the success that independent errors would give. Their intervals resample patients."""
    episodes = _episodes(items)
    kinds = list(dict.fromkeys(item.details["kind"] for item in items))
    asked, right = np.zeros((2, len(episodes), len(kinds)))
    for row, own in enumerate(episodes):
        for item in own:
            asked[row, (column := kinds.index(item.details["kind"]))] += 1
            right[row, column] += _is_right(item)
    counted = np.array([kind not in gates for kind in kinds])
    succeeded = (asked == right).all(axis=1)
    patients = numbered(own[0].cluster for own in episodes)
    count = int(patients.max()) + 1

    def estimates(draws: np.ndarray) -> tuple[float, float]:
        weights = draws[patients]
        hits, totals = weights @ right, weights @ asked
        expected = np.prod((hits / np.maximum(totals, 1)) ** asked, axis=1)
        gap = hits[counted].sum() / totals[counted].sum() - weights @ succeeded / weights.sum()
        return float(gap), float(weights @ expected / weights.sum())

    random = np.random.default_rng(0)
    resampled = [estimates(np.bincount(random.integers(count, size=count), minlength=count)) for _ in range(_RESAMPLES)]
    ends = np.quantile(resampled, (0.025, 0.975), axis=0).T.tolist()
    return {
        name: Metric(value, min(low, value), max(high, value)) if low < high else Metric(value, None, None)
        for name, value, (low, high) in zip((GAP, IF_INDEPENDENT), estimates(np.ones(count)), ends, strict=True)
    }
