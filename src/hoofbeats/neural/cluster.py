"""Copies of a model on a Ray cluster. Workers only compute: the driver alone writes to the study."""

import asyncio
import logging
import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pkgutil import resolve_name
from typing import Any

from hoofbeats.errors import HoofbeatsError, InputError

_MOST_THREADS = 8
_TRIES = 4


class WorkerLost(Exception):
    """A worker died with work in hand. Another can do it."""


class _Worker:
    def __init__(self, kind: str, arguments: Sequence[Any], threads: int) -> None:
        self._recipe, self._threads = (kind, arguments), threads
        self._made: Any = None

    def call(self, method: str, *arguments: Any) -> Any:
        """Made on first use, so that a fault in loading comes back as itself and not as a dead worker."""
        if self._made is None:
            import torch

            torch.set_num_threads(self._threads)
            self._made = resolve_name(self._recipe[0])(*self._recipe[1])
        return getattr(self._made, method)(*arguments)


class Cluster:
    """A connection, for a `with` block. There is a worker for each GPU, or else for every few CPUs of a node."""

    def __init__(self, address: str) -> None:
        if not find_spec("ray"):
            raise InputError("--ray needs the `ray` extra: pip install '.[local,ray]' in hoofbeats' folder.")
        os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
        import ray

        self._ray: Any = ray
        self._was_connected = self._ray.is_initialized()
        try:
            if not self._was_connected:
                self._ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
        except (ConnectionError, ValueError, RuntimeError) as error:
            raise HoofbeatsError(f"Cannot reach Ray at {address} ({error}). Check it with `ray status`.") from error
        nodes = [node for node in self._ray.nodes() if node["Alive"]]
        here = self._ray.util.get_node_ip_address()
        self.other_hosts = sorted({node["NodeManagerAddress"] for node in nodes} - {here})
        self._gpus = int(sum(node["Resources"].get("GPU", 0) for node in nodes))
        self._cpus = [count for node in nodes if (count := int(node["Resources"].get("CPU", 0)))]
        self.device = "cuda" if self._gpus else "cpu"
        if not (self._gpus or self._cpus):
            raise HoofbeatsError(f"The Ray cluster at {address} offers no CPU or GPU. Start a worker node.")

    def __enter__(self) -> "Cluster":
        return self

    def __exit__(self, *_: object) -> None:
        if not self._was_connected:
            self._ray.shutdown()

    def workers(self, kind: str, *arguments: Any) -> "Workers":
        """Objects of a class, named as module:name, each made from these arguments."""
        threads = min([*self._cpus, _MOST_THREADS])
        count = self._gpus or sum(cpus // threads for cpus in self._cpus)
        needs = {"num_gpus": 1, "num_cpus": 0} if self._gpus else {"num_cpus": threads}
        remote = self._ray.remote(scheduling_strategy="SPREAD", **needs)(_Worker)
        return Workers(self._ray, lambda: remote.remote(kind, arguments, threads), count)


class Workers:
    def __init__(self, ray: Any, start: Any, count: int) -> None:
        self._ray, self._start, self.count = ray, start, count
        self._started: list[Any] = []
        self._idle: list[Any] = []
        self._starting: dict[Any, Any] = {}

    async def call(self, method: str, *arguments: Any) -> Any:
        """At most `count` calls may be under way. A dead worker is replaced if the cluster has room for another."""
        worker = await self._take()
        try:
            return await worker.call.remote(method, *arguments)
        except self._ray.exceptions.RayTaskError as error:
            raise error.cause from None
        except self._ray.exceptions.RayError as error:
            self._ray.kill(worker)
            self._started.remove(worker)
            raise WorkerLost(f"a Ray worker was lost ({type(error).__name__})") from error
        finally:
            if worker in self._started:
                self._idle.append(worker)

    def map(self, method: str, pieces: Iterable[Any]) -> list[Any]:
        """What the method gives for each piece, in order. The workers are stopped afterwards."""
        numbered = list(enumerate(pieces))[::-1]
        returned: list[Any] = [None] * len(numbered)

        async def work() -> None:
            while numbered:
                position, piece = numbered.pop()
                for tries_left in reversed(range(_TRIES)):
                    try:
                        returned[position] = await self.call(method, piece)
                        break
                    except WorkerLost as error:
                        if not tries_left:
                            raise HoofbeatsError(f"{error}, again and again. Check the cluster's memory.") from error

        async def together() -> None:
            await asyncio.gather(*(work() for _ in range(self.count)))

        try:
            # On a thread, because a notebook's own loop is running on this one.
            with ThreadPoolExecutor(1) as thread:
                thread.submit(asyncio.run, together()).result()
        finally:
            self.stop()
        return returned

    def stop(self) -> None:
        for worker in self._started:
            self._ray.kill(worker)
        self._started, self._idle, self._starting = [], [], {}

    async def _take(self) -> Any:
        """A worker gets work only once it is up: one that waits for a lost node must hold none."""
        while True:
            if self._idle:
                return self._idle.pop()
            if len(self._started) < self.count:
                self._started.append(worker := self._start())
                self._starting[worker.__ray_ready__.remote()] = worker
            ready, _ = self._ray.wait(list(self._starting), timeout=0) if self._starting else ((), ())
            self._idle += [self._starting.pop(signal) for signal in ready]
            await asyncio.sleep(0 if ready else 0.05)
