"""The append-only log of replies. Rows are never changed or deleted."""

import sqlite3
import time
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import astuple, replace

from hoofbeats.digests import digest
from hoofbeats.records import AskedElsewhere, Finish, Generate, Likelihood, Reply, Request, Usage

SCHEMA = """
CREATE TABLE IF NOT EXISTS models (digest BLOB PRIMARY KEY, identity TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS requests (digest BLOB PRIMARY KEY, body TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS replies (
    id INTEGER PRIMARY KEY,
    model BLOB NOT NULL REFERENCES models,
    request BLOB NOT NULL REFERENCES requests,
    repeat INTEGER NOT NULL,
    received REAL NOT NULL,
    finish TEXT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS replies_by_key ON replies (model, request, repeat);
"""

_encode = msgspec.json.Encoder(order="deterministic").encode
_decode_reply = msgspec.json.Decoder(Reply).decode
_decode_request = msgspec.json.Decoder(Generate | Likelihood | AskedElsewhere).decode


class ReplyKey(NamedTuple):
    """All that could change a reply."""

    model: bytes
    request: bytes
    repeat: int


@dataclass
class ReplySummary:
    """What a result's replies have in common, and what they cost."""

    usage: Usage = field(default_factory=Usage)
    cost: float | None = None
    """None unless every reply that used tokens has a price."""
    models: set[str] = field(default_factory=set)
    fingerprints: set[str] = field(default_factory=set)
    settings: list[dict[str, Any]] = field(default_factory=list)
    failures: Counter[str] = field(default_factory=Counter)
    first: float | None = None
    last: float | None = None


class ReplyLog:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def register(self, identity: Mapping[str, object]) -> bytes:
        """Record a model's identity and return the digest that stands for it in keys."""
        model = digest(identity)
        with self._database:
            self._database.execute("INSERT OR IGNORE INTO models VALUES (?, ?)", (model, _encode(identity).decode()))
        return model

    @staticmethod
    def key(model: bytes, request: Request, repeat: int) -> ReplyKey:
        return ReplyKey(model, digest(_without_paths(request)), repeat)

    def find(self, key: ReplyKey) -> Reply | None:
        """The latest reply under a key. A failed call is no reply."""
        row = self._database.execute(
            "SELECT id, body FROM replies WHERE model = ? AND request = ? AND repeat = ? "
            "AND finish != 'failed' ORDER BY id DESC LIMIT 1",
            key,
        ).fetchone()
        return replace(_decode_reply(row[1]), id=row[0]) if row else None

    def save_all(self, exchanges: Iterable[tuple[ReplyKey, Request | None, Reply]]) -> list[Reply]:
        """Commit replies and return them with their ids. A request may have been kept beforehand."""
        with self._database:
            return [self._insert(key, request, _storable(reply)) for key, request, reply in exchanges]

    def keep_requests(self, requests: Mapping[bytes, Request]) -> None:
        """For replies that will come later, perhaps to another process."""
        rows = ((key, _encode(request).decode()) for key, request in requests.items())
        with self._database:
            self._database.executemany("INSERT OR IGNORE INTO requests VALUES (?, ?)", rows)

    def spent(self) -> float:
        """The cost of every reply whose price is known."""
        return float(self._database.execute("SELECT total(json_extract(body, '$.cost')) FROM replies").fetchone()[0])

    def adopt(self, model: bytes, replies: Mapping[str, Reply]) -> dict[str, Reply]:
        """Save replies made elsewhere, by id, all or none. Those adopted before are not saved twice."""
        adopted = {}
        with self._database:
            for name, reply in replies.items():
                question = AskedElsewhere(name)
                key = ReplyKey(model, digest(question), 0)
                adopted[name] = self.find(key) or self._insert(key, question, reply)
        return adopted

    def last_id(self) -> int:
        return int(self._database.execute("SELECT coalesce(max(id), 0) FROM replies").fetchone()[0])

    def has_heard_from(self, model: bytes) -> bool:
        query = "SELECT 1 FROM replies WHERE model = ? AND finish != 'failed' LIMIT 1"
        return self._database.execute(query, (model,)).fetchone() is not None

    def exchange(self, reply_id: int) -> tuple[Request | AskedElsewhere, Reply]:
        request, reply = self._database.execute(
            "SELECT requests.body, replies.body FROM replies JOIN requests ON digest = request WHERE id = ?",
            (reply_id,),
        ).fetchone()
        return _decode_request(request), _decode_reply(reply)

    def with_request_keys(self, reply_ids: Iterable[int]) -> dict[int, tuple[bytes, Reply]]:
        rows = self._database.execute(
            "SELECT id, request, body FROM replies WHERE id IN (SELECT value FROM json_each(?))",
            (_encode(list(reply_ids)).decode(),),
        )
        return {number: (request, _decode_reply(body)) for number, request, body in rows}

    def summarise(self, reply_ids: Iterable[int]) -> ReplySummary:
        rows = self._database.execute(
            "SELECT received, body FROM replies WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id",
            (_encode(list(reply_ids)).decode(),),
        )
        summary = ReplySummary()
        tokens = [0] * len(Usage.__struct_fields__)
        is_priced = True
        for received, body in rows:
            reply = _decode_reply(body)
            if reply.finish is Finish.FAILED:
                summary.failures[reply.detail] += 1
                continue
            tokens = [total + count for total, count in zip(tokens, astuple(reply.usage), strict=True)]
            is_priced = is_priced and (reply.cost is not None or reply.finish not in (Finish.STOP, Finish.LENGTH))
            summary.cost = summary.cost if reply.cost is None else (summary.cost or 0.0) + reply.cost
            summary.models.add(reply.model)
            summary.fingerprints.add(reply.fingerprint)
            if reply.sent and reply.sent not in summary.settings:
                summary.settings.append(reply.sent)
            summary.first = summary.first or received
            summary.last = received
        summary.usage = Usage(*tokens)
        summary.cost = summary.cost if is_priced else None
        return summary

    def _insert(self, key: ReplyKey, request: Request | AskedElsewhere | None, reply: Reply) -> Reply:
        if request:
            body = _encode(request).decode()
            self._database.execute("INSERT OR IGNORE INTO requests VALUES (?, ?)", (key.request, body))
        row = self._database.execute(
            "INSERT INTO replies VALUES (NULL, ?, ?, ?, ?, ?, ?)",
            (*key, time.time(), reply.finish.value, _encode(reply).decode()),
        )
        return replace(reply, id=row.lastrowid)


def _storable(reply: Reply) -> Reply:
    """JSON can carry half of a surrogate pair, as when a limit cuts an emoji; UTF-8 cannot."""
    texts = {name: getattr(reply, name) for name in ("text", "reasoning", "detail")}
    return replace(reply, **{name: text.encode(errors="replace").decode() for name, text in texts.items()})


def _without_paths(request: Request) -> Request:
    """An image is its bytes, wherever the file lies."""
    if isinstance(request, Likelihood) or not any(message.images for message in request.messages):
        return request
    messages = tuple(
        replace(message, images=tuple(replace(image, path="") for image in message.images))
        for message in request.messages
    )
    return replace(request, messages=messages)
