"""The engine at scale: half a million items, a slow server kept busy, and a finished run repeated."""

import argparse
import itertools
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from common import HOOFBEATS, cupcase_rows, instant_server, measure, print_table, write_rows

DELAY, WIDE = 0.2, 256


def arrivals(study: Path) -> list[float]:
    with closing(sqlite3.connect(study / "study.sqlite")) as database:
        return [received for (received,) in database.execute("SELECT received FROM replies ORDER BY id")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=142, help="of 3,562 cases")
    repeats = parser.parse_args().repeats
    rows = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def command(study: str, cases: int, url: str, concurrency: int) -> list[object]:
            data = write_rows(folder / f"{study}.jsonl", cupcase_rows(cases))
            model = f"openai:instant@{url},concurrency={concurrency}"
            return [*HOOFBEATS, "run", "cupcase:choice", "--data", data, "--model", model, "--study", folder / study]

        with instant_server() as url:
            large = measure([*command("large", 3562, url, 64), "--repeats", repeats])
            times = arrivals(folder / "large")
            fifth = len(times) // 5 - 1
            rates = [f"{fifth / (end - start):,.0f}" for start, end in itertools.pairwise(times[::fifth])]
            rows.append(
                (f"{len(times):,} items", large.seconds, round(large.megabytes), f"a second: {', '.join(rates)}")
            )
            measure(finished := command("again", 8562, url, 64))
            again = measure(finished)
            rows.append(("8,562 finished items, again", again.seconds, round(again.megabytes), ""))
        with instant_server(delay=DELAY) as url:
            slow = measure([*command("slow", 3562, url, WIDE), "--repeats", 8])
            times = arrivals(folder / "slow")
            share = len(times) / (times[-1] - times[0] + DELAY) / (WIDE / DELAY)
            rows.append(
                (
                    f"{len(times):,} replies of 200 ms, 256 at a time",
                    slow.seconds,
                    round(slow.megabytes),
                    f"{share:.1%} of the ideal rate",
                )
            )
    print_table("Whole processes", ["", "seconds", "MB", ""], rows)


if __name__ == "__main__":
    main()
