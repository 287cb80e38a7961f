"""`export`: a study's contents in formats that other tools read."""

from importlib import import_module
from pathlib import Path

from hoofbeats.errors import InputError
from hoofbeats.study import DEFAULT_FOLDER, Study

FORMATS = {
    "jsonl": "exports.steps:write_jsonl",
    "csv": "exports.items:write_csv",
    "parquet": "exports.items:write_parquet",
    "xlsx": "exports.items:write_xlsx",
    "markdown": "exports.leaderboards:write_markdown",
    "latex": "exports.leaderboards:write_latex",
    "svg": "exports.figures:write_svg",
    "pdf": "exports.figures:write_pdf",
    "png": "exports.figures:write_png",
    "npcbench": "exports.npcbench:write_official",
    "dpo": "exports.training:write_preferences",
    "chat": "exports.training:write_corrections",
}
"""Each writer takes the study, `out` and `include_cases`, and returns how many rows or files it wrote."""


def export(
    out: str | Path | None = None,
    *,
    format: str = "jsonl",
    include_cases: bool = False,
    study: str | Path = DEFAULT_FOLDER,
) -> int:
    """Write a study's contents to `out`, or for a text format to standard output, and say how much was written."""
    if format.lower() not in FORMATS:
        raise InputError(f"There is no export format '{format}'. Use one of: {', '.join(FORMATS)}.")
    module, _, writer = FORMATS[format.lower()].partition(":")
    with Study(study) as opened:
        if out and str(Path(out).resolve()).startswith(str(opened.path.resolve())):
            raise InputError(f"{out} is the study itself. Name another file with --out.")
        try:
            return int(getattr(import_module(f"hoofbeats.{module}"), writer)(opened, out and Path(out), include_cases))
        except BrokenPipeError:
            raise
        except OSError as error:
            raise InputError(f"Cannot write {out}: {error.strerror}. Name another place with --out.") from error
