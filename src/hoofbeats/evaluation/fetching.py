"""`fetch`: download a benchmark or a vocabulary ahead of its use."""

from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from hoofbeats.errors import InputError

VOCABULARIES = ("mondo", "orphanet")


class Fetched(Struct, frozen=True):
    name: str
    files: list[str]
    summary: str


def fetch(name: str, file: str | Path | None = None) -> Fetched:
    """Download `name`. A vocabulary may be read from a `file` that is already here instead."""
    name = name.strip().lower()
    if name in VOCABULARIES:
        from hoofbeats.vocabulary import fetch_vocabulary

        added = fetch_vocabulary(name, Path(file) if file else None)
        counts = ", ".join(f"{count:,} {kind}" for kind, count in added.counts.items())
        return Fetched(name, [str(added.path)], f"{name} {added.version}: {counts}. The grader now uses it.")
    if name not in _DATA_SETS:
        raise InputError(
            f"There is nothing called '{name}' to fetch. Use one of: {', '.join([*_DATA_SETS, *VOCABULARIES])}."
        )
    if file:
        raise InputError(f"Only a vocabulary is fetched from a file. Give {name}'s file to `run` with --data.")
    return Fetched(name, [str(path) for path in _DATA_SETS[name]()], f"{name} is ready.")


def _cupcase() -> list[Path]:
    from hoofbeats.benchmarks import cupcase

    return cupcase.download()[0]


def _rarearena() -> list[Path]:
    from hoofbeats.benchmarks.rarearena import files

    originals = [files.from_authors(name) for name in (files.HYPERNYMS, *files.SUBSETS.values())]
    return originals + [path for task in files.SUBSETS for path in files.from_hub(task)[0]]


def _rarearena_full() -> list[Path]:
    from hoofbeats.benchmarks.rarearena import files

    return [files.from_authors(name) for name in (files.HYPERNYMS, *files.FULL_SETS.values())]


def _npcbench() -> list[Path]:
    from hoofbeats.benchmarks.npcbench.release import download_all

    return download_all()


_DATA_SETS: dict[str, Callable[[], list[Path]]] = {
    "cupcase": _cupcase,
    "npcbench": _npcbench,
    "rarearena": _rarearena,
    "rarearena-full": _rarearena_full,
}
