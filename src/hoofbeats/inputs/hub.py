"""Data sets on the Hugging Face Hub, and folders that are laid out like them."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from hoofbeats.errors import HoofbeatsError, InputError
from hoofbeats.inputs.tables import SUFFIXES, is_table, reading

_SPLITS = frozenset({"train", "test", "validation", "valid", "dev"})
_NOT_DATA = re.compile(r"dataset_(infos?|dict)\.json|state\.json|[.~].*|__MACOSX")
_HUB_ID = re.compile(r"(hf:(?://datasets/)?)?(\w[\w.-]*/\w[\w.-]*)(?:@([\w./-]+))?(?::([\w./-]+))?", re.ASCII)


class Tables(NamedTuple):
    paths: list[Path]
    origin: dict[str, str]
    """The file's name, or the Hub id and its commit."""


def locate(data: str, split: str, *, main_file: str | None = None) -> Tables:
    """The files that a user means by a file, a folder or `ORG/NAME[@REVISION][:SPLIT]`.

    Of a folder or data set, `split` is taken unless another is named. A folder that has `main_file` gives only that.
    """
    path = Path(data).expanduser()
    with reading(path):
        if main_file and (path / main_file).is_file():
            path /= main_file
        if path.is_dir():
            return Tables(_of_split(path, split, data, named=False), {"file": path.resolve().name})
        hub_id = None if path.exists() else _HUB_ID.fullmatch(data)
    # A mistyped path is not sent to the Hub.
    if not hub_id or (not hub_id[1] and (is_table(path) or path.parent.is_dir())):
        return Tables([path], {"file": path.name})
    _, repository, revision, named = hub_id.groups()
    paths, commit = hub_split(repository, revision or "main", named or split, named=bool(named))
    return Tables(paths, {"hub": repository, "revision": commit})


def hub_split(repository: str, revision: str, split: str, *, named: bool = False) -> tuple[list[Path], str]:
    """The files of one split, and the commit that they come from. They are downloaded once.

    Unless the user has `named` the split, a data set that has only one gives that.
    """
    folder = _download(repository, revision, f"*{_words(split)[-1]}*")
    if not any(_is_of(split, path.relative_to(folder)) for path in _tables_in(folder)):
        folder = _download(repository, revision, "*")
    return _of_split(folder, split, repository, named=named), folder.name


def _download(repository: str, revision: str, stem: str) -> Path:
    return snapshot(repository, revision, [f"{stem}{suffix}{gz}" for suffix in SUFFIXES for gz in ("", ".gz")])


def snapshot(repository: str, revision: str, patterns: Sequence[str]) -> Path:
    """A folder, named for its commit, that holds at least the data set's files that match the patterns."""
    from huggingface_hub import snapshot_download
    from huggingface_hub.errors import RepositoryNotFoundError, RevisionNotFoundError

    try:
        return Path(snapshot_download(repository, repo_type="dataset", revision=revision, allow_patterns=[*patterns]))
    except (RepositoryNotFoundError, RevisionNotFoundError) as error:
        raise InputError(
            f"There is no file {repository} here, and the Hugging Face Hub shows no such data set at '{revision}'. "
            "Check the name; for a private or gated one, run `hf auth login`."
        ) from error
    except Exception as error:  # The client raises its own errors, its HTTP library's and the system's.
        cause = str(error).partition("\n")[0]
        raise HoofbeatsError(
            f"Could not download {repository} from the Hugging Face Hub ({cause}). "
            "Check the connection, or name a copy with --data."
        ) from error


def _of_split(folder: Path, split: str, name: str, *, named: bool) -> list[Path]:
    """The Hub's own rule: a file belongs to the split that its path names."""
    tables = [path.relative_to(folder) for path in _tables_in(folder)]
    if not tables:
        raise InputError(f"{name} holds no table. Name a file of one of these kinds: {', '.join(SUFFIXES)}.")
    chosen = [path for path in tables if _is_of(split, path)]
    if chosen and len({path.parent for path in chosen}) > 1:
        raise InputError(f"{name} has several sets called '{split}': {_some(chosen)}. {_remedy(folder, name)}")
    if not chosen and (named or len({_SPLITS.intersection(_words(str(path))) for path in tables}) > 1):
        raise InputError(f"{name} has no split '{split}' among: {_some(tables)}. {_remedy(folder, name)}")
    return [folder / path for path in chosen or tables]


def _tables_in(folder: Path) -> list[Path]:
    found = (path for path in folder.rglob("*") if is_table(path) and path.is_file())
    return sorted(path for path in found if not any(map(_NOT_DATA.fullmatch, path.relative_to(folder).parts)))


def _is_of(split: str, path: Path) -> bool:
    return set(_words(split)) <= set(_words(str(path)))


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z]+|\d+", text.lower()) or [text]


def _some(paths: Sequence[Path]) -> str:
    return ", ".join(path.as_posix() for path in paths[:8])


def _remedy(folder: Path, name: str) -> str:
    return "Name one file." if Path(name).expanduser() == folder else f"Name one, as in {name}:FOLDER/SPLIT."
