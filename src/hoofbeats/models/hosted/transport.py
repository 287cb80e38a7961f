"""What every HTTP model shares: its address, its key, and one way to send JSON."""

import base64
import json
import os
import re
from pathlib import Path
from typing import Any, ClassVar, TypeVar
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
import msgspec

from hoofbeats.errors import HoofbeatsError, InputError
from hoofbeats.models.backend import Ability, Backend, Call, Rejected, TryAgain
from hoofbeats.models.hosted.faults import CaseOutcome, fault
from hoofbeats.models.spec import Model, checked_url, is_this_machine
from hoofbeats.records import Generate, Image, Message, Reply

DEFAULT_TIMEOUT = 600.0
LARGEST_RESPONSE = 64 * 2**20
_SHORTEST_REAL_KEY = 16
_Shape = TypeVar("_Shape")


class HostedModel(Backend):
    abilities = frozenset({Ability.FREE_TEXT, Ability.IMAGES})
    default_concurrency = 16
    url: str
    free_route = "/models"
    """A GET that checks the key and costs nothing."""
    default_url: ClassVar[str | None] = None
    url_variable: ClassVar[str | None] = None
    key_variables: ClassVar[tuple[str, ...]] = ()

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self.name = model.name
        self.own_server = model.url is not None
        url = model.url or self.usual_url()
        if not url:
            variable = f"Set {self.url_variable}, or write" if self.url_variable else "Write"
            raise InputError(f"{self.label} needs an address. {variable} {model.provider}:{model.name}@URL.")
        self.url = checked_url(url)
        self.identity["endpoint"] = self.url
        self._key_variable, self.key = self._find_key()
        self._session: aiohttp.ClientSession | None = None

    def usual_url(self) -> str | None:
        return os.environ.get(self.url_variable or "") or self.default_url

    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.key}"} if self.key else {}

    async def exchange(self, call: Call) -> Reply:
        """Put a call into this provider's format and read what comes back."""
        raise NotImplementedError

    async def reply(self, call: Call) -> Reply:
        try:
            return await self.exchange(call)
        except CaseOutcome as outcome:
            return Reply(finish=outcome.finish, detail=str(outcome))

    def sampling(self, request: Generate, repeat: int) -> dict[str, Any]:
        """The sampling settings that someone asked for. The rest are left to the server."""
        settings = self.settings
        return without_none(
            max_tokens=settings.max_tokens or request.max_tokens,
            temperature=settings.temperature_for(request.temperature),
            top_p=settings.top_p,
            seed=None if settings.seed is None else settings.seed + repeat,
        )

    def conversation(self, request: Generate) -> tuple[Message, ...]:
        system = self.settings.system
        return (Message("system", system), *request.messages) if system else request.messages

    def with_extras(self, sent: dict[str, Any]) -> dict[str, Any]:
        return _merged(sent, self.settings.body or {})

    async def probe(self, path: str, shape: type[_Shape]) -> _Shape:
        """GET a fact about the server. A gateway may not pass the route on; the shape's defaults then stand."""
        _, _, text = await self._request(path, None)
        try:
            return msgspec.json.decode(text, type=shape)
        except msgspec.DecodeError:
            return shape()

    async def send(self, path: str, shape: type[_Shape], body: dict[str, Any]) -> _Shape:
        """POST a body and return the response in the given shape."""
        status, headers, text = await self._request(path, body)
        if status != 200:
            raise self._fault(status, headers, text)
        try:
            parsed = json.loads(text)
            if error := _error_inside(parsed):
                code = error.get("code") if isinstance(error, dict) else None
                raise self._fault(code if isinstance(code, int) else 502, headers, json.dumps({"error": error}))
            return msgspec.convert(parsed, shape)
        except (ValueError, RecursionError) as error:
            raise TryAgain(f"the response could not be read ({error})") from error

    async def check(self) -> None:
        try:
            status, headers, text = await self._request(self.free_route, None)
        except (TryAgain, Rejected) as error:
            if isinstance(error, TryAgain) and error.unreachable:
                raise HoofbeatsError(f"{self.label}: {error}. Check that the server is running.") from error
            return
        # A key may be allowed to call models but not to list them.
        if status == 401 and "scope" not in text:
            raise self._fault(status, headers, text)

    async def disconnect(self) -> None:
        if self._session:
            await self._session.close()
            self._session = None

    async def _request(self, path: str, body: dict[str, Any] | None) -> tuple[int, Any, str]:
        timeout = self.settings.timeout or DEFAULT_TIMEOUT
        self._session = self._session or aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),
            headers={"Content-Type": "application/json", **self.headers()},
            timeout=aiohttp.ClientTimeout(total=timeout, sock_connect=20),
            cookie_jar=aiohttp.DummyCookieJar(),
            proxy=_proxy_for(self.url),
        )
        method, data = ("GET", None) if body is None else ("POST", msgspec.json.encode(body))
        content = bytearray()
        try:
            async with self._session.request(method, self.url + path, data=data, allow_redirects=False) as response:
                async for chunk in response.content.iter_any():
                    content += chunk
                    if len(content) > LARGEST_RESPONSE:
                        raise Rejected(f"the response is larger than {LARGEST_RESPONSE >> 20} MB")
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError) as error:
            raise TryAgain(f"cannot reach {self.url} ({error})", unreachable=True) from error
        except TimeoutError as error:
            raise TryAgain(f"no reply in {timeout:g} s (the model setting timeout=SECONDS allows more)") from error
        except aiohttp.ClientError as error:
            # Not the error's own text, which can repeat the request's headers or a proxy's password.
            raise TryAgain(f"the connection broke ({type(error).__name__})") from error
        text = content.decode(errors="replace")
        # Servers echo keys. A short stand-in such as "EMPTY" could also be a word of a reply.
        if self.key and (response.status != 200 or len(self.key) >= _SHORTEST_REAL_KEY):
            text = text.replace(self.key, "[key]")
        return response.status, response.headers, text

    def _fault(self, status: int, headers: Any, text: str) -> Exception:
        advice = (
            f"Check {self._key_variable}, and that it may use this model."
            if self._key_variable
            else "Put its key in an environment variable and name that with --api-key-env."
        )
        return fault(status, headers, text, label=self.label, key_advice=advice)

    def _find_key(self) -> tuple[str | None, str]:
        named = self.settings.api_key_env
        if named and not re.fullmatch(r"[A-Za-z_]\w{0,63}", named):
            raise InputError("--api-key-env takes the name of an environment variable, not the key itself.")
        # A server that the spec names must never be handed the provider's key.
        variables = (named,) if named else () if self.own_server else self.key_variables
        for variable in variables:
            if key := os.environ.get(variable, "").strip():
                if not (key.isascii() and key.isprintable()):
                    raise InputError(f"{variable} holds characters that no key has. Copy the key again.")
                return variable, key
        if variables:
            raise InputError(f"{self.label} needs a key. Set the environment variable {variables[0]}.")
        return None, ""


def without_none(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def in_base64(image: Image) -> str:
    try:
        return base64.b64encode(Path(image.path).read_bytes()).decode()
    except OSError as error:
        raise InputError(f"Cannot read the image {image.path}: {error.strerror}. Put it back.") from error


def _merged(base: dict[str, Any], extra: dict[str, Any]) -> dict[str, Any]:
    merged = {**base, **extra}
    for name in base.keys() & extra.keys():
        if isinstance(base[name], dict) and isinstance(extra[name], dict):
            merged[name] = _merged(base[name], extra[name])
    return merged


def _error_inside(parsed: Any) -> Any:
    """A failure after generation has begun arrives as a 200, at the top or inside a choice."""
    if not isinstance(parsed, dict):
        return None
    choices = parsed.get("choices")
    first = choices[0] if isinstance(choices, list) and choices and isinstance(choices[0], dict) else {}
    return parsed.get("error") or first.get("error") or first.get("finish_reason") == "error"


def _proxy_for(url: str) -> str | None:
    """Looked up once: aiohttp's own look-up costs a thread hop for every call."""
    parts = urlsplit(url)
    host = parts.hostname or ""
    return None if is_this_machine(host) or proxy_bypass(host) else getproxies().get(parts.scheme)
