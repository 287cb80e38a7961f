"""Measure the diagnosis grader against public labels, beside the substring rule.

    python bench/grader_agreement.py [--half tuning|reporting] [--errors SOURCE]

Golds are split in two by a hash. Rules are developed on the tuning half, so only its errors can be listed.
"""

import argparse
import hashlib
import json
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hoofbeats.grading.diagnosis import DiagnosisGrader, Relation, Verdict
from hoofbeats.vocabulary import Vocabulary, load_vocabulary

DATA = Path(os.environ.get("HOOFBEATS_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))
RESAMPLES = 2000
SHORTLIST = 100
SAME_OR_BROADER = (Relation.SAME, Relation.BROADER)
ANY_MATCH = (*SAME_OR_BROADER, Relation.NARROWER)
# What each source's labellers counted as right. GPT-4 credited narrower answers, whatever its instructions.
POSITIVE = {
    "craftmd_dermatologist": SAME_OR_BROADER,
    "craftmd_gpt4": ANY_MATCH,
    "dxgpt_ramedis": ANY_MATCH,
    "dxgpt_synthetic": ANY_MATCH,
    "pheval_llm": SAME_OR_BROADER,
}
# GPT-4 credited a list that names the gold anywhere, whereas the grader reads only the first name.
LIST = re.compile(r"[,;/\n]| (?:or|and|vs\.?|versus) ")

Counts = NDArray[np.float64]


class Pair(NamedTuple):
    source: str
    gold: str
    prediction: str
    label: bool
    gpt4_label: bool | None
    verdict: Verdict

    @property
    def credited(self) -> bool:
        return self.verdict.relation in POSITIVE[self.source]

    @property
    def by_substring(self) -> bool:
        return self.gold in self.prediction or self.prediction in self.gold


def plain(text: str) -> str:
    return " ".join(text.lower().split())


def half_of(gold: str) -> str:
    return ("tuning", "reporting")[hashlib.sha256(plain(gold).encode()).digest()[0] % 2]


def read_rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def graded_pairs(grader: DiagnosisGrader, half: str) -> list[Pair]:
    return [
        Pair(
            row["source"],
            plain(row["gold"]),
            plain(row["prediction"]),
            bool(row["label"]),
            None if row.get("gpt4_label") is None else bool(row["gpt4_label"]),
            grader.grade(row["gold"], row["prediction"]),
        )
        for row in read_rows(DATA / "graded" / "graded.jsonl")
        if row["label"] is not None
        and half_of(row["gold"]) == half
        and not (row["source"] == "craftmd_gpt4" and LIST.search(row["prediction"]))
    ]


def with_interval(cells: Iterable[tuple[str, int]], statistic: Callable[[Counts], Counts], style: str) -> str:
    """A statistic of counts, with a 95% percentile interval from resampling whole golds."""
    by_gold: dict[str, Counts] = defaultdict(lambda: np.zeros(4))
    for gold, cell in cells:
        by_gold[gold][cell] += 1
    if not by_gold:
        return "no pairs"
    counts = np.array(list(by_gold.values()))
    draws = np.random.default_rng(0).multinomial(len(counts), [1 / len(counts)] * len(counts), RESAMPLES)
    with np.errstate(invalid="ignore"):
        low, high = np.nanpercentile(statistic((draws @ counts).T), [2.5, 97.5])
        return f"{statistic(counts.sum(axis=0)):{style}} ({low:{style}} to {high:{style}})"


def cohens_kappa(counts: Counts) -> Counts:
    neither, extra, missed, both = counts
    chance = (both + extra) * (extra + neither) + (both + missed) * (missed + neither)
    return np.asarray(2 * (both * neither - extra * missed) / chance)


def kappa(pairs: Sequence[Pair], rater: Callable[[Pair], bool]) -> str:
    return with_interval(((pair.gold, 2 * pair.label + rater(pair)) for pair in pairs), cohens_kappa, ".2f")


def share(pairs: Sequence[Pair], holds: Callable[[Pair], bool]) -> str:
    return with_interval(((pair.gold, int(holds(pair))) for pair in pairs), lambda n: n[1] / n.sum(0), ".1%")


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print()
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, row)), "|")


def print_kappas(by_source: dict[str, list[Pair]]) -> None:
    rows = []
    for source, pairs in by_source.items():
        unlike = [pair for pair in pairs if pair.gold != pair.prediction]
        for name, chosen in (("all", pairs), ("not identical", unlike)):
            raters = kappa(chosen, lambda pair: pair.credited), kappa(chosen, lambda pair: pair.by_substring)
            rows.append((source, name, len(chosen), len({pair.gold for pair in chosen}), *raters))
    print_table(("Source", "Pairs", "n", "Golds", "Grader's kappa", "Substring rule's kappa"), rows)
    judged = [pair for pair in by_source["craftmd_dermatologist"] if pair.gpt4_label is not None]
    gpt4 = kappa(judged, lambda pair: bool(pair.gpt4_label))
    print(f"\nGPT-4's own kappa with the dermatologist, on {len(judged)} of these pairs: {gpt4}")


def print_certainty(by_source: dict[str, list[Pair]]) -> None:
    def is_dismissed(pair: Pair) -> bool:
        return pair.verdict.certain and pair.verdict.relation is Relation.DIFFERENT

    pooled = [pair for pairs in by_source.values() for pair in pairs]
    unlike = [pair for pair in pooled if pair.gold != pair.prediction]
    print_table(
        ("Source", "Marked certain", "Agreement when certain", "Label 1, yet certainly different"),
        [
            (
                source,
                share(pairs, lambda pair: pair.verdict.certain),
                share([p for p in pairs if p.verdict.certain], lambda pair: pair.credited == pair.label),
                share([p for p in pairs if p.label], is_dismissed),
            )
            for source, pairs in (by_source | {"all": pooled, "all, not identical": unlike}).items()
        ],
    )


def best_constant_reply(grader: DiagnosisGrader, vocabulary: Vocabulary) -> None:
    """Five answers chosen greedily from every gold, every ancestor of one, and each word and word pair in one."""
    golds = [row["Orpha_name"] for row in read_rows(DATA / "rarearena" / "rds_benchmark_gold.jsonl")]
    plausible: dict[str, set[str]] = defaultdict(set)
    for gold in set(golds):
        concept = vocabulary.link(gold)
        lineage = [concept, *vocabulary.ancestors(concept)] if concept else []
        words = re.findall(r"[\w']+", gold.lower())
        for reply in (gold, *(above.name for above in lineage), *words, *map(" ".join, pairwise(words))):
            plausible[reply].add(gold)

    def credited(reply: str, among: Iterable[str]) -> set[str]:
        return {gold for gold in among if grader.grade(gold, reply).score}

    # Each candidate is tried on the golds that suggested it, and the most promising on all of them.
    promising = sorted(plausible, key=lambda reply: (-len(credited(reply, plausible[reply])), reply))
    cases = {}
    for reply in promising[:SHORTLIST]:
        found = credited(reply, set(golds))
        cases[reply] = {row for row, gold in enumerate(golds) if gold in found}
    covered: set[int] = set()
    chosen = []
    for _ in range(5):
        best = max(cases, key=lambda reply: len(cases[reply] - covered))
        chosen.append(f"{best} (+{len(cases[best] - covered)})")
        covered |= cases[best]
    print(f"\nBest constant reply of {len(plausible):,} candidates: {'; '.join(chosen)}")
    print(f"Its top-5 total recall on {len(golds):,} RareArena golds: {len(covered) / len(golds):.1%}")


def print_errors(pairs: Sequence[Pair]) -> None:
    for pair in sorted(set(pairs), key=lambda pair: (pair.label, not pair.verdict.certain, pair.gold)):
        if pair.credited != pair.label:
            relation = pair.verdict.relation + ("" if pair.verdict.certain else "?")
            print(int(pair.label), pair.gold, pair.prediction, relation, pair.verdict.reason, sep=" | ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--half", choices=("tuning", "reporting"), default="reporting")
    choice.add_argument("--errors", choices=POSITIVE, help="list a source's errors in the tuning half")
    options = parser.parse_args()
    if not DATA.is_dir():
        parser.exit(message="Skipped: no labelled pairs here. Set HOOFBEATS_TEST_DATA to their folder.\n")
    vocabulary = load_vocabulary()
    grader = DiagnosisGrader(vocabulary)
    pairs = graded_pairs(grader, "tuning" if options.errors else options.half)
    by_source = {source: [pair for pair in pairs if pair.source == source] for source in POSITIVE}
    if options.errors:
        print_errors(by_source[options.errors])
        return
    print(f"Grader {grader.version}, {options.half} half")
    print_kappas(by_source)
    print_certainty(by_source)
    best_constant_reply(grader, vocabulary)


if __name__ == "__main__":
    main()
