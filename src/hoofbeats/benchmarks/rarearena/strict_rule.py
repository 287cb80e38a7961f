"""What RareArena's strict rule accepts for a case, from the authors' file of Orphanet parents."""

from pathlib import Path
from typing import NamedTuple

import msgspec

from hoofbeats.benchmarks.rarearena.rows import ORPHA_ID
from hoofbeats.errors import InputError
from hoofbeats.inputs.tables import file_hash
from hoofbeats.records import Case

LARGEST_FAMILY = 10


class _Parent(msgspec.Struct):
    parent: str
    parent_disease_count: int


class _Disorder(msgspec.Struct):
    id: str = msgspec.field(name="Orphanetid")
    name: str = ""
    parents: list[_Parent] = []


class Accepted(NamedTuple):
    official_name: str
    """Scores 2, as the gold does."""
    parents: tuple[str, ...]
    """Each scores 1."""


class StrictRule:
    def __init__(self, path: Path) -> None:
        try:
            disorders = msgspec.json.decode(path.read_bytes(), type=list[_Disorder])
        except (OSError, msgspec.DecodeError) as error:
            raise InputError(f"Cannot read {path}: {error}. Delete it and run `hoofbeats fetch rarearena`.") from error
        self.sha256 = file_hash(path)
        self._by_id = {
            disorder.id: Accepted(
                disorder.name,
                tuple(above.parent for above in disorder.parents if above.parent_disease_count <= LARGEST_FAMILY),
            )
            for disorder in disorders
        }
        self._by_name = {accepted.official_name: accepted for accepted in self._by_id.values()}

    def accepted(self, case: Case) -> Accepted:
        """For an id that the file lacks, the gold stands in for the name, and parents are looked up by it."""
        (orpha_id,) = case.groups.get(ORPHA_ID, ("",))
        return self._by_id.get(orpha_id) or self._by_name.get(case.gold) or Accepted(case.gold, ())
