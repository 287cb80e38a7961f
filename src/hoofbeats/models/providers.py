"""The kinds of model, and the settings that each takes."""

from importlib import import_module
from typing import Any, NamedTuple

from hoofbeats.errors import InputError
from hoofbeats.models.backend import Backend
from hoofbeats.models.spec import Model, ModelLike

_SAMPLING = frozenset({"max_tokens", "temperature", "top_p", "seed", "system"})
_HOSTED = _SAMPLING | {"reasoning_effort", "body", "concurrency", "timeout", "retries", "api_key_env"}
_LOCAL = _SAMPLING | {
    "revision",
    "adapter",
    "dtype",
    "chat_template",
    "thinking",
    "context",
    "device",
    "batch_size",
}


class Provider(NamedTuple):
    form: str
    summary: str
    backend: str
    """Imported on first use, because some take seconds."""
    settings: frozenset[str]


PROVIDERS = {
    "openai": Provider("openai:NAME[@URL]", "OpenAI, or any compatible server", "hosted.openai.OpenAI", _HOSTED),
    "azure": Provider("azure:DEPLOYMENT", "Azure OpenAI", "hosted.openai.Azure", _HOSTED | {"api_version"}),
    "anthropic": Provider(
        "anthropic:NAME",
        "Anthropic",
        "hosted.anthropic.Anthropic",
        _HOSTED - {"seed"} | {"thinking_budget", "api_version"},
    ),
    "gemini": Provider("gemini:NAME", "Google Gemini", "hosted.openai.Gemini", _HOSTED),
    "openrouter": Provider("openrouter:NAME", "OpenRouter", "hosted.openai.OpenRouter", _HOSTED),
    "ollama": Provider("ollama:NAME[@URL]", "Ollama", "hosted.ollama.Ollama", _HOSTED | {"context", "thinking"}),
    "vllm": Provider("vllm:NAME@URL", "vLLM, with likelihood", "hosted.vllm.Vllm", _HOSTED),
    "hf": Provider("hf:ORG/NAME or hf:PATH", "a local Transformers model", "local.backend.LocalModel", _LOCAL),
    "baseline": Provider("baseline:NAME", "random, majority or blind", "baselines.Baseline", frozenset({"seed"})),
    "python": Provider(
        "a Python function",
        "your own pipeline, through hoofbeats.Model",
        "function.Function",
        frozenset({"version", "concurrency"}),
    ),
}


def make_backend(source: ModelLike, **defaults: Any) -> Backend:
    """Check a model and get it ready. `defaults` are run-wide settings, used where they apply."""
    model = Model.of(source)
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
    module, _, name = provider.backend.rpartition(".")
    backend: Backend = getattr(import_module(f"hoofbeats.models.{module}"), name)(model.with_defaults(**applicable))
    return backend
