"""What the user asks of a comparison, and how the names in it find models."""

from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Self

from msgspec import Struct

from hoofbeats.benchmarks.catalogue import parse_name
from hoofbeats.benchmarks.demographics import read_date
from hoofbeats.errors import InputError
from hoofbeats.inputs.tables import Row
from hoofbeats.results import Result

EVERY_MODEL = "*"


class Questions(Struct, frozen=True, kw_only=True):
    benchmark: tuple[str, ...] = ()
    model: tuple[str, ...] = ()
    metric: str | None = None
    group: dict[str, tuple[str, ...]] = {}
    by: tuple[str, ...] = ()
    cutoff: dict[str, str] = {}
    """The end of training, by model or pattern."""
    train: tuple[str, ...] = ()
    data: str | None = None
    pool: bool = False

    @classmethod
    def checked(
        cls, *, group: Mapping[str, Any] | None = None, cutoff: Any = None, data: Any = None, **given: Any
    ) -> Self:
        """From options as a user gives them: None for the default, and one value where a list may stand."""
        lists: dict[str, Any] = {name: _listed(given.pop(name, None)) for name in ("benchmark", "model", "by", "train")}
        dates = cutoff if isinstance(cutoff, Mapping) else {EVERY_MODEL: cutoff} if cutoff else {}
        if group and len(group) < 2:
            raise InputError("--group compares groups, so name at least two: --group general=A,B --group clinical=C.")
        return cls(
            **given,
            **lists,
            group={name: _listed(members) for name, members in (group or {}).items()},
            cutoff={model: _date(str(date)) for model, date in dates.items()},
            data=data and str(data),
        )

    def chosen(self, results: Sequence[Result]) -> list[Result]:
        """The results asked about, with their baselines."""
        tasks = [parse_name(name) for name in self.benchmark]
        kept = [
            result
            for result in results
            if not tasks or (result.benchmark, None) in tasks or (result.benchmark, result.task) in tasks
        ]
        models = list(dict.fromkeys(result.model for result in kept if not result.reference))
        if not models:
            about = f" for {', '.join(self.benchmark)}" if tasks else ""
            raise InputError(f"The study has no results{about}. `hoofbeats list` shows what it holds.")
        wanted = find_models(self.model or (EVERY_MODEL,), models, "--model")
        return [result for result in kept if result.reference or result.model in wanted]


def find_models(patterns: Sequence[str], models: Sequence[str], option: str) -> list[str]:
    """Each pattern is a model's label, its name without the provider, a wildcard, or several of these with commas."""
    found = []
    for pattern in patterns:
        for part in [pattern] if _matching(pattern, models) else pattern.split(","):
            if not (matches := _matching(part.strip(), models)):
                raise InputError(f"{option}: no model is called '{part}'. The models are: {', '.join(models)}.")
            found += matches
    return list(dict.fromkeys(found))


def _matching(pattern: str, models: Sequence[str]) -> list[str]:
    if pattern in models:
        return [pattern]
    pattern = pattern.casefold()
    return [
        model
        for model in models
        if any(name == pattern or fnmatchcase(name, pattern) for name in _spellings(model.casefold()))
    ]


def _spellings(label: str) -> tuple[str, ...]:
    without_address = label.partition("@")[0]
    return label, without_address, without_address.partition(":")[2]


def _listed(given: Any) -> tuple[str, ...]:
    return (str(given),) if isinstance(given, str | Path) else tuple(map(str, given or ()))


def _date(text: str) -> str:
    try:
        if date := read_date(Row(Path(), 0, {"date": text}), "date"):
            return date
    except InputError:
        pass
    raise InputError(f"--cutoff: cannot be sure what date '{text}' is. Write YYYY, YYYY-MM or YYYY-MM-DD.")
