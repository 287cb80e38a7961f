"""Runs the engine's event loop on a thread of its own.

That way it works inside a notebook's running loop, and Ctrl-C lands in the caller's thread, never halfway through
saving a reply.
"""

import asyncio
import contextlib
import threading
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

T = TypeVar("T")


def run_interruptibly(work: Callable[[asyncio.Event], Coroutine[Any, Any, T]]) -> T:
    """The first Ctrl-C sets the event that `work` is given; the second cancels it."""
    loop = asyncio.new_event_loop()
    interrupted = asyncio.Event()
    task = loop.create_task(work(interrupted))
    finished = threading.Event()

    def serve() -> None:
        try:
            loop.run_until_complete(asyncio.wait([task]))
            loop.run_until_complete(loop.shutdown_asyncgens())
        finally:
            loop.close()
            finished.set()

    threading.Thread(target=serve, name="hoofbeats-engine", daemon=True).start()
    interruptions = 0
    while not finished.is_set():
        try:
            # With a time limit, because on Windows an endless wait is deaf to Ctrl-C.
            finished.wait(0.2)
        except KeyboardInterrupt:
            interruptions += 1
            with contextlib.suppress(RuntimeError):  # The loop may have just closed.
                loop.call_soon_threadsafe(interrupted.set if interruptions == 1 else task.cancel)
    if interruptions:
        raise KeyboardInterrupt from (None if task.cancelled() else task.exception())
    return task.result()
