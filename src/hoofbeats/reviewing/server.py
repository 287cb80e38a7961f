"""The review app's server. A rater's link is their only key."""

import asyncio
import contextlib
import secrets
import socket
import sqlite3
from collections.abc import Awaitable, Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated

import msgspec
from aiohttp import web
from msgspec import Meta, Struct

from hoofbeats.reviewing.desk import Desk
from hoofbeats.reviewing.forms import form_for
from hoofbeats.study import Study
from hoofbeats.study.labels import NewLabel
from hoofbeats.study.subjects import Marking, Rater

_APP = Path(__file__).with_name("app")
_LARGEST_BODY = 2**20
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; form-action 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class _Posted(Struct):
    id: Annotated[str, Meta(max_length=64)]
    marking: Marking


class ReviewServer:
    def __init__(self, folder: str | Path, hosts: Collection[str]) -> None:
        self._folder, self._hosts = folder, hosts
        self._writer = ThreadPoolExecutor(1)
        self._unsaved: list[NewLabel] = []
        self._next_commit: asyncio.Future[None] | None = None
        self._committing = asyncio.Lock()

    async def serve(self, listener: socket.socket, stopped: asyncio.Event) -> None:
        with Study(self._folder) as reading, Study(self._folder) as self._writing, self._writer:
            self._desk = Desk(reading.labels)
            app = web.Application(middlewares=[self._guard], client_max_size=_LARGEST_BODY)
            app.router.add_get("/r/{token}/screen", self._screen)
            app.router.add_post("/r/{token}/label", self._label)
            app.router.add_post("/r/{token}/undo", self._undo)
            app.router.add_get(r"/r/{token}/image/{subject}/{number:\d{1,5}}", self._image)
            app.router.add_get(r"/r/{token}/{file:(review\.(js|css))?}", self._file)
            runner = web.AppRunner(app, access_log=None, shutdown_timeout=2)
            await runner.setup()
            try:
                await web.SockSite(runner, listener).start()
                await stopped.wait()
            finally:
                await runner.cleanup()

    @web.middleware
    async def _guard(
        self, request: web.Request, handler: Callable[[web.Request], Awaitable[web.StreamResponse]]
    ) -> web.StreamResponse:
        """A foreign Host is how DNS rebinding looks. Only following a link may come from another site."""
        host, origin = request.headers.get("Host", ""), request.headers.get("Origin")
        name = host.lower().rpartition(":")[0] if host.rpartition(":")[2].isdigit() else host.lower()
        if name.strip("[]") not in self._hosts:
            raise web.HTTPForbidden(text="This server does not answer to that name.")
        is_link = request.method == "GET" and request.match_info.get("file") == ""
        is_foreign = request.headers.get("Sec-Fetch-Site", "same-origin") not in ("same-origin", "none")
        if not is_link and (is_foreign or (origin and origin.partition("://")[2] != host)):
            raise web.HTTPForbidden(text="Requests from other sites are refused.")
        if request.method == "POST" and request.content_type != "application/json":
            raise web.HTTPUnsupportedMediaType(text="Send JSON.")
        self._rater(request)
        response = await handler(request)
        response.headers.update(_HEADERS)
        return response

    def _rater(self, request: web.Request) -> Rater:
        given = request.match_info.get("token", "").encode(errors="replace")
        for token, rater in self._desk.team.items():
            if secrets.compare_digest(token.encode(), given):
                return rater
        raise web.HTTPNotFound(text="This link is not valid. Ask for your own, and use all of it.")

    async def _file(self, request: web.Request) -> web.StreamResponse:
        return web.FileResponse(_APP / (request.match_info["file"] or "review.html"))

    async def _screen(self, request: web.Request) -> web.Response:
        self._desk.catch_up()
        return _json(self._desk.screen(self._rater(request)))

    async def _image(self, request: web.Request) -> web.Response:
        subject = self._theirs(request, request.match_info["subject"])
        with contextlib.suppress(IndexError, OSError):
            image = self._desk.images(subject)[int(request.match_info["number"])]
            return web.Response(
                body=await asyncio.to_thread(Path(image.path).read_bytes), content_type=image.media_type
            )
        raise web.HTTPNotFound(text="This image is no longer where the study left it.")

    async def _label(self, request: web.Request) -> web.Response:
        try:
            posted = msgspec.json.decode(await request.read(), type=_Posted)
        except (ValueError, RecursionError) as error:
            raise web.HTTPBadRequest(text=f"This is no label: {error}") from error
        subject = self._theirs(request, posted.id)
        if fault := form_for(self._desk.subjects[subject]).fault_in(posted.marking.answers):
            raise web.HTTPBadRequest(text=fault)
        await self._save(NewLabel(subject, self._rater(request), "web", posted.marking))
        return await self._screen(request)

    async def _undo(self, request: web.Request) -> web.Response:
        """Withdraws their latest label, and shows its item again with what they had answered."""
        rater = self._rater(request)
        latest = next(reversed(self._desk.labels_of(rater).values()), None)
        if latest is None:
            return await self._screen(request)
        await self._save(NewLabel(latest.subject, rater, "web", None))
        self._desk.catch_up()
        return _json(self._desk.screen(rater, latest.subject) | {"earlier": latest.marking})

    def _theirs(self, request: web.Request, subject: str) -> str:
        rater = self._rater(request)
        if subject not in self._desk.labels_of(rater) and subject not in self._desk.queue(rater):
            raise web.HTTPNotFound(text="This item is not in your queue. Reload the page.")
        return subject

    async def _save(self, label: NewLabel) -> None:
        """Returns once the label is on the disk. Those that arrive during a commit share the next."""
        self._unsaved.append(label)
        self._next_commit = self._next_commit or asyncio.ensure_future(self._commit())
        await asyncio.shield(self._next_commit)

    async def _commit(self) -> None:
        async with self._committing:
            labels, self._unsaved, self._next_commit = self._unsaved, [], None
            try:
                await asyncio.get_running_loop().run_in_executor(self._writer, self._writing.labels.add, labels)
            except sqlite3.Error as error:
                raise web.HTTPServiceUnavailable(text=f"The study could not be written to: {error}") from error


def _json(content: object) -> web.Response:
    return web.Response(body=msgspec.json.encode(content), content_type="application/json")
