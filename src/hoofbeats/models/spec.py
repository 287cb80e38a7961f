"""A model as the user names it: `provider:name[@url][,setting=value]...`, or a Python function."""

import contextlib
import copy
import difflib
import ipaddress
import re
from collections.abc import Callable
from typing import Annotated, Any, Literal, Self, TypeAlias
from urllib.parse import urlsplit

import msgspec
from msgspec import Meta, Struct

from hoofbeats.errors import InputError

_Count = Annotated[int, Meta(ge=1)]
_Positive = Annotated[float, Meta(gt=0)]
DTYPES = ("float32", "bfloat16", "float16")


class Settings(Struct, frozen=True, omit_defaults=True):
    """One model's settings. None means that the user said nothing."""

    max_tokens: _Count | None = None
    temperature: Annotated[float, Meta(ge=0)] | Literal["default"] | None = None
    top_p: Annotated[float, Meta(gt=0, le=1)] | None = None
    seed: int | None = None
    system: str | None = None
    reasoning_effort: str | None = None
    thinking: bool | None = None
    thinking_budget: Annotated[int, Meta(ge=1024)] | None = None
    context: _Count | None = None
    body: dict[str, Any] | None = None
    api_version: str | None = None
    revision: str | None = None
    adapter: str | None = None
    dtype: str | None = None
    chat_template: bool | None = None
    version: str | None = None
    images: bool | None = None
    max_images: _Count | None = None
    processor: dict[str, Any] | None = None
    # These change how calls are made, not what comes back.
    label: str | None = None
    concurrency: Annotated[int, Meta(ge=1, le=4096)] | None = None
    timeout: _Positive | None = None
    retries: Annotated[int, Meta(ge=0, le=100)] | None = None
    api_key_env: str | None = None
    device: str | None = None
    batch_size: _Count | None = None
    rpm: _Positive | None = None
    tpm: _Positive | None = None
    price_in: Annotated[float, Meta(ge=0)] | None = None
    price_out: Annotated[float, Meta(ge=0)] | None = None
    replicas: tuple[str, ...] | None = None
    group: str | None = None
    """A name that stands for the model's addresses in its identity."""

    def given(self) -> dict[str, Any]:
        given: dict[str, Any] = msgspec.to_builtins(self)
        return given

    def keyed(self) -> dict[str, Any]:
        """The settings that could change a reply."""
        return {name: value for name, value in self.given().items() if name not in _OPERATIONAL}

    def temperature_for(self, asked: float | None) -> float | None:
        """The user's temperature, or else the one that the protocol asks for."""
        if self.temperature == "default":
            return None
        return asked if self.temperature is None else self.temperature


_OPERATIONAL = frozenset({"images", *Settings.__struct_fields__[Settings.__struct_fields__.index("label") :]})
_SETTING = re.compile(r",\s*([A-Za-z_][\w.-]*)=")


class Model:
    """A model and its settings.

    `Model("openai:gpt-5", reasoning_effort="low", label="gpt-5 low")` is the spec
    `openai:gpt-5,reasoning_effort=low,label=gpt-5 low`. A function needs a `name` and a `version`,
    which stand for its code when replies are saved and reused.
    """

    def __init__(self, source: str | Callable[..., Any], /, *, name: str | None = None, **settings: Any) -> None:
        self.function = None if isinstance(source, str) else source
        self.url: str | None = None
        if isinstance(source, str):
            head, *pairs = _SETTING.split(source.strip())
            self.provider, self.name, self.url = _split_head(head)
            written = _written_settings(pairs)
            # A limit or a price does not make it another model.
            kept = (f",{key}={text}" for key, text in zip(pairs[::2], pairs[1::2], strict=True) if _is_shown(key))
            shown = head + "".join(kept)
        elif name and settings.get("version"):
            self.provider, self.name, written = "python", name, {}
            shown = name
            settings["version"] = str(settings["version"])
        else:
            raise InputError(
                "A function needs a name and a version, so that its saved replies are never taken for another's: "
                "hoofbeats.Model(function, name='my-agent', version='1')."
            )
        self.settings = _checked({**written, **settings}, shown)
        changes = "".join(f",{key}={value}" for key, value in settings.items() if _is_shown(key))
        self.label = self.settings.label or shown + changes

    @classmethod
    def of(cls, model: "ModelLike") -> "Model":
        return model if isinstance(model, Model) else cls(model)

    def with_defaults(self, **defaults: Any) -> Self:
        """A copy that takes these settings where it has none of its own."""
        changed = copy.copy(self)
        changed.settings = _checked({**defaults, **self.settings.given()}, self.label)
        return changed

    def __repr__(self) -> str:
        return f"Model({self.label!r})"


ModelLike: TypeAlias = str | Model | Callable[..., Any]


def _is_shown(setting: str) -> bool:
    return setting.lower().replace("-", "_") not in _OPERATIONAL


def _split_head(head: str) -> tuple[str, str, str | None]:
    found = re.fullmatch(r"(\w+):(.+?)(?:@(https?://.*))?", head)
    if not found:
        raise InputError(
            f"'{head}' is not a model spec. Write PROVIDER:NAME, such as openai:gpt-5 or hf:ORG/NAME; "
            "`hoofbeats list` shows them all."
        )
    provider, name, url = found.groups()
    if re.search(r"@(localhost\b|[\w.-]+:\d+)", name):
        raise InputError(f"The address in {provider}:{name} must start with http:// or https://.")
    return provider.lower(), name, checked_url(url) if url else None


def checked_url(url: str) -> str:
    """An address that is safe to store and show."""
    try:
        parts = urlsplit(url)
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    if not sound:
        raise InputError("A model's address must look like http://host:port/path.")
    if parts.username or parts.password or parts.query:
        raise InputError(
            f"The address of {parts.hostname} holds a password or a query, which would be saved with the results. "
            "Put the key in an environment variable and name that with --api-key-env."
        )
    return url.rstrip("/")


def is_on_this_machine(url: str) -> bool:
    return is_this_machine(urlsplit(url).hostname or "")


def is_this_machine(host: str) -> bool:
    """By the address as written: a name is never looked up."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified


def _written_settings(pairs: list[str]) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for key, text in zip(pairs[::2], pairs[1::2], strict=True):
        first, *path = key.split(".")
        if first not in ("body", "processor") or not path:
            settings[key.lower().replace("-", "_")] = text.strip()
            continue
        place = settings
        for part in (first, *path[:-1]):
            if not isinstance(place.get(part), dict):
                place[part] = {}
            place = place[part]
        place[path[-1]] = text
        with contextlib.suppress(msgspec.DecodeError):
            place[path[-1]] = msgspec.json.decode(text)
    return settings


def _checked(settings: dict[str, Any], shown: str) -> Settings:
    known = Settings.__struct_fields__
    for name in settings.keys() - known:
        close = difflib.get_close_matches(name, known, n=1)
        hint = f"Did you mean '{close[0]}'?" if close else f"To pass it to the server, write body.{name}=VALUE."
        # The spec is not repeated: an unknown setting may well hold a key.
        raise InputError(f"There is no model setting '{name}'. {hint}")
    if isinstance(settings.get("temperature"), str):
        with contextlib.suppress(ValueError):
            settings["temperature"] = float(settings["temperature"])
    if isinstance(settings.get("replicas"), str):
        settings["replicas"] = re.split(r"[\s,|]+", settings["replicas"])
    if isinstance(settings.get("replicas"), list | tuple):
        settings["replicas"] = [checked_url(str(url)) for url in settings["replicas"]]
    try:
        checked = msgspec.convert(settings, Settings, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"{shown}: {str(error).replace('`$.', '`')}.") from error
    if (checked.price_in is None) != (checked.price_out is None):
        raise InputError(f"{shown}: give both price_in and price_out, in US dollars for a million tokens.")
    if checked.dtype not in (None, *DTYPES):
        raise InputError(f"{shown}: dtype must be one of {', '.join(DTYPES)}.")
    return checked
