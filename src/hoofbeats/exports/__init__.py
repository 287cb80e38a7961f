"""`export`: a study's contents in formats that other tools read."""

from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from hoofbeats.comparison.questions import Questions
from hoofbeats.errors import InputError
from hoofbeats.evaluation.opening import current_study
from hoofbeats.exports.order import Export, Written
from hoofbeats.study import DEFAULT_FOLDER

FORMATS = {
    "jsonl": "steps:write_jsonl",
    "csv": "items:write_csv",
    "parquet": "items:write_parquet",
    "xlsx": "items:write_xlsx",
    "markdown": "leaderboards:write_markdown",
    "latex": "leaderboards:write_latex",
    "svg": "figures:write_figures",
    "pdf": "figures:write_figures",
    "png": "figures:write_figures",
    "npcbench": "npcbench:write_official",
    "dpo": "training:write_preferences",
    "chat": "training:write_corrections",
}
_SPELLINGS = {"md": "markdown", "tex": "latex", "excel": "xlsx"}


def export(
    out: str | Path | None = None,
    *,
    format: str | None = None,
    include_cases: bool = False,
    include_test_cases: bool = False,
    study: str | Path = DEFAULT_FOLDER,
    **questions: Any,
) -> Written:
    """Write a study's contents to `out`, or for a text format to standard output.

    It takes the questions that `compare` takes, such as `benchmark` and `model`.
    """
    path = Path(out) if out else None
    named = (format or (path.suffix[1:] if path else "")).lower()
    name = _SPELLINGS.get(named, named)
    if format and name not in FORMATS:
        raise InputError(f"There is no export format '{format}'. Use one of: {', '.join(FORMATS)}.")
    name = name if name in FORMATS else "jsonl"
    with current_study(study) as opened:
        if path:
            opened.protect(path)
        order = Export(opened, name, path, include_cases, include_test_cases, Questions.checked(**questions))
        try:
            written: Written = resolve_name(f"{__name__}.{FORMATS[name]}")(order)
        except BrokenPipeError:
            raise
        except OSError as error:
            raise InputError(
                f"Cannot write {out}: {error.strerror or error}. Name another place with --out."
            ) from error
    return written
