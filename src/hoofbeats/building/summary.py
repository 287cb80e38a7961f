"""What `build` gives back."""

from typing import Any

import msgspec
from msgspec import Struct

from hoofbeats.results import dollars


class Built(Struct, frozen=True, kw_only=True):
    out: str
    cases: int
    flow: dict[str, int]
    """How many were left after each stage."""
    reasons: dict[str, int]
    redactions: dict[str, int]
    without_distractors: int
    cost: float | None
    """Of the model's new replies, in US dollars."""
    complete: bool
    """False where a model or a download failed, so that building again may add cases."""

    def to_json(self) -> str:
        return msgspec.json.encode(self).decode()

    def __rich__(self) -> Any:
        from rich.console import Group

        from hoofbeats.terminal import new_table, plain

        tables = [new_table("stage", "cases"), new_table("excluded because", "cases")]
        for table, counts in zip(tables, (self.flow, dict(list(self.reasons.items())[:12])), strict=True):
            for name, count in counts.items():
                table.add_row(plain(name), f"{count:,}")
        kinds = ", ".join(f"{count:,} {kind}" for kind, count in self.redactions.items())
        notes = [f"Redacted {kinds or 'no identifiers'}. This is no legal de-identification."]
        notes += [f"{self.without_distractors:,} cases have no distractors, as no list names their diagnosis."] * bool(
            self.without_distractors
        )
        notes += [f"The model's new replies cost about {dollars(self.cost)}."] * bool(self.cost)
        notes += ["INCOMPLETE: some calls or downloads failed. The same command tries them again."] * (
            not self.complete
        )
        notes.append(f"Wrote {self.cases:,} cases to {self.out}. Next: hoofbeats audit cases --data {self.out}")
        return Group(*(part for table in tables if table.rows for part in (table, "")), *map(plain, notes))

    def __repr__(self) -> str:
        from hoofbeats.terminal import as_text

        return as_text(self)
