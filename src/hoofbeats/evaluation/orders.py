"""All that a run is asked to do, from its options and from a study file."""

import difflib
import re
import tomllib
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Self

import msgspec
from msgspec import Struct

from hoofbeats.benchmarks.setup import Setup
from hoofbeats.errors import InputError
from hoofbeats.evaluation.plan import Order
from hoofbeats.inputs.tables import reading
from hoofbeats.models import Model
from hoofbeats.study import DEFAULT_FOLDER

_OF_BENCHMARKS = frozenset(Setup.__struct_fields__) - {"asking"}
_CHECKPOINT = re.compile(r"(\Ahf:|,adapter=)([^,]+)")
_PLURALS = {"models": "model", "benchmarks": "benchmark", "controls": "control", "allow_hosts": "allow_host"}


class Orders(Struct, frozen=True, kw_only=True):
    benchmark: list[Any]
    """Of `Order`."""
    model: list[Any]
    judge: Any = None
    bertscore: str | None = None
    concurrency: int | None = None
    dtype: str | None = None
    api_key_env: str | None = None
    allow_host: list[str] = []
    redo: list[Literal["truncated", "too_long", "filtered"]] = []
    budget: float | None = None
    batch: bool = False
    ray: str | None = None
    study: str = DEFAULT_FOLDER

    @classmethod
    def checked(cls, **options: Any) -> Self:
        """An option that is given overrides the study file's."""
        given = {
            name: value for name, value in options.items() if value not in (None, (), [], {}) and value is not False
        }
        names = listed(given.pop("benchmark", ()))
        files = [name for name in names if str(name).lower().endswith(".toml")]
        if files and len(names) > 1:
            raise InputError(f"{files[0]} names its own benchmarks. Give it alone.")
        written = _read(Path(files[0])) if files else {"benchmark": [{"name": names}]}
        fields = written | given
        shared = {name: fields.pop(name) for name in _OF_BENCHMARKS & fields.keys()}
        overrides = {name: given[name] for name in shared.keys() & given.keys()}
        entries = (shared | entry | overrides for entry in fields["benchmark"])
        fields["benchmark"] = [order for entry in entries for order in _orders(entry, with_plain=bool(files))]
        if not fields.get("model"):
            raise InputError("Name a model with --model, such as openai:gpt-5 or baseline:random.")
        fields |= {name: listed(fields[name]) for name in fields.keys() & {"model", "allow_host", "redo"}}
        try:
            return msgspec.convert(fields | {"study": str(fields.get("study", DEFAULT_FOLDER))}, cls)
        except msgspec.ValidationError as error:
            problem, _, place = str(error).partition(" - at `$.")
            raise InputError(f"--{place.split('[')[0].rstrip('`')}: {problem}.") from error


def listed(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Sequence) and not isinstance(given, str) else [given]


def _orders(entry: dict[str, Any], *, with_plain: bool) -> Iterator[Order]:
    names, controls = listed(entry.pop("name")), listed(entry.pop("control", ()))
    for control in [None, *controls] if with_plain or not controls else controls:
        yield Order([str(name) for name in names], Setup.checked(**entry, control=control))


def _read(path: Path) -> dict[str, Any]:
    """Paths in the file are relative to the file."""
    try:
        with reading(path):
            written = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not TOML: {error}. Correct it there.") from error
    fields = _known(written, {*Orders.__struct_fields__, *_OF_BENCHMARKS}, path)
    if not fields.get("benchmark"):
        raise InputError(f'{path} names no benchmark. Add a line such as: benchmarks = ["cupcase:choice"]')
    tables = (entry if isinstance(entry, dict) else {"name": entry} for entry in listed(fields["benchmark"]))
    fields["benchmark"] = [_known(table, {"name", *_OF_BENCHMARKS}, path) for table in tables]
    if not all("name" in table for table in fields["benchmark"]):
        raise InputError(f'{path}: each benchmark needs a name, such as name = "cupcase:choice".')
    fields["model"] = [_model(entry, path) for entry in listed(fields.get("model", ()))]
    return fields | ({"judge": _model(fields["judge"], path)} if "judge" in fields else {})


def _known(table: Mapping[str, Any], allowed: Collection[str], path: Path) -> dict[str, Any]:
    fields = {_PLURALS.get(name := key.lower().replace("-", "_"), name): value for key, value in table.items()}
    for name in fields.keys() - allowed:
        close = difflib.get_close_matches(name, allowed, n=1)
        hint = f"Did you mean '{close[0]}'?" if close else f"Use: {', '.join(sorted(allowed))}."
        raise InputError(f"{path}: there is no setting '{name}' here. {hint}")
    for name in fields.keys() & {"data", "prompt", "study"}:
        fields[name] = _beside(path, str(fields[name]), may_be_new=name == "study")
    return fields


def _beside(path: Path, name: str, *, may_be_new: bool = False) -> str:
    """What is not beside the file is a Hub id, or the name of a built-in prompt."""
    beside = path.parent / Path(name).expanduser()
    return str(beside) if may_be_new or beside.exists() else name


def _model(entry: Any, path: Path) -> Model:
    settings = (
        {key.replace("-", "_"): value for key, value in entry.items()} if isinstance(entry, dict) else {"spec": entry}
    )
    spec = settings.pop("spec", None)
    if not isinstance(spec, str):
        raise InputError(f'{path}: each model needs a spec, such as spec = "openai:gpt-5".')
    spec = _CHECKPOINT.sub(lambda found: found[1] + _beside(path, found[2]), spec)
    if "adapter" in settings:
        settings["adapter"] = _beside(path, str(settings["adapter"]))
    try:
        return Model(spec, **settings)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
