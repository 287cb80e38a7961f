"""What a vocabulary's publisher says, and the concepts that those statements are merged into."""

import msgspec

MONDO = "MONDO:"
ICD = "ICD10CM:"
LOCAL = "HOOFBEATS:"
"""The prefix of a disease or family that only the project's own word lists name."""


class Entry(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """One id in one release. An entry with no name only adds equivalents or parents to an id."""

    id: str
    name: str = ""
    synonyms: tuple[str, ...] = ()
    parents: tuple[str, ...] = ()
    equivalents: tuple[str, ...] = ()
    inclusions: tuple[str, ...] = ()
    """Names that ICD-10-CM files under this code, which may be synonyms or subtypes."""


class Release(msgspec.Struct, frozen=True):
    name: str
    version: str
    entries: list[Entry]


class Concept(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """One disease or group, under all the ids and names that the vocabularies give it."""

    id: str
    name: str
    synonyms: tuple[str, ...]
    parents: tuple[str, ...]
    equivalents: tuple[str, ...]
    breadth: int
    """How many diseases lie beneath it, not counting numbered subtypes."""
