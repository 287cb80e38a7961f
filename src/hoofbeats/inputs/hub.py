"""Data sets on the Hugging Face Hub, at a pinned revision."""

import re
from pathlib import Path

from hoofbeats.errors import HoofbeatsError
from hoofbeats.inputs.tables import SUFFIXES


def hub_split(repository: str, revision: str, split: str) -> tuple[list[Path], str]:
    """The files of one split, and the commit that they come from. They are downloaded once."""
    from huggingface_hub import snapshot_download

    patterns = [f"*{suffix}" for suffix in SUFFIXES]
    try:
        folder = Path(snapshot_download(repository, repo_type="dataset", revision=revision, allow_patterns=patterns))
    except Exception as error:  # The client raises its own errors, its HTTP library's and the system's.
        raise HoofbeatsError(
            f"Could not download {repository} from the Hugging Face Hub ({str(error).splitlines()[0]}). "
            "Check the connection, or name a copy with --data."
        ) from error
    tables = sorted(
        path for path in folder.rglob("*") if path.suffix in SUFFIXES and not path.stem.startswith("dataset_info")
    )
    # The Hub's own rule: a file belongs to the split that its path names.
    named = [path for path in tables if split in re.split(r"[^a-z]+", str(path.relative_to(folder)).lower())]
    if not named and len(tables) != 1:
        raise HoofbeatsError(f"{repository} has no files for the split '{split}'. Name a copy with --data.")
    return named or tables, folder.name
