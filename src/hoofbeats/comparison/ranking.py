"""Who is ahead of whom, how surely, and what could change that."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from string import ascii_lowercase

import numpy as np
from msgspec.structs import replace

from hoofbeats.comparison.findings import Pair, Reversal
from hoofbeats.comparison.panel import CUT_SHORT, Panel
from hoofbeats.records import MISSING
from hoofbeats.results import Metric
from hoofbeats.stats.intervals import Values, detectable_difference, difference_interval
from hoofbeats.stats.paired import LEVEL, holm, sign_flip_test, tied_groups

_ROUNDING = 12


def ranked(panel: Panel, names: Sequence[str]) -> dict[str, int]:
    """Each model's rank, best first, by its mean lead over the others on the cases that it shares with each.

    Where all have a grade for every case, that is the order of their scores.
    """
    leads: dict[str, list[float]] = {name: [] for name in names}
    for one, other in itertools.combinations(names, 2):
        differences = panel.columns[one].graded - panel.columns[other].graded
        if len(rows := panel.having(differences)):
            lead = float(np.average(differences[rows], weights=panel.weights[rows]))
            leads[one].append(lead)
            leads[other].append(-lead)
    merits = {name: round(sum(own) / len(own), _ROUNDING) if own else -np.inf for name, own in leads.items()}
    order = sorted(names, key=lambda name: (-merits[name], not len(panel.having(panel.columns[name].graded))))
    return {name: 1 + sum(merit > merits[name] for merit in merits.values()) for name in order}


def paired(panel: Panel, scores: Mapping[str, Values], names: Iterable[tuple[str, ...]]) -> list[Pair]:
    """One family of tests. Two that share no graded case make no pair."""
    pairs = []
    for first, second in names:
        differences = scores[first] - scores[second]
        if not len(rows := panel.having(differences)):
            continue
        sample = differences[rows], panel.clusters_of(rows), panel.weights[rows]
        pairs.append(
            Pair(
                first=first,
                second=second,
                n=len(rows),
                clusters=int(sample[1].max()) + 1,
                difference=Metric(*difference_interval(*sample)),
                p=sign_flip_test(*sample),
                p_holm=1.0,
                significant=False,
                detectable=detectable_difference(*sample),
            )
        )
    adjusted = holm([pair.p for pair in pairs])
    return [replace(pair, p_holm=p, significant=p < LEVEL) for pair, p in zip(pairs, adjusted, strict=True)]


def letters(order: Sequence[str], pairs: Iterable[Pair]) -> dict[str, list[str]]:
    different = [(order.index(pair.first), order.index(pair.second)) for pair in pairs if pair.significant]
    names = ("".join(name) for size in itertools.count(1) for name in itertools.product(ascii_lowercase, repeat=size))
    groups = list(zip(tied_groups(len(order), different), names, strict=False))
    return {model: [letter for group, letter in groups if place in group] for place, model in enumerate(order)}


def reversals(panel: Panel, order: Sequence[str]) -> Iterator[Reversal]:
    for place, name in enumerate(order):
        passed = [above for above in order[:place] if _could_pass(panel, name, above)]
        if not passed:
            continue
        outcomes = panel.columns[name].result.outcomes
        causes = [outcome.value for outcome in (*CUT_SHORT, *sorted(MISSING)) if outcome in outcomes]
        causes += [
            outcome.value
            for outcome in sorted(MISSING)
            if any(outcome in panel.columns[above].result.outcomes for above in passed)
        ]
        grades = (grade for model in (name, *passed) for grade in panel.columns[model].marks.grades)
        causes += ["uncertain"] * any(panel.metric in grade.bounds for grade in grades)
        if causes:
            yield Reversal(name, passed, list(dict.fromkeys(causes)))


def _could_pass(panel: Panel, name: str, above: str) -> bool:
    leads = panel.columns[name].extremes[1] - panel.columns[above].extremes[0]
    rows = panel.having(leads)
    return round(float(leads[rows] @ panel.weights[rows]), _ROUNDING - 4) > 0
