"""OpenAI's and Anthropic's batch APIs: many calls at half price, answered within a day."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple
from urllib.parse import quote

import aiohttp
import msgspec
from msgspec import Struct

from hoofbeats.errors import HoofbeatsError
from hoofbeats.models.backend import Backend, Call, Rejected, TryAgain
from hoofbeats.models.hosted import anthropic, openai
from hoofbeats.models.hosted.faults import CaseOutcome
from hoofbeats.models.hosted.transport import outcome_as_reply
from hoofbeats.records import Finish, Generate, Reply

_CLOCK_SLACK = 600
_STATUSES = {"invalid_request_error": 400, "authentication_error": 401, "billing_error": 402, "not_found_error": 404}


class Entry(NamedTuple):
    """What must be remembered of a call to read its reply."""

    sent: dict[str, Any]
    images: int
    is_capped: bool
    """Whether the budget lowered its output limit."""


class Ended(NamedTuple):
    replies: dict[str, Reply]
    """By custom id. A call that is absent was not done, and was not billed."""
    queue_was_full: bool = False


class BatchApi(ABC):
    most_calls: int
    most_bytes: int

    def __init__(self, model: openai.OpenAI | anthropic.Anthropic) -> None:
        self._model = model

    @abstractmethod
    def line(self, custom_id: str, call: Call, sent: dict[str, Any]) -> bytes: ...

    def prepare(self, call: Call) -> Entry | Reply:
        """A call that is over the provider's limits has its reply already."""
        images = len(call.request.images) if isinstance(call.request, Generate) else 0
        try:
            self._model.check_images(call)
        except CaseOutcome as outcome:
            return outcome_as_reply(outcome, images)
        return Entry(self._model.settings_for(call), images, bool(call.output_cap))

    @abstractmethod
    async def submit(self, lines: Sequence[bytes], token: str) -> str:
        """The new batch's id."""

    @abstractmethod
    async def find(self, token: str, since: float, count: int) -> list[str]:
        """The batches that may be the one whose submission was never confirmed."""

    @abstractmethod
    async def ended(self, batch: str, entries: Mapping[str, Entry]) -> Ended | None:
        """None while it is still running."""


def batch_api(backend: Backend) -> BatchApi | None:
    if isinstance(backend, anthropic.Anthropic):
        return _AnthropicBatches(backend)
    return _OpenAIBatches(backend) if isinstance(backend, openai.OpenAI) else None


class _Created(Struct):
    id: str


class _Problem(Struct):
    code: str | None = None
    message: str | None = None


class _Problems(Struct):
    data: list[_Problem] = []


class _Batch(Struct):
    id: str
    created_at: int | datetime = 0
    status: str = ""
    metadata: dict[str, str] | None = None
    output_file_id: str | None = None
    error_file_id: str | None = None
    errors: _Problems | None = None
    processing_status: str = ""
    request_counts: dict[str, int] | None = None

    @property
    def created(self) -> float:
        return self.created_at if isinstance(self.created_at, int) else self.created_at.timestamp()


class _Page(Struct):
    data: list[_Batch]
    has_more: bool = False


class _OpenAIBatches(BatchApi):
    most_calls, most_bytes = 50_000, 190 * 10**6
    _ROUTE = "/v1/chat/completions"

    def line(self, custom_id: str, call: Call, sent: dict[str, Any]) -> bytes:
        body = self._model.body(call, sent)
        return msgspec.json.encode({"custom_id": custom_id, "method": "POST", "url": self._ROUTE, "body": body})

    async def submit(self, lines: Sequence[bytes], token: str) -> str:
        form = aiohttp.FormData({"purpose": "batch"})
        form.add_field("file", b"\n".join([*lines, b""]), filename=f"{token}.jsonl", content_type="application/jsonl")
        file = await self._model.send("/files", _Created, form)
        order = {"input_file_id": file.id, "endpoint": self._ROUTE, "completion_window": "24h"}
        return (await self._model.send("/batches", _Created, order | {"metadata": {"hoofbeats": token}})).id

    async def find(self, token: str, since: float, count: int) -> list[str]:
        recent = await _recent(self._model, "/batches?limit=100", "after", since)
        return [batch.id for batch in recent if (batch.metadata or {}).get("hoofbeats") == token]

    async def ended(self, batch: str, entries: Mapping[str, Entry]) -> Ended | None:
        state = await self._model.send(f"/batches/{quote(batch, safe='')}", _Batch, None)
        if state.status not in ("completed", "failed", "expired", "cancelled"):
            return None
        problems = (state.errors or _Problems()).data if state.status == "failed" else []
        if any(problem.code == "token_limit_exceeded" for problem in problems):
            return Ended({}, queue_was_full=True)
        if problems:
            failed = Reply(finish=Finish.FAILED, detail=f"the batch was refused: {problems[0].message}")
            return Ended(dict.fromkeys(entries, failed))
        replies = {}
        for file in filter(None, (state.output_file_id, state.error_file_id)):
            for name, row in _rows(await self._model.download(f"/files/{quote(file, safe='')}/content"), entries):
                response = row.get("response") or {}
                if reply := _read(self._model, response.get("status_code") or 500, response.get("body"), entries[name]):
                    replies[name] = reply
        return Ended(replies)


class _AnthropicBatches(BatchApi):
    most_calls, most_bytes = 100_000, 240 * 10**6
    _ROUTE = "/v1/messages/batches"

    def line(self, custom_id: str, call: Call, sent: dict[str, Any]) -> bytes:
        return msgspec.json.encode({"custom_id": custom_id, "params": self._model.body(call, sent)})

    async def submit(self, lines: Sequence[bytes], token: str) -> str:
        return (await self._model.send(self._ROUTE, _Created, b'{"requests":[%s]}' % b",".join(lines))).id

    async def find(self, token: str, since: float, count: int) -> list[str]:
        """Its batches carry no label. Another's of the same size does no harm, as no custom id will match."""
        recent = await _recent(self._model, f"{self._ROUTE}?limit=100", "after_id", since)
        return [batch.id for batch in recent if sum((batch.request_counts or {}).values()) == count]

    async def ended(self, batch: str, entries: Mapping[str, Entry]) -> Ended | None:
        route = f"{self._ROUTE}/{quote(batch, safe='')}"
        if (await self._model.send(route, _Batch, None)).processing_status != "ended":
            return None
        replies = {}
        for name, row in _rows(await self._model.download(f"{route}/results"), entries):
            result = row.get("result") or {}
            problem = result.get("error") or {}
            kind = problem.get("error", problem).get("type", "")
            status = 200 if result.get("type") == "succeeded" else _STATUSES.get(kind, 500)
            if reply := _read(self._model, status, result.get("message") or problem, entries[name]):
                replies[name] = reply
        return Ended(replies)


async def _recent(model: openai.OpenAI | anthropic.Anthropic, route: str, cursor: str, since: float) -> list[_Batch]:
    """Both list their batches newest first."""
    found: list[_Batch] = []
    while True:
        page = await model.send(f"{route}&{cursor}={quote(found[-1].id)}" if found else route, _Page, None)
        recent = [batch for batch in page.data if batch.created >= since - _CLOCK_SLACK]
        found += recent
        if not (page.has_more and recent and len(recent) == len(page.data)):
            return found


def _rows(text: str, entries: Mapping[str, Entry]) -> Iterator[tuple[str, dict[str, Any]]]:
    for line in filter(str.strip, text.split("\n")):
        try:
            row = json.loads(line)
        except ValueError as error:
            raise TryAgain("the batch's results could not be read") from error
        if row.get("custom_id") in entries:
            yield row["custom_id"], row


def _read(model: openai.OpenAI | anthropic.Anthropic, status: int, body: object, entry: Entry) -> Reply | None:
    """None for a call that is worth another batch. No error may stop the reading: the other rows are paid for."""
    text = json.dumps(body)
    try:
        if isinstance(model, anthropic.Anthropic):
            return model.read(model.decoded(status, {}, text, anthropic.Response), entry.sent)
        return model.read(model.decoded(status, {}, text, openai.Completion), entry.sent)
    except CaseOutcome as outcome:
        return outcome_as_reply(outcome, entry.images)
    except TryAgain:
        return None
    except (Rejected, HoofbeatsError) as error:
        return Reply(finish=Finish.FAILED, detail=str(error))
