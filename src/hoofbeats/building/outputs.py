"""A built set on disk: its format, and every file that is made from it."""

import tempfile
from collections import Counter
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from hoofbeats.benchmarks import prompts
from hoofbeats.building.drafts import Exclusion, Stage
from hoofbeats.digests import seeded_number
from hoofbeats.errors import InputError

MANIFEST = "build.json"
FORMAT_VERSION = 1
SAMPLE_SIZE = 35
_EVERY_CASE = "provenance.jsonl"


class BuiltCase(Struct, frozen=True, kw_only=True):
    id: str
    case: str
    diagnosis: str
    distractors: tuple[str, ...]
    source: str
    date: str = ""
    also_accepted: tuple[str, ...] = ()
    """The diagnosis as the source gives it, where the options word it otherwise."""
    screening: str = ""
    test_results: str = ""
    option_source: str = ""
    discipline: str = ""
    mondo: str = ""
    orphanet: str = ""
    icd10cm: str = ""
    licence: str = ""
    citation: str = ""
    patient_id: str = ""
    groups: dict[str, str] = {}


class _Kept(Struct):
    case: BuiltCase
    original: str


class Manifest(Struct, kw_only=True):
    format: int = FORMAT_VERSION
    version: str
    made: str
    private: bool
    settings: dict[str, Any]
    redactions: dict[str, int]
    cost: float | None = None
    verdicts: dict[str, list[str]] = {}
    """For each case that clinicians have checked, the checks that it failed."""


class BuiltSet(Struct):
    manifest: Manifest
    cases: list[BuiltCase]
    """Those withdrawn in review too."""
    excluded: list[Exclusion]
    """All but those withdrawn in review."""
    originals: dict[str, str]
    """Each case's whole source text, redacted, for those who validate it."""

    @property
    def standing(self) -> list[BuiltCase]:
        return [case for case in self.cases if not self.manifest.verdicts.get(case.id)]

    @property
    def every_exclusion(self) -> list[Exclusion]:
        failed = self.manifest.verdicts
        withdrawn = (case for case in self.cases if failed.get(case.id))
        return [
            *self.excluded,
            *(
                Exclusion(one.source, f"failed review: {', '.join(failed[one.id])}", Stage.VALIDATED, one.id)
                for one in withdrawn
            ),
        ]

    @property
    def flow(self) -> dict[str, int]:
        """How many are left after each stage."""
        lost = Counter(exclusion.stage for exclusion in self.every_exclusion)
        flow = {"read": len(self.cases) + len(self.excluded)}
        for stage in Stage:
            flow[stage.value] = min(flow.values()) - lost[stage]
        return flow


def check_place(folder: Path) -> None:
    if folder.exists() and not (folder / MANIFEST).is_file() and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder} holds files that are no built set. Name an empty or new folder with --out.")


def read_built(folder: Path) -> BuiltSet:
    try:
        stamped = msgspec.json.decode((folder / MANIFEST).read_bytes(), type=dict[str, Any])
        if stamped.get("format", 0) > FORMAT_VERSION:
            raise InputError(f"{folder} has format {stamped['format']}, newer than this release. Upgrade hoofbeats.")
        kept = msgspec.json.Decoder(_Kept).decode_lines((folder / _EVERY_CASE).read_bytes())
        excluded = msgspec.json.Decoder(Exclusion).decode_lines((folder / "excluded.jsonl").read_bytes())
        manifest = msgspec.convert(stamped, Manifest)
    except (OSError, msgspec.DecodeError) as error:
        raise InputError(
            f"{folder} is not a whole built set ({error}). Name the folder that `hoofbeats build` wrote."
        ) from error
    before_review = [one for one in excluded if one.stage is not Stage.VALIDATED]
    return BuiltSet(manifest, [one.case for one in kept], before_review, {one.case.id: one.original for one in kept})


def write_built(folder: Path, built: BuiltSet) -> None:
    """Each file is replaced whole, and only its owner can read it."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            _write_files(Path(scratch), built)
            for file in sorted(Path(scratch).iterdir(), key=lambda file: file.name != MANIFEST):
                file.chmod(0o600)
                file.replace(folder / file.name)
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}. Name another folder with --out.") from error


def _write_files(folder: Path, built: BuiltSet) -> None:
    import polars

    from hoofbeats.building.card import data_card
    from hoofbeats.inputs.sheets import as_text_in_csv

    def write_lines(name: str, rows: Iterable[object]) -> None:
        (folder / name).write_bytes(msgspec.json.Encoder().encode_lines(rows))

    cases = built.standing
    groupings = [
        name
        for name in dict.fromkeys(name for case in cases for name in case.groups)
        if name not in BuiltCase.__struct_fields__
    ]
    fields = BuiltCase.__struct_fields__[:-1]
    rows = [
        {name: getattr(case, name) for name in fields} | {name: case.groups.get(name, "") for name in groupings}
        for case in cases
    ]
    schema = {
        name: polars.List(polars.String) if name in ("distractors", "also_accepted") else polars.String()
        for name in (*fields, *groupings)
    }
    frame = polars.DataFrame(rows, schema=schema)
    write_lines("cases.jsonl", rows)
    write_lines("excluded.jsonl", built.every_exclusion)
    write_lines("chat.jsonl", map(_as_chat, cases))
    write_lines(_EVERY_CASE, (_Kept(case, built.originals.get(case.id, "")) for case in built.cases))
    frame.write_parquet(folder / "cases.parquet")
    drawn = sorted(range(len(cases)), key=lambda at: seeded_number(built.manifest.settings["seed"], cases[at].id))[
        :SAMPLE_SIZE
    ]
    sample = frame[drawn].select("id", "source", "case", "diagnosis", polars.col("distractors").list.join(" | "))
    sample.select(as_text_in_csv(polars.all())).write_csv(folder / "validation-sample.csv", include_bom=True)
    (folder / "README.md").write_text(data_card(built), encoding="utf-8")
    (folder / MANIFEST).write_bytes(
        msgspec.json.format(msgspec.json.encode(msgspec.structs.asdict(built.manifest) | {"flow": built.flow}))
    )


def _as_chat(case: BuiltCase) -> dict[str, Any]:
    said = {"user": _question().fill(case=case.case), "assistant": case.diagnosis}
    return {
        "messages": [{"role": role, "content": text} for role, text in said.items()],
        "metadata": {"case_id": case.id},
    }


_question = cache(lambda: prompts.built_in("open"))
