"""Prompt templates: the text files in this folder, or the user's own."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from hoofbeats.digests import digest
from hoofbeats.errors import InputError

_FOLDER = Path(__file__).parent
_FIELD = re.compile(r"\{(\w+)\}")
_FROM_FILE = "file:"


@dataclass(frozen=True)
class Prompt:
    name: str
    text: str

    def fill(self, **fields: str) -> str:
        """In one pass, so that braces in a case are never read as fields."""
        return _FIELD.sub(lambda found: fields.get(found[1], found[0]), self.text)

    def record(self) -> dict[str, str]:
        return {"name": self.name, "version": digest(self.text).hex()[:8], "text": self.text}


def built_in(name: str) -> Prompt:
    return Prompt(name, (_FOLDER / f"{name}.txt").read_text(encoding="utf-8").rstrip("\n"))


def from_file(path: str, fields: Collection[str]) -> Prompt:
    try:
        text = Path(path).read_text(encoding="utf-8-sig").rstrip("\n")
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except OSError as error:
        raise InputError(f"Cannot read the prompt {path}: {error.strerror}. Name a text file.") from error
    present = set(_FIELD.findall(text))
    for field in set(fields) - present:
        raise InputError(f"{path} has no {{{field}}}, so the model would never see that. Add it where it belongs.")
    for field in present & {"options"} - set(fields):
        raise InputError(f"{path} has {{{field}}}, which this task does not fill. Name the task that it is for.")
    return Prompt(f"{_FROM_FILE}{digest(text).hex()[:8]}", text)


def is_stale(record: Mapping[str, str]) -> bool:
    """Whether a stored result was asked in a built-in wording that has changed since."""
    name = record["name"]
    return (_FOLDER / f"{name}.txt").is_file() and built_in(name).text != record["text"]
