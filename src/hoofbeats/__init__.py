"""Test medical language models on hard cases, with scores that survive review.

Each command is one function here. They are imported on first use, so that `import hoofbeats` is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from hoofbeats.auditing import audit as audit
    from hoofbeats.building.running import build as build
    from hoofbeats.calibration import calibrate as calibrate
    from hoofbeats.comparison import compare as compare
    from hoofbeats.errors import HoofbeatsError as HoofbeatsError
    from hoofbeats.errors import InputError as InputError
    from hoofbeats.evaluation.contents import list_all as list_all
    from hoofbeats.evaluation.contents import load_results as load_results
    from hoofbeats.evaluation.fetching import fetch as fetch
    from hoofbeats.evaluation.importing import score as score
    from hoofbeats.evaluation.pairs import grade as grade
    from hoofbeats.evaluation.running import dry_run as dry_run
    from hoofbeats.evaluation.running import run as run
    from hoofbeats.exports import export as export
    from hoofbeats.models import Model as Model
    from hoofbeats.records import Reply as Reply
    from hoofbeats.reporting.writing import report as report
    from hoofbeats.results import Result as Result
    from hoofbeats.results import Results as Results
    from hoofbeats.reviewing import review as review
    from hoofbeats.study.merging import merge as merge

_HOMES = {
    "HoofbeatsError": "errors",
    "InputError": "errors",
    "Model": "models",
    "Reply": "records",
    "Result": "results",
    "Results": "results",
    "audit": "auditing",
    "build": "building.running",
    "calibrate": "calibration",
    "merge": "study.merging",
    "compare": "comparison",
    "report": "reporting.writing",
    "review": "reviewing",
    "export": "exports",
    "fetch": "evaluation.fetching",
    "grade": "evaluation.pairs",
    "list_all": "evaluation.contents",
    "load_results": "evaluation.contents",
    "dry_run": "evaluation.running",
    "run": "evaluation.running",
    "score": "evaluation.importing",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'hoofbeats' has no attribute '{name}'")
    return getattr(import_module(f"hoofbeats.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
