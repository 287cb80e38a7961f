"""Twenty raters label as fast as a person could, while a run writes to the same study."""

import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from common import HERE, HOOFBEATS, Stopwatch, cupcase_rows, instant_server, measure, print_table, write_rows
from studies import simulated_study

sys.path.insert(0, str(HERE.parent / "tests"))
from support.reviews import call, reviewing

RATERS, PAUSE = 20, 0.5


def main() -> None:
    with tempfile.TemporaryDirectory() as name, instant_server() as url:
        study, names = simulated_study(Path(name), 2000), [f"r{at}" for at in range(RATERS)]
        drawing = measure(
            [
                *HOOFBEATS,
                "review",
                "--study",
                study,
                "--raters",
                ",".join(names),
                "--size",
                600,
                "--kind",
                "diagnosis",
                "--json",
            ]
        )
        data = write_rows(Path(name, "cup.jsonl"), cupcase_rows(3562))
        run = [
            *HOOFBEATS,
            "run",
            "cupcase:choice",
            "--data",
            data,
            "--model",
            f"openai:m@{url}",
            "--repeats",
            12,
            "--study",
            study,
        ]
        with (
            reviewing("--study", study) as (_, links),
            subprocess.Popen([*map(str, run), "--quiet"], stdout=subprocess.DEVNULL) as writer,
        ):

            def work(rater: str) -> list[float]:
                time.sleep(PAUSE * names.index(rater) / RATERS)
                screen, waits = call(links[rater] + "screen"), []
                while writer.poll() is None and (item := screen.get("item")):
                    with Stopwatch() as watch:
                        screen = call(
                            links[rater] + "label", {"id": item["id"], "marking": {"answers": {"relation": "same"}}}
                        )
                    waits.append(1000 * watch.seconds)
                    time.sleep(PAUSE)
                return waits

            with ThreadPoolExecutor(RATERS) as raters:
                waits = sorted(wait for own in raters.map(work, names) for wait in own)
        calibrating = measure([*HOOFBEATS, "calibrate", "--study", study])
    figures = [statistics.median(waits), waits[int(0.95 * len(waits))], waits[int(0.99 * len(waits))], waits[-1]]
    print_table(
        f"From saving a label to the next item, {len(waits):,} times", ["median, ms", "95%", "99%", "worst"], [figures]
    )
    print(f"10 models x 2,000 cases: drawing took {drawing.seconds:.1f} s, and calibrate {calibrating.seconds:.1f} s.")


if __name__ == "__main__":
    main()
