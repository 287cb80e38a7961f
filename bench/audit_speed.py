"""Shows that the audit finds CUPCase's known flaws, and times it as the number of cases grows.

python bench/audit_speed.py [CASES ...]
"""

import json
import random
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from common import DATA, HOOFBEATS, measure, print_table, real_rows, write_rows

from hoofbeats.vocabulary import icd10cm_codes, load_vocabulary

REAL = "cupcase/cupcase_test_first250.jsonl"
ONE_COPY_IN = 100

_SCREEN = """
import sys, time
from pathlib import Path
from hoofbeats.benchmarks.cupcase import read_cases
import hoofbeats.benchmarks.tasks.choice
cases = read_cases([Path(sys.argv[1])])
started = time.perf_counter()
from hoofbeats.auditing.screening import screen
screen(cases, with_options=True, diagnoses=True)
print(time.perf_counter() - started)
"""


def known_flaws(rows: list[dict[str, Any]]) -> list[tuple[str, str, set[str]]]:
    """Each flaw, the check that should find it, and its rows, as found without the audit."""

    def where(column: str, pattern: str) -> set[str]:
        return {str(row["row"]) for row in rows if re.search(pattern, row[column] or "")}

    filler = r"(?i)\b(unspecified|other|elsewhere|encounter|sequela)\b"
    with_filler = set().union(*(where(f"distractor{rank}", filler) for rank in (1, 2, 3)))
    return [
        ("only the gold ends in a full stop", "cue_punctuation", where("correct_diagnosis", r"\.$")),
        ("only distractors have filler words", "cue_filler_words", with_filler),
        ("only golds start in lower case", "cue_letter_case", where("correct_diagnosis", r"^[a-z]")),
        ("a distractor equals the gold", "distractor_equals_gold", {"12", "65", "110", "131", "153"}),
        ("the text names the gold", "leak", {"57", "86", "145", "146", "174", "242", "246", "248"}),
        ("a publisher's link text", "scraping_debris", where("clean_case_presentation", "Full size (image|table)")),
        ("a case is cut inside a word", "cut_off", {"53"}),
        ("a gold is no diagnosis", "bad_gold", {"87", "185"}),
    ]


def made_rows(count: int, real: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Cases of real length made of real sentences, with golds and distractors that seldom recur, so no cache helps."""
    draw = random.Random(0)
    stories = [re.split(r"(?<=\.) ", row["clean_case_presentation"]) for row in real]
    sentences = [sentence for story in stories for sentence in story]
    golds = [concept.name for concept in load_vocabulary().concepts.values() if concept.id.startswith("MONDO")]
    codes = [entry.name for entry in icd10cm_codes()]
    text = ""
    for number in range(count):
        copied = number % ONE_COPY_IN == ONE_COPY_IN - 1
        text = f"{text} Seen again." if copied else " ".join(draw.sample(sentences, len(draw.choice(stories))))
        manner = draw.choice(["", "Acute ", "Severe ", "Recurrent ", "Bilateral "])
        yield {
            "clean_case_presentation": text,
            "correct_diagnosis": f"{manner}{draw.choice(golds)}.",
            **{f"distractor{rank}": draw.choice(codes) for rank in (1, 2, 3)},
        }


def audit(path: Path, *options: object, benchmark: str = "cupcase") -> tuple[dict[str, Any], float, float]:
    ran = measure([*HOOFBEATS, "audit", benchmark, "--data", path, "--json", *options])
    return json.loads(ran.stdout), ran.seconds, ran.megabytes


def main(sizes: list[int]) -> None:
    real = real_rows(REAL)
    found = {finding["check"]: set(finding["ids"]) for finding in audit(DATA / REAL)[0]["findings"]}
    print_table(
        "Known flaws in CUPCase's first 250 rows",
        ["flaw", "check", "known rows", "of those, named", "named in all"],
        [
            (flaw, check, len(known), len(known & found.get(check, set())), len(found.get(check, ())))
            for flaw, check, known in known_flaws(real)
        ],
    )
    timings = []
    with tempfile.TemporaryDirectory() as scratch:
        for size in sizes:
            path = write_rows(Path(scratch, "cases.jsonl"), made_rows(size, real))
            result, seconds, megabytes = audit(path)
            copies = sum(finding["count"] for finding in result["findings"] if finding["check"] == "duplicate")
            screening = float(measure([sys.executable, "-c", _SCREEN, path]).stdout)
            planted = 2 * (size // ONE_COPY_IN)
            timings.append(
                (size, path.stat().st_size // 10**6, seconds, round(megabytes), f"{copies}/{planted}", screening)
            )
    headings = ["cases", "file MB", "audit s", "peak MB", "duplicates named/planted", "a run's screening s"]
    print_table("The whole command", headings, timings)


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [3_562, 50_000])
