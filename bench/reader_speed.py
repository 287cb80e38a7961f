"""Every reader of replies together, on 10,000 and on 100,000 characters of repeated text."""

import sys

from common import HERE, Stopwatch, print_table

sys.path.insert(0, str(HERE.parent / "tests" / "answers"))
from test_every_reader import UNITS, read_every_way


def seconds(unit: str, size: int) -> float:
    with Stopwatch() as watch:
        read_every_way(unit * (size // len(unit)))
    return watch.seconds


if __name__ == "__main__":
    timings = [(repr(unit), seconds(unit, 10_000), seconds(unit, 100_000)) for unit in UNITS]
    rows = sorted(((*row, row[2] / row[1]) for row in timings), key=lambda row: -row[2])
    print_table("The slowest", ["repeated", "10,000, s", "100,000, s", "ratio"], rows[:5])
    print(f"The largest ratio is {max(row[3] for row in rows):.1f}.")
