"""The kinds of model, and the settings that each takes."""

from pkgutil import resolve_name
from typing import Any, NamedTuple

from hoofbeats.errors import InputError
from hoofbeats.models.backend import Backend
from hoofbeats.models.spec import Model, ModelLike

_SAMPLING = frozenset({"max_tokens", "temperature", "top_p", "seed", "system"})
_LIMITS = frozenset({"concurrency", "timeout", "retries", "rpm", "tpm", "price_in", "price_out", "max_images"})
_HOSTED = _SAMPLING | _LIMITS | {"reasoning_effort", "body", "api_key_env", "images", "replicas", "group"}
_LOCAL = _SAMPLING | {
    "revision",
    "adapter",
    "dtype",
    "chat_template",
    "thinking",
    "context",
    "device",
    "batch_size",
    "max_images",
    "processor",
}


class Provider(NamedTuple):
    form: str
    summary: str
    backend: str
    """Its class, as module:name. It is imported on first use, because some take seconds."""
    settings: frozenset[str]


PROVIDERS = {
    "openai": Provider(
        "openai:NAME[@URL]", "OpenAI, or any compatible server", "hoofbeats.models.hosted.openai:OpenAI", _HOSTED
    ),
    "azure": Provider(
        "azure:DEPLOYMENT", "Azure OpenAI", "hoofbeats.models.hosted.openai:Azure", _HOSTED | {"api_version"}
    ),
    "anthropic": Provider(
        "anthropic:NAME",
        "Anthropic",
        "hoofbeats.models.hosted.anthropic:Anthropic",
        _HOSTED - {"seed"} | {"thinking_budget", "api_version"},
    ),
    "gemini": Provider("gemini:NAME", "Google Gemini", "hoofbeats.models.hosted.openai:Gemini", _HOSTED),
    "openrouter": Provider("openrouter:NAME", "OpenRouter", "hoofbeats.models.hosted.openai:OpenRouter", _HOSTED),
    "ollama": Provider(
        "ollama:NAME[@URL]", "Ollama", "hoofbeats.models.hosted.ollama:Ollama", _HOSTED | {"context", "thinking"}
    ),
    "vllm": Provider("vllm:NAME@URL", "vLLM, with likelihood", "hoofbeats.models.hosted.vllm:Vllm", _HOSTED),
    "hf": Provider(
        "hf:ORG/NAME or hf:PATH", "a local Transformers model", "hoofbeats.models.local.backend:LocalModel", _LOCAL
    ),
    "baseline": Provider(
        "baseline:NAME", "random, majority or blind", "hoofbeats.models.baselines:Baseline", frozenset({"seed"})
    ),
    "python": Provider(
        "a Python function",
        "your own pipeline, through hoofbeats.Model",
        "hoofbeats.models.function:Function",
        frozenset({"version", "concurrency", "images", "rpm"}),
    ),
}


def make_backend(source: ModelLike, *, needs_key: bool = True, **defaults: Any) -> Backend:
    """Check a model and get it ready. `defaults` are run-wide settings, used where they apply."""
    model = Model.of(source)
    if model.provider not in PROVIDERS:
        _add_plugins()
    provider = PROVIDERS.get(model.provider)
    if provider is None or (model.provider == "python" and model.function is None):
        known = ", ".join(name for name in PROVIDERS if name != "python")
        raise InputError(f"There is no provider '{model.provider}'. Use one of: {known}.")
    for name in model.settings.given().keys() - provider.settings - {"label"}:
        raise InputError(
            f"{model.label}: '{name}' does not apply to {model.provider} models, "
            f"which take: {', '.join(sorted(provider.settings | {'label'}))}."
        )
    applicable = {name: value for name, value in defaults.items() if value is not None and name in provider.settings}
    backend: Backend = resolve_name(provider.backend)(model.with_defaults(**applicable))
    if needs_key:
        backend.require_key()
    return backend


def all_providers() -> dict[str, Provider]:
    _add_plugins()
    return PROVIDERS


def _add_plugins() -> None:
    from importlib.metadata import entry_points

    for entry in entry_points(group="hoofbeats.models"):
        PROVIDERS.setdefault(entry.name, entry.load())
