"""A local model as the engine sees it. Weights load only when a reply is not already saved."""

import asyncio
import gc
import json
from collections.abc import AsyncIterator, Sequence
from typing import TYPE_CHECKING

from hoofbeats.errors import InputError
from hoofbeats.models.backend import Ability, Backend, Call, TryAgain
from hoofbeats.models.spec import DTYPES, Model
from hoofbeats.neural.checkpoints import Checkpoint, find_checkpoint, require_local_extra
from hoofbeats.neural.cluster import Cluster, WorkerLost, Workers
from hoofbeats.records import Reply

if TYPE_CHECKING:
    from hoofbeats.models.local.runner import Runner

_CALLS_PER_WORKER = 16
"""At once: a worker's replies come back together, and are asked again if it dies."""


class LocalModel(Backend):
    abilities = frozenset({Ability.FREE_TEXT, Ability.LIKELIHOOD})
    # Many batches' worth, so that the runner can put prompts of like length together.
    batch = 512

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        require_local_extra(self.label)
        from hoofbeats.neural.hardware import default_device

        self._base, self._adapter = _base_and_adapter(model)
        if "vision_config" in _config(self._base):
            self.abilities |= {Ability.IMAGES}
        self._choose_hardware(self.settings.device or default_device())
        self._runner: Runner | None = None
        self._workers: Workers | None = None

    def move_to(self, cluster: Cluster) -> None:
        """Run on a cluster's workers from now on. The model's identity, and so its saved replies, stay the same."""
        self._choose_hardware(self.settings.device or cluster.device)
        self._workers = cluster.workers("hoofbeats.models.local.runner:Runner", *self._runner_arguments)
        self.concurrency, self.batch = self._workers.count, _CALLS_PER_WORKER

    def _choose_hardware(self, device: str) -> None:
        dtype = self.settings.dtype or ("float32" if device == "cpu" else _saved_dtype(self._base))
        self._runner_arguments = (self.label, self._base, self._adapter, self.settings, device, dtype)
        resolved = ("revision", "adapter", "dtype")
        self.identity = {
            "provider": "hf",
            "weights": self._base.identity,
            "adapter": self._adapter and self._adapter.identity,
            "dtype": dtype,
            "settings": {name: value for name, value in self.settings.keyed().items() if name not in resolved},
        }

    async def answer(self, calls: Sequence[Call]) -> AsyncIterator[tuple[int, Reply] | None]:
        if self._workers:
            try:
                replies = await self._workers.call("answer_all", calls)
            except WorkerLost as error:
                raise TryAgain(str(error), after=0) from error
            for reply in replies:
                yield reply
            return
        self._runner = self._runner or await asyncio.to_thread(self._load)
        steps = self._runner.answer(calls)
        # One forward pass at a time, so that replies are saved as they finish and Ctrl-C need not wait for a batch.
        while (finished := await asyncio.to_thread(next, steps, None)) is not None:
            for reply in finished:
                yield reply
            yield None

    def release(self) -> None:
        if self._workers:
            self._workers.stop()
        if self._runner:
            self._runner = None
            gc.collect()

    def _load(self) -> "Runner":
        from hoofbeats.models.local.runner import Runner

        return Runner(*self._runner_arguments)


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
