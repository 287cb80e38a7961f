"""The user's own agent or pipeline, as a Python function."""

import asyncio
import inspect
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from hoofbeats.models.backend import Ability, Backend, Call, Rejected
from hoofbeats.models.spec import Model
from hoofbeats.records import Generate, Message, Reply


class Function(Backend):
    """Calls `function(messages)`, plain or async, which returns the reply's text or a `Reply`."""

    abilities = frozenset({Ability.FREE_TEXT, Ability.IMAGES})

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        assert model.function
        self._function = model.function
        self._threads: ThreadPoolExecutor | None = None

    async def reply(self, call: Call) -> Reply:
        assert isinstance(call.request, Generate)
        messages = [_as_chat(message) for message in call.request.messages]
        self._threads = self._threads or ThreadPoolExecutor(self.concurrency)
        try:
            returned = await asyncio.get_running_loop().run_in_executor(self._threads, self._function, messages)
            if inspect.isawaitable(returned):
                returned = await returned
        except Exception as error:
            raise Rejected(f"the function raised {type(error).__name__}: {error}") from error
        if not isinstance(returned, str | Reply):
            raise Rejected(f"the function returned {type(returned).__name__}, not text or a hoofbeats.Reply")
        return Reply(returned) if isinstance(returned, str) else returned

    async def disconnect(self) -> None:
        if self._threads:
            self._threads.shutdown(wait=False)
            self._threads = None


def _as_chat(message: Message) -> dict[str, Any]:
    chat: dict[str, Any] = {"role": message.role, "content": message.text}
    if message.images:
        chat["images"] = [image.path for image in message.images]
    return chat
