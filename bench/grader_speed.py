"""Time the diagnosis grader: one pair in a new process, a run the size of RareArena's RDS, and hostile strings.

    python bench/grader_speed.py [--predictions N]

The large run is made up from the shipped vocabulary, so it needs no data.
"""

import argparse
import random
import resource
import subprocess
import sys
import tempfile
import time
from itertools import accumulate
from pathlib import Path

from common import HOOFBEATS, measure, write_rows

from hoofbeats.grading.diagnosis import DiagnosisGrader
from hoofbeats.vocabulary import Concept, Vocabulary, load_vocabulary
from hoofbeats.vocabulary.records import MONDO

RDS_DISEASES = 4597
ONE_PAIR = (
    "from hoofbeats.grading.diagnosis import DiagnosisGrader;"
    "DiagnosisGrader().grade('Sarcoidosis of the left orbit', 'Orbital sarcodosis')"
)
DRESSINGS = (
    "{name} ({initials})",
    "Severe {name}",
    "{name} of the left {site}",
    "{name} due to {other}",
    "{name} with {other}",
    "{typo}",
)
SITES = ("kidney", "lung", "femur", "orbit", "ovary", "parotid gland", "adrenal gland", "forearm")
HOSTILE = {
    "a megabyte of words": "acute renal failure with " * 40_000,
    "one long word": "a" * 1_000_000,
    "white space": " " * 1_000_000 + "gout",
    "open brackets": "(" * 100_000,
    "connectors": "x, " * 100_000,
    "nested denials": "non" * 100_000,
    "unknown words": " ".join(f"zorbl{chr(97 + n % 26)}x{chr(97 + n // 26)}itis" for n in range(200)),
}


def written(concept: Concept, pool: list[Concept], rng: random.Random, dressed: float) -> str:
    name = rng.choice((concept.name, concept.name, concept.name, *concept.synonyms[:2]))
    if rng.random() > dressed:
        return name
    slip = rng.randrange(len(name))
    return rng.choice(DRESSINGS).format(
        name=name,
        initials="".join(word[0] for word in name.upper().split()),
        site=rng.choice(SITES),
        other=rng.choice(pool).name,
        typo=name[:slip] + name[slip + 1 :],
    )


def make_pairs(vocabulary: Vocabulary, count: int) -> list[tuple[str, str]]:
    """Five answers a case: a fifth right or in the gold's family, the rest drawn by Zipf's law."""
    rng = random.Random(0)
    pool = [concept for concept in vocabulary.concepts.values() if concept.id.startswith(MONDO)]
    rng.shuffle(pool)
    weights = list(accumulate(1 / rank for rank in range(10, len(pool) + 10)))
    pairs = []
    for disease in rng.choices(pool[:RDS_DISEASES], cum_weights=weights[:RDS_DISEASES], k=count // 5):
        gold = written(disease, pool, rng, dressed=0.4)
        near = rng.choice([disease, *map(vocabulary.concepts.__getitem__, disease.parents)])
        for answer in (near, *rng.choices(pool, cum_weights=weights, k=4)):
            pairs.append((gold, written(answer, pool, rng, dressed=0.15)))
    return pairs


def time_one_pair() -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-c", ONE_PAIR], check=True)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--predictions", type=int, default=250_000)
    count = parser.parse_args().predictions
    print(f"One pair, whole process, median of 5: {sorted(time_one_pair() for _ in range(5))[2]:.2f} s")
    pairs = make_pairs(load_vocabulary(), count)
    start = time.perf_counter()
    grader = DiagnosisGrader()
    verdicts = [grader.grade(gold, prediction) for gold, prediction in pairs]
    seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    names = {name for pair in pairs for name in pair}
    print(f"{len(verdicts):,} pairs, {len(set(pairs)):,} distinct, of {len(names):,} distinct names:", end=" ")
    print(f"{seconds:.1f} s in the grader, {peak:.0f} MB for the process")
    with tempfile.TemporaryDirectory() as folder:
        table = write_rows(Path(folder, "pairs.jsonl"), ({"gold": gold, "prediction": said} for gold, said in pairs))
        whole = measure([*HOOFBEATS, "grade", table, "--json"])
    print(f"hoofbeats grade on the same pairs, whole process: {whole.seconds:.1f} s, {whole.megabytes:.0f} MB")
    for name, text in HOSTILE.items():
        start = time.perf_counter()
        grader.grade("Acute renal failure due to gout", text)
        grader.grade(text, text + " type 2")
        print(f"Two pairs with {name}: {1000 * (time.perf_counter() - start):.1f} ms")


if __name__ == "__main__":
    main()
