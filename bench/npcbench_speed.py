"""NPCBench at its real size, generated, against a server that answers at once; beside a loop that only sends."""

import argparse
import json
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from common import HERE, HOOFBEATS, instant_server, measure, print_table, write_rows

sys.path.insert(0, str(HERE.parent / "tests"))
from support.npcbench import REAL, write_release

CONCURRENCY = 16
_THROUGH_API = "import hoofbeats, sys; m, d, s = sys.argv[1:]; hoofbeats.run('npcbench', m, judge=m, data=d, study=s)"


def requests_sent(study: Path, out: Path) -> Path:
    with closing(sqlite3.connect(study / "study.sqlite")) as database:
        messages = [json.loads(body)["messages"][0] for (body,) in database.execute("SELECT body FROM requests")]
    rows = (
        {"id": at, "prompt": message["text"], "images": [image["path"] for image in message.get("images", ())]}
        for at, message in enumerate(messages)
    )
    return write_rows(out, rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=256, help="of each square image, in pixels of one byte")
    side = parser.parse_args().side
    with tempfile.TemporaryDirectory() as name, instant_server('{"criteria_met": true}') as url:
        folder = Path(name)
        release = write_release(folder / "release", REAL, side=side)
        images = [path.stat().st_size for path in release.rglob("*.png")]
        spec = f"openai:instant@{url},concurrency={CONCURRENCY}"
        command = [*HOOFBEATS, "run", "npcbench", "--data", release, "--model", spec, "--judge", spec, "--json"]
        ours = measure([*command, "--study", folder / "cli"])
        items = sum(result["n"] for result in json.loads(ours.stdout)["results"] if not result["reference"])
        prompts = requests_sent(folder / "cli", folder / "prompts.jsonl")
        timings = {
            "hoofbeats, command line": ours,
            "hoofbeats, Python": measure([sys.executable, "-c", _THROUGH_API, spec, release, folder / "api"]),
            "bare loop": measure([sys.executable, HERE / "peers/bare_loop.py", prompts, url, CONCURRENCY], cwd=folder),
        }
    rows = [
        (tool, run.seconds, round(run.megabytes), run.seconds / timings["bare loop"].seconds)
        for tool, run in timings.items()
    ]
    title = f"{items:,} items, {len(images):,} images, {sum(images) / 1e9:.1f} GB"
    print_table(title, ["", "seconds", "MB", "x bare loop"], rows)


if __name__ == "__main__":
    main()
