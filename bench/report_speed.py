"""`compare`, `report` and `export` on ten models, and the time until the report's case browser shows a case."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from common import HOOFBEATS, Stopwatch, measure, print_table
from playwright.sync_api import sync_playwright
from studies import MODELS, simulated_study


def seconds_until_usable(page_file: Path) -> float:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        ).new_page()
        with Stopwatch() as watch:
            page.goto(page_file.as_uri(), wait_until="commit")
            page.wait_for_selector("#case .answer", state="attached")
        return watch.seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, nargs="+", default=[856, 8562])
    for cases in parser.parse_args().cases:
        with tempfile.TemporaryDirectory() as name:
            study, page = simulated_study(Path(name), cases), Path(name, "report.html")
            rows = []
            for command, out in (("compare", None), ("report", page), ("export", Path(name, "items.parquet"))):
                ran = measure([*HOOFBEATS, command, "--study", study, *(["--out", out] if out else [])])
                call = (
                    f"import hoofbeats; hoofbeats.{command}({repr(str(out)) + ', ' if out else ''}study={str(study)!r})"
                )
                rows.append((command, ran.seconds, measure([sys.executable, "-c", call]).seconds, round(ran.megabytes)))
            rows.append(
                (f"the page ({page.stat().st_size / 1e6:.0f} MB) is usable", seconds_until_usable(page), "", "")
            )
        print_table(f"{MODELS} models x {cases:,} cases", ["", "command, s", "Python, s", "MB"], rows)


if __name__ == "__main__":
    main()
