"""A local model as the engine sees it. Weights load only when a reply is not already saved."""

import asyncio
import gc
import json
from collections.abc import AsyncIterator, Sequence
from typing import TYPE_CHECKING

from hoofbeats.errors import InputError
from hoofbeats.models.backend import Ability, Backend, Call
from hoofbeats.models.spec import DTYPES, Model
from hoofbeats.neural.checkpoints import Checkpoint, find_checkpoint, require_local_extra
from hoofbeats.records import Reply

if TYPE_CHECKING:
    from hoofbeats.models.local.runner import Runner


class LocalModel(Backend):
    abilities = frozenset({Ability.FREE_TEXT, Ability.LIKELIHOOD})
    # Many batches' worth, so that the runner can put prompts of like length together.
    batch = 512

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        require_local_extra(self.label)
        from hoofbeats.neural.hardware import default_device

        self._base, self._adapter = _base_and_adapter(model)
        self._device = self.settings.device or default_device()
        self._dtype = self.settings.dtype or ("float32" if self._device == "cpu" else _saved_dtype(self._base))
        resolved = ("revision", "adapter", "dtype")
        self.identity = {
            "provider": "hf",
            "weights": self._base.identity,
            "adapter": self._adapter and self._adapter.identity,
            "dtype": self._dtype,
            "settings": {name: value for name, value in self.settings.keyed().items() if name not in resolved},
        }
        self._runner: Runner | None = None

    async def answer(self, calls: Sequence[Call]) -> AsyncIterator[tuple[int, Reply] | None]:
        self._runner = self._runner or await asyncio.to_thread(self._load)
        steps = self._runner.answer(calls)
        # One forward pass at a time, so that replies are saved as they finish and Ctrl-C need not wait for a batch.
        while (finished := await asyncio.to_thread(next, steps, None)) is not None:
            for reply in finished:
                yield reply
            yield None

    def release(self) -> None:
        if self._runner:
            self._runner = None
            gc.collect()

    def _load(self) -> "Runner":
        from hoofbeats.models.local.runner import Runner

        return Runner(self.label, self._base, self._adapter, self.settings, self._device, self._dtype)


def _base_and_adapter(model: Model) -> tuple[Checkpoint, Checkpoint | None]:
    named = find_checkpoint(model.name, model.settings.revision)
    if model.settings.adapter:
        adapter = find_checkpoint(model.settings.adapter)
        if named.is_adapter or not adapter.is_adapter:
            raise InputError(f"{model.label}: write hf:BASE_MODEL,adapter=PEFT_ADAPTER, or hf:PEFT_ADAPTER alone.")
        return named, adapter
    if not named.is_adapter:
        return named, None
    config = _config(named)
    if not config.get("base_model_name_or_path"):
        raise InputError(f"{model.name} does not name its base model. Write hf:BASE_MODEL,adapter={model.name}.")
    return find_checkpoint(config["base_model_name_or_path"], config.get("revision")), named


def _saved_dtype(checkpoint: Checkpoint) -> str:
    config = _config(checkpoint)
    saved = config.get("dtype") or config.get("torch_dtype")
    return saved if saved in DTYPES else "bfloat16"


def _config(checkpoint: Checkpoint) -> dict[str, str]:
    try:
        config: dict[str, str] = json.loads(checkpoint.config_file.read_bytes())
    except ValueError as error:
        raise InputError(f"{checkpoint.config_file} is not JSON ({error}). Save the model again.") from error
    return config
