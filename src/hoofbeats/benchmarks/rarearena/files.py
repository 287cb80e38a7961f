"""Where RareArena's files come from: the Wilhelm Foundation's Hub data sets, and the authors' repository."""

import sys
from contextlib import suppress
from pathlib import Path

from hoofbeats.benchmarks.base import Unavailable
from hoofbeats.errors import HoofbeatsError
from hoofbeats.inputs.downloads import download, home
from hoofbeats.inputs.hub import hub_split

COMMIT = "80e16b1438729562b19c3b3103a31ac9f4949048"
BASE_URL = f"https://raw.githubusercontent.com/zhao-zy15/RareArena/{COMMIT}/benchmark_data/"
HUB_PREFIX = "Wilhelm-Foundation/rare-archive-eval-rarearena-"
SUBSETS = {"rds": "RDS_benchmark.jsonl", "rdc": "RDC_benchmark.jsonl"}
FULL_SETS = {"rds": "RDS.json", "rdc": "RDC.json"}
HYPERNYMS = "orphanet_hypernym.json"
LICENCE = (
    "RareArena is licensed CC BY-NC-SA 4.0: credit Chen, Zhao et al. (doi:10.1016/j.landig.2025.100953), "
    "make no commercial use of it, and share what you derive from it on the same terms."
)


def cases_for(task: str, data: str | None) -> tuple[list[Path], dict[str, str]]:
    """A task's files and their origin. `data` is a file, or a folder that holds the original files."""
    if data is None:
        paths, commit = from_hub(task)
        return paths, {"hub": HUB_PREFIX + task, "revision": commit}
    path = Path(data)
    if path.is_dir():
        names = (SUBSETS[task], FULL_SETS[task])
        found = next((path / name for name in names if (path / name).is_file()), None)
        if not found:
            raise Unavailable(f"{data} holds neither {names[0]} nor {names[1]}. Name a file with --data.")
        path = found
    return [path], {"file": path.name}


def from_hub(task: str) -> tuple[list[Path], str]:
    """The commit first downloaded is kept, so that a study's cases never change under it."""
    _show_licence_once()
    pin = _folder() / f"{task}.revision"
    paths, commit = hub_split(HUB_PREFIX + task, (pin.is_file() and pin.read_text()) or "main", "test")
    pin.write_text(commit)
    return paths, commit


def from_authors(name: str) -> Path:
    _show_licence_once()
    path = _folder() / name
    return path if path.is_file() else download(BASE_URL + name, path)


def companion(name: str, data: str | None) -> Path | None:
    """One of the authors' files: beside the data or fetched before. It is downloaded only if the cases are."""
    beside = [Path(data, name), Path(data).parent / name] if data else []
    if found := next((path for path in (*beside, _folder() / name) if path.is_file()), None):
        return found
    with suppress(HoofbeatsError):  # The result says what is missing, and how to get it.
        return None if data else from_authors(name)
    return None


def _folder() -> Path:
    return home() / "rarearena" / COMMIT[:7]


def _show_licence_once() -> None:
    notice = _folder() / "LICENCE.txt"
    if not notice.is_file():
        print(LICENCE, file=sys.stderr)
        notice.parent.mkdir(parents=True, exist_ok=True)
        notice.write_text(LICENCE + "\n")
