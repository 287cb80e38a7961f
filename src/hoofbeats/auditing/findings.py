"""What an audit gives back."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct

if TYPE_CHECKING:
    import polars


class Finding(Struct, frozen=True):
    check: str
    count: int
    ids: list[str]
    message: str
    """It quotes nothing from any row."""
    evidence: dict[str, str] = {}
    """What was seen in each row. For the user's own cases, only on request."""
    task: str = ""


class Solver(Struct, frozen=True):
    """What the solver that never sees the case scores on one set of rows."""

    n: int
    accuracy: float
    low: float | None
    high: float | None
    chance: float | None
    """None where the rows have no options."""
    restyled: float | None
    """Its accuracy once the options are in the plain style of the fair protocol."""


class Examined(Struct, frozen=True):
    """One set of rows. Tasks that ask about the same rows share one."""

    task: str
    n: int
    passing: int
    blind: Solver


class Audit(Struct, frozen=True):
    benchmark: str
    n: int
    findings: list[Finding]
    blind_accuracy: float
    """Over all the sets, each weighted by its rows."""
    unfit: list[str]
    """The rows that a run's audited score leaves out."""
    sets: list[Examined]
    data: dict[str, str]
    notes: list[str]
    format: int = 1

    def __rich__(self) -> Any:
        return import_module("hoofbeats.auditing.display").render(self)

    def __repr__(self) -> str:
        return str(import_module("hoofbeats.terminal").as_text(self))

    def to_json(self) -> str:
        return msgspec.json.encode(self).decode()

    def to_rows(self) -> list[dict[str, str]]:
        """A row per finding and case."""
        return [
            {"task": finding.task, "check": finding.check, "id": name, "evidence": finding.evidence.get(name, "")}
            for finding in self.findings
            for name in finding.ids
        ]

    def to_polars(self) -> "polars.DataFrame":
        import polars

        return polars.DataFrame(self.to_rows(), schema=dict.fromkeys(("task", "check", "id", "evidence"), str))
